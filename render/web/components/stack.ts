// Turns bands into what a Plot draws, in each of the four views.
import type uPlot from "uplot";
import type { Stack } from "../data";
import { bytes, ordinals, percent, shares, sizes, times } from "../format";
import { zoom, type Span } from "../state";
import { tooltipRow, type PlotSpec } from "./plot";

export interface Shown {
  /** What the view knows the band by. */
  name: string;
  label: string;
  colour: string;
  values: number[];
}

export const spanOf = ({ times: all, clock }: Stack): Span => [
  clock === "sequence" || all[0] > 0.15 * all[all.length - 1] ? all[0] : 0,
  all[all.length - 1],
];

/** The highest value that is in view, counting the point on each side that the line runs to. */
export function highestInView(when: number[], values: number[], zoomKey: string): number {
  const [from, to] = zoom(zoomKey) ?? [-Infinity, Infinity];
  return values.reduce(
    (top, value, i) =>
      (when[i + 1] ?? when[i]) >= from && (when[i - 1] ?? when[i]) <= to ? Math.max(top, value) : top,
    0,
  );
}

/** `shown` runs from the bottom. Shares are of `totals`, the whole heap. */
export function stackSpec(
  stack: Stack,
  shown: Shown[],
  totals: number[],
  view: string,
  zoomKey: string,
  onPick?: (band: Shown) => void,
): Omit<PlotSpec, "height"> {
  const sum = totals.map((_, i) => shown.reduce((all, band) => all + band.values[i], 0));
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
  const styleOf = ({ colour }: Shown): uPlot.Series => ({ stroke: colour, width: view === "line" ? 1.75 : 0.5 });
  return {
    description: `The heap over ${stack.clockLabel}`,
    zoomKey,
    clockLabel: stack.clockLabel,
    x: stack.clock === "sequence" ? ordinals : times,
    y: view === "percent" ? shares : sizes,
    span: spanOf(stack),
    range: view === "stream" ? [-top, top] : [0, view === "percent" ? Math.min(100, top) : top],
    hideValueAxis: view === "stream",
    data: [stack.times, ...edges],
    series: [{ stroke: "transparent" }, ...shown.map(styleOf)],
    bands: view === "line" ? [] : shown.map(({ colour }, i) => ({ series: [i + 2, i + 1], fill: colour })),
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
        tooltipRow("transparent", "whole heap", bytes(totals[index])),
      ];
    },
  };
}
