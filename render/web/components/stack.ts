// Turns bands into what a Plot draws, in each of the four views.
import type uPlot from "uplot";
import type { Layer, Timeline } from "../data";
import { bytes, ordinals, percent, shares, sizes, times, type Quantity } from "../format";
import { zoom, type Span } from "../state";
import { shade } from "../theme";
import { tooltipRow, type PlotSpec } from "./plot";

export const spanOf = ({ times: all, clock }: Timeline): Span => [
  clock === "sequence" || all[0] > 0.15 * all[all.length - 1] ? all[0] : 0,
  all[all.length - 1],
];

export const quantityOf = ({ clock }: Timeline): Quantity => (clock === "sequence" ? ordinals : times);

/** The highest value that is in view, counting where the line crosses its edges. */
export function highestInView(when: number[], values: number[], zoomKey: string): number {
  const edges = zoom(zoomKey) ?? [-Infinity, Infinity];
  let top = 0;
  when.forEach((time, i) => {
    if (edges[0] <= time && time <= edges[1]) top = Math.max(top, values[i]);
    for (const edge of edges) {
      if (time < edge && edge < when[i + 1])
        top = Math.max(top, values[i] + ((values[i + 1] - values[i]) * (edge - time)) / (when[i + 1] - time));
    }
  });
  return top;
}

export interface StackOptions<Shown> {
  zoomKey: string;
  view?: string;
  /** What shares are of, if the layers are only a part of it. */
  totals?: number[];
  onPick?: (layer: Shown) => void;
}

/** `shown` runs from the bottom. */
export function stackSpec<Shown extends Layer>(
  stack: Timeline,
  shown: Shown[],
  { zoomKey, view, totals: wholes, onPick }: StackOptions<Shown>,
): Omit<PlotSpec, "height"> {
  const sum = stack.times.map((_, i) => shown.reduce((all, band) => all + band.values[i], 0));
  const totals = wholes ?? sum;
  const drawn = (band: Shown) =>
    view === "percent" ? band.values.map((value, i) => (100 * value) / (totals[i] || 1)) : band.values;
  const edges = [sum.map((all) => (view === "stream" ? -all / 2 : 0))];
  for (const band of shown)
    edges.push(view === "line" ? band.values : drawn(band).map((value, i) => value + edges[edges.length - 1][i]));
  const top = 1.04 * Math.max(...edges.map((edge) => highestInView(stack.times, edge, zoomKey))) || 1;

  const bandAt = (index: number, value: number): Shown | undefined => {
    if (view !== "line") return shown.find((_, i) => edges[i][index] <= value && value <= edges[i + 1][index]);
    const distance = (band: Shown) => Math.abs(band.values[index] - value);
    return [...shown].sort((a, b) => distance(a) - distance(b))[0];
  };
  const styleOf = ({ colour }: Shown): uPlot.Series => ({ stroke: shade(colour), width: view === "line" ? 1.75 : 0.5 });
  return {
    description: `Memory over ${stack.clockLabel}`,
    zoomKey,
    clockLabel: stack.clockLabel,
    x: quantityOf(stack),
    y: view === "percent" ? shares : sizes,
    span: spanOf(stack),
    range: view === "stream" ? [-top, top] : [0, view === "percent" ? Math.min(100, top) : top],
    hideValueAxis: view === "stream",
    data: [stack.times, ...edges],
    series: [{ stroke: "transparent" }, ...shown.map(styleOf)],
    bands: view === "line" ? [] : shown.map(({ colour }, i) => ({ series: [i + 2, i + 1], fill: shade(colour) })),
    onClick: (index, value) => {
      const band = bandAt(index, value);
      if (band) onPick?.(band);
    },
    tooltip: (index, value) => {
      const current = bandAt(index, value);
      const figure = (size: number) =>
        view === "percent" ? percent((100 * size) / (totals[index] || 1)) : bytes(size);
      const present = shown.filter((band) => band.values[index] > 0).reverse();
      return [
        ...present.map((band) => tooltipRow(band.colour, band.label, figure(band.values[index]), band === current)),
        tooltipRow("transparent", "in all", bytes(totals[index])),
      ];
    },
  };
}
