// The baseline beside this run, and the tables of changes.
import { legendEntry, Plot } from "../components/plot";
import { spanOf, stackSpec } from "../components/stack";
import { tablesOf } from "../components/table";
import type { Chart, Section } from "../data";
import { box, element, note, refill, section } from "../dom";
import { bytes } from "../format";
import { setZoom, watch, zoom, type Span } from "../state";

function sideBySide(pair: Chart[]): HTMLElement {
  const plots = pair.map(() => new Plot());
  const legend = box("legend wide");
  const peaks = (i: number) => pair.map(({ layers }) => bytes(Math.max(...layers[i].values))).join(" → ");
  const reset = element("button", { onclick: () => setZoom(undefined, "both") }, "Show all");
  watch(["both", "theme"], () => {
    reset.hidden = !zoom("both");
    refill(legend, ...pair[1].layers.map((layer, i) => legendEntry(layer, peaks(i))).reverse());
    const specs = pair.map((chart) => stackSpec(chart, chart.layers, { zoomKey: "both" }));
    const range: Span = [0, Math.max(...specs.map((spec) => spec.range[1]))];
    const span: Span = [
      Math.min(...pair.map((stack) => spanOf(stack)[0])),
      Math.max(...pair.map((stack) => spanOf(stack)[1])),
    ];
    specs.forEach((spec, i) =>
      plots[i].draw({ ...spec, height: 300, range, span: pair[0].clock === pair[1].clock ? span : spec.span }),
    );
  });
  return box(
    "card",
    box(
      "pair",
      ...pair.map((stack, i) =>
        box("", box("controls", element("h3", {}, stack.label), i === 1 && reset), plots[i].root),
      ),
    ),
    legend,
  );
}

export function comparison(changes: Section, pair: Chart[] | undefined): HTMLElement {
  const files = changes.facts.map(({ label, value }) => `${label}: ${value}`).join("  ·  ");
  return section(
    "changes",
    "Change from the baseline",
    pair ? sideBySide(pair) : note(files),
    ...tablesOf("changes", changes),
  );
}
