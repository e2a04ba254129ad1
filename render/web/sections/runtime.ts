// Memory, pauses and allocation as the runtime reports them.
import uPlot from "uplot";
import { legendEntry, Plot, tooltipRow, zoomHelp } from "../components/plot";
import { highestInView, stackSpec } from "../components/stack";
import { tablesOf } from "../components/table";
import type { Chart, Curve, Report, Section } from "../data";
import { box, element, note, refill, richText, section } from "../dom";
import { bytes, counts, rates, sizes, times, type Quantity } from "../format";
import { setZoom, watch, zoom } from "../state";
import { shade } from "../theme";
import { marked } from "./band_words";
import { figures } from "./overview";

/** These charts share the heap chart's zoom when they share its clock. */
const zoomKeyOf = ({ heap }: Report): string => (heap && heap.clock !== "wall" ? "wall" : "zoom");

function resetButton(zoomKey: string): HTMLElement {
  const button = element("button", { onclick: () => setZoom(undefined, zoomKey) }, "Show all");
  watch([zoomKey], () => (button.hidden = !zoom(zoomKey)));
  return button;
}

function account(report: Report, chart: Chart): HTMLElement {
  const [plot, legend, zoomKey] = [new Plot(), box("legend"), zoomKeyOf(report)];
  watch([zoomKey, "theme"], () => {
    plot.draw({ ...stackSpec(chart, chart.layers, { zoomKey }), height: 300 });
    const entries = chart.layers.map((layer) =>
      legendEntry(layer, marked(zoom(zoomKey) !== undefined, bytes(highestInView(chart.times, layer.values, zoomKey)))),
    );
    refill(legend, box("entry heading", element("span", { className: "size" }, "largest size")), ...entries.reverse());
  });
  const controls = box("controls", element("h3", {}, chart.label), resetButton(zoomKey));
  return element(
    "div",
    { className: "card", id: "account" },
    controls,
    box("chart", plot.root, legend),
    !report.heap && zoomHelp(),
  );
}

function curves(report: Report, title: string, all: Curve[], y: Quantity, style: "lines" | "bars"): HTMLElement {
  const zoomKey = zoomKeyOf(report);
  const data = uPlot.join(all.map((curve) => [curve.times, curve.values]));
  const paths = style === "bars" ? uPlot.paths.bars?.({ size: [0.6, 4, 1] }) : undefined;
  const latest = ({ times: when, values }: Curve, time: number) =>
    values[Math.max(0, when.filter((other) => other <= time).length - 1)];
  const plot = new Plot();
  const key = box("key");
  watch([zoomKey, "theme"], () => {
    if (y !== rates && style === "lines") refill(key, ...all.map((curve) => legendEntry(curve, "", "curve")));
    plot.draw({
      description: title,
      height: 220,
      zoomKey,
      clockLabel: "wall time",
      x: times,
      y,
      span: [0, data[0][data[0].length - 1] * 1.01],
      range: [0, 1.05 * Math.max(...all.map((curve) => highestInView(curve.times, curve.values, zoomKey))) || 1],
      data,
      markers: y === sizes && zoomKey === "zoom" ? report.markers.shown : [],
      series: all.map(({ colour }) =>
        paths ? { paths, fill: shade(colour), width: 0 } : { stroke: shade(colour), width: 1.75, spanGaps: true },
      ),
      tooltip: (index) =>
        all.map((curve) => tooltipRow(curve.colour, curve.label, y.format(latest(curve, data[0][index])))),
    });
  });
  return box(
    "card",
    box("controls", element("h3", {}, title), key, resetButton(zoomKey)),
    plot.root,
    all.some((curve) => curve.thinned) && note("The readings are thinned, keeping their highs and lows."),
  );
}

export function runtime(report: Report, totals: Section): HTMLElement {
  const { account: parts, threads = [], memory = [], pauses, allocation } = report.readings ?? {};
  const readings = memory.filter((curve) => curve.times.length > 1);
  const advice = totals.remarks.filter((remark) => String(remark) !== String(report.verdict.text));
  return section(
    "runtime",
    "Runtime",
    figures(totals.facts),
    advice.length > 0 &&
      box(
        "card",
        element("h3", {}, "Advice"),
        ...advice.map((remark) => element("p", { className: "advice" }, ...richText(remark))),
      ),
    parts && account(report, parts),
    !parts && readings.length > 0 && curves(report, "Memory", readings, sizes, "lines"),
    box(
      "tiles",
      ...tablesOf("runtime", { ...totals, remarks: [] }),
      pauses && curves(report, "GC pauses", [pauses], times, "bars"),
      threads.length > 0 && curves(report, "Threads that are alive", threads, counts, "lines"),
      allocation && curves(report, "Allocation rate", [allocation], rates, "lines"),
    ),
  );
}
