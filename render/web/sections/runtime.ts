// Memory, pauses and allocation as the runtime reports them.
import uPlot from "uplot";
import { Plot, tooltipRow } from "../components/plot";
import { highestInView } from "../components/stack";
import { tablesOf } from "../components/table";
import type { Curve, Report, Section } from "../data";
import { box, element, note, section, swatch } from "../dom";
import { rates, sizes, times, type Quantity } from "../format";
import { setZoom, watch, zoom } from "../state";
import { figures } from "./overview";

function curves(report: Report, title: string, all: Curve[], y: Quantity, style: "lines" | "bars"): HTMLElement {
  // These share the heap chart's zoom when they share its clock.
  const zoomKey = report.heap && report.heap[0].clock !== "wall" ? "wall" : "zoom";
  const data = uPlot.join(all.map((curve) => [curve.times, curve.values]));
  const paths = style === "bars" ? uPlot.paths.bars?.({ size: [0.8, 12, 1] }) : undefined;
  const latest = ({ times: when, values }: Curve, time: number) =>
    values[Math.max(0, when.filter((other) => other <= time).length - 1)];
  const plot = new Plot();
  const reset = element("button", { onclick: () => setZoom(undefined, zoomKey) }, "Show all");
  watch([zoomKey, "theme"], () => {
    reset.hidden = !zoom(zoomKey);
    plot.draw({
      description: title,
      height: style === "lines" ? 340 : 220,
      zoomKey,
      clockLabel: "wall time",
      x: times,
      y,
      span: [0, data[0][data[0].length - 1] * 1.01],
      range: [0, 1.05 * Math.max(...all.map((curve) => highestInView(curve.times, curve.values, zoomKey))) || 1],
      data,
      markers: style === "lines" && zoomKey === "zoom" ? report.markers.shown : [],
      series: all.map(({ colour }) =>
        paths ? { paths, fill: colour, width: 0 } : { stroke: colour, width: 1.75, spanGaps: true },
      ),
      tooltip: (index) =>
        all.map((curve) => tooltipRow(curve.colour, curve.label, y.format(latest(curve, data[0][index])))),
    });
  });
  const key = all.length > 1 ? all.map((curve) => box("entry curve", swatch(curve.colour), curve.label)) : [];
  return box(
    "card",
    box("controls", element("h3", {}, title), ...key, reset),
    plot.root,
    all.some((curve) => curve.thinned) && note("The readings are thinned, keeping their highs and lows."),
  );
}

export function memoryChart(report: Report): HTMLElement | undefined {
  const memory = report.readings?.memory.filter((curve) => curve.times.length > 1) ?? [];
  return memory.length > 0 ? curves(report, "Memory", memory, sizes, "lines") : undefined;
}

export function runtime(report: Report, totals: Section): HTMLElement {
  const { pauses, allocation } = report.readings ?? {};
  return section(
    "runtime",
    "Runtime",
    figures(totals.facts),
    ...tablesOf("runtime", totals),
    report.heap && memoryChart(report),
    box(
      "pair",
      pauses && curves(report, "Longest GC pause in each stretch", [pauses], times, "bars"),
      allocation && curves(report, "Allocation rate", [allocation], rates, "bars"),
    ),
  );
}
