// The heap chart, with its controls and legend.
import { bandsOf, groupingIn, timesInView, type Band } from "../bands";
import { savePicture } from "../components/picture";
import { Plot } from "../components/plot";
import { highestInView, stackSpec, type Shown } from "../components/stack";
import { expand, type Curve, type Grouping, type Report } from "../data";
import { box, checkbox, choice, element, note, refill, searchBox, searchFor, swatch } from "../dom";
import { bytes, count } from "../format";
import { get, getAll, set, toggle, watch, zoom } from "../state";

const restName = "(the rest)";
const mostMatches = 15;
export const isolate = (name: string): void => set({ only: get("only") === name ? "" : name });

/** The chart's own layers, or the bands that are isolated or searched for. */
function bandsToShow(grouping: Grouping): Shown[] {
  const bands = bandsOf(grouping);
  const layers = grouping.layers.map(({ row, label, colour, sizes }) => ({
    name: row === undefined ? restName : bands[row].name,
    label,
    colour,
    values: expand(sizes),
  }));
  if (!get("only") && !get("q")) return layers;
  if (get("only") === restName) return layers.filter((layer) => layer.name === restName);

  const matches = searchFor("q");
  const picked = bands
    .filter((band) => (get("only") ? band.name === get("only") : matches(band.name, band.source)))
    .sort((a, b) => b.mean - a.mean);
  const valuesOf = ({ step, highs, means }: Band) =>
    grouping.times.map((_, i) => (picked.length === 1 ? highs : means)[Math.floor(i / step)]);
  const shown = picked.slice(0, mostMatches).map(
    (band, i) =>
      layers.find((layer) => layer.name === band.name) ?? {
        name: band.name,
        label: band.name,
        colour: `hsl(${210 + 137 * i} 35% ${i % 2 ? 68 : 48}%)`,
        values: valuesOf(band),
      },
  );
  if (picked.length <= mostMatches) return shown;
  const values = grouping.times.map(() => 0);
  for (const { step, means } of picked.slice(mostMatches))
    for (let i = 0; i < values.length; i++) values[i] += means[Math.floor(i / step)];
  return [
    ...shown,
    { name: restName, label: `${count(picked.length - mostMatches)} other matches`, colour: "#c8c8c8", values },
  ];
}

function legendOf(grouping: Grouping, bands: Shown[], overlays: Curve[]): HTMLElement[] {
  const { first, end } = timesInView(grouping.times);
  const entry = (band: Shown, i: number) => {
    const visible = !getAll("hide").includes(band.name);
    return box(
      visible ? "entry" : "entry off",
      element("input", {
        type: "checkbox",
        id: `show-${i}`,
        checked: visible,
        ariaLabel: `Show ${band.label}`,
        title: "Show or hide",
        style: `--colour:${band.colour}`,
        onchange: () => toggle("hide", band.name),
      }),
      element(
        "button",
        {
          id: `only-${i}`,
          className: "name",
          title: `${band.name}\nClick to show it alone`,
          onclick: () => isolate(band.name),
        },
        band.label,
      ),
      element("span", { className: "size" }, bytes(Math.max(0, ...band.values.slice(first, end)))),
    );
  };
  const line = (curve: Curve) =>
    box(
      "entry curve",
      swatch(curve.colour),
      element("span", { className: "name" }, curve.label),
      element("span", { className: "size" }, bytes(highestInView(curve.times, curve.values, "zoom"))),
    );
  return [
    box("entry heading", element("span", { className: "size" }, "largest size")),
    ...overlays.map(line),
    ...bands.map(entry).reverse(),
  ];
}

function caveats(grouping: Grouping, report: Report): string {
  const { count: markers, shown } = report.markers;
  return [
    "Drag to zoom. Click a band to show it alone, or its box in the legend to hide it.",
    grouping.weights &&
      `${count(grouping.censuses)} censuses are thinned to ${count(grouping.times.length)}, keeping the peaks.`,
    (get("only") || get("q")) &&
      bandsOf(grouping).some((band) => band.step > 1) &&
      "Small bands are kept in coarser steps.",
    shown.length < markers && `${count(shown.length)} of ${count(markers)} markers are shown.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function groupingMenu(heap: Grouping[]): HTMLElement {
  const options = heap.map(({ by, label }, i) => element("option", { value: i ? by : "" }, `By ${label}`));
  const menu = element(
    "select",
    { ariaLabel: "Group by", disabled: heap.length === 1, onchange: () => set({ by: menu.value, only: "", hide: [] }) },
    ...options,
  );
  watch(["by"], () => (menu.selectedIndex = heap.indexOf(groupingIn(heap))));
  return menu;
}

export function heapChart(report: Report, heap: Grouping[]): HTMLElement {
  if (heap[0].times[0] === heap[0].times[heap[0].times.length - 1])
    return box(
      "controls",
      groupingMenu(heap),
      searchBox("q", "Search bands"),
      note("There is only one moment to show, so there is no chart over time."),
    );

  const plot = new Plot();
  const legend = box("legend");
  const footnote = note();
  const memory = heap[0].clock === "wall" ? (report.readings?.memory ?? []) : [];
  const reset = element("button", { onclick: () => set({ zoom: [], only: "", hide: [], q: "" }) }, "Show all");
  const save = element("button", {}, "Save as PNG");

  watch(["by", "view", "zoom", "only", "hide", "q", "overlay", "nomarkers", "theme"], () => {
    const grouping = groupingIn(heap);
    const bands = bandsToShow(grouping);
    const visible = bands.filter((band) => !getAll("hide").includes(band.name));
    const overlays = get("overlay") && !["percent", "stream"].includes(get("view")) ? memory : [];
    const spec = stackSpec(grouping, visible, expand(grouping.totals), get("view"), "zoom", (band) =>
      isolate(band.name),
    );
    spec.range[1] = Math.max(
      spec.range[1],
      ...overlays.map((curve) => 1.04 * highestInView(curve.times, curve.values, "zoom")),
    );
    plot.draw({
      ...spec,
      height: Math.max(300, Math.min(460, innerHeight - 400)),
      overlays,
      markers: get("nomarkers") ? [] : report.markers.shown,
    });
    refill(legend, ...legendOf(grouping, bands, overlays));
    footnote.textContent = caveats(grouping, report);
    reset.disabled = !zoom() && !get("only") && !get("hide") && !get("q");
    save.onclick = () =>
      savePicture(plot, `${report.title}: heap by ${grouping.label}`, [...overlays, ...[...visible].reverse()]);
  });

  const views = choice("view", "View", [
    ["stacked", "Stacked"],
    ["percent", "Percent"],
    ["stream", "Stream"],
    ["line", "Lines"],
  ]);
  return box(
    "card",
    box(
      "controls",
      views,
      groupingMenu(heap),
      searchBox("q", "Search bands"),
      memory.length > 0 && checkbox("overlay", "Memory in use"),
      report.markers.count > 0 && checkbox("nomarkers", "Markers", true),
      box("spacer"),
      reset,
      save,
    ),
    box("chart", plot.root, legend),
    footnote,
  );
}
