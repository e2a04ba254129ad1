// The baseline beside this run, and the tables of changes.
import { Plot } from "../components/plot";
import { spanOf, stackSpec } from "../components/stack";
import { tablesOf } from "../components/table";
import { expand, type Section, type Stack } from "../data";
import { box, element, note, section, swatch } from "../dom";
import { bytes } from "../format";
import { setZoom, watch, zoom, type Span } from "../state";

function sideBySide(pair: Stack[]): HTMLElement {
  const plots = pair.map(() => new Plot());
  const sides = pair.map((stack) =>
    stack.layers.map(({ label, colour, sizes }) => ({ name: label, label, colour, values: expand(sizes) })),
  );
  const reset = element("button", { onclick: () => setZoom(undefined, "both") }, "Show all");
  watch(["both", "theme"], () => {
    reset.hidden = !zoom("both");
    const specs = pair.map((stack, i) => stackSpec(stack, sides[i], expand(stack.totals), "stacked", "both"));
    const range: Span = [0, Math.max(...specs.map((spec) => spec.range[1]))];
    const span: Span = [
      Math.min(...pair.map((stack) => spanOf(stack)[0])),
      Math.max(...pair.map((stack) => spanOf(stack)[1])),
    ];
    specs.forEach((spec, i) =>
      plots[i].draw({ ...spec, height: 300, range, span: pair[0].clock === pair[1].clock ? span : spec.span }),
    );
  });
  const peaks = (i: number) => sides.map((side) => bytes(Math.max(...side[i].values))).join(" → ");
  const key = sides[1].map(({ label, colour }, i) =>
    box(
      "entry",
      swatch(colour),
      element("span", { className: "name", title: label }, label),
      element("span", { className: "size" }, peaks(i)),
    ),
  );
  return box(
    "card",
    box(
      "pair",
      ...pair.map((stack, i) =>
        box("", box("controls", element("h3", {}, stack.label), i === 1 && reset), plots[i].root),
      ),
    ),
    box("legend wide", ...key.reverse()),
  );
}

export function comparison(changes: Section, pair: Stack[] | undefined): HTMLElement {
  const files = changes.facts.map(({ label, value }) => `${label}: ${value}`).join("  ·  ");
  return section(
    "changes",
    "Change from the baseline",
    pair ? sideBySide(pair) : note(files),
    ...tablesOf("changes", changes),
  );
}
