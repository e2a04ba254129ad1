// The heap chart, with its controls and legend.
import { savePicture } from "../components/picture";
import { legendEntry, Plot, zoomHelp } from "../components/plot";
import { highestInView, spanOf, stackSpec } from "../components/stack";
import type { Curve, Heap, Report } from "../data";
import { box, checkbox, choice, element, note, refill, searchBox } from "../dom";
import { bytes, count, countOf, percent } from "../format";
import { groupingOf } from "../model/bands";
import { drawingOf, type HeapLayer } from "../model/layers";
import { stretchOf, type Stretch } from "../model/stretch";
import { get, getAll, set, toggle, watch, zoom } from "../state";
import { shade } from "../theme";
import { emptyWords, marked, showBand, zoomWords } from "./band_words";

const isolate = ({ name }: HeapLayer): void => (get("only") === name ? set({ only: "" }) : showBand(name));
const isHidden = ({ name }: HeapLayer): boolean => getAll("hide").includes(name);
const peakOf = ({ isRough, peak }: HeapLayer): string => marked(isRough, bytes(peak));
const heightOf = ({ times, values }: Curve): number => highestInView(times, values, "zoom");

function legendOf(layers: HeapLayer[], overlays: Curve[]): HTMLElement[] {
  const entry = (layer: HeapLayer) =>
    box(
      isHidden(layer) ? "entry off" : "entry",
      element("input", {
        type: "checkbox",
        id: `show-${layer.id}`,
        checked: !isHidden(layer),
        ariaLabel: `Show ${layer.label}`,
        title: "Show or hide",
        style: `--colour:${shade(layer.colour)}`,
        onchange: () => toggle("hide", layer.name),
      }),
      element("button", { id: `only-${layer.id}`, className: "name", onclick: () => isolate(layer) }, layer.label),
      element("span", { className: "size" }, peakOf(layer)),
    );
  const line = (curve: Curve) => legendEntry(curve, bytes(heightOf(curve)), "curve");
  if (layers.length === 0) return [];
  return [
    box("entry heading", element("span", { className: "size" }, "largest size")),
    ...overlays.map(line),
    ...layers.map(entry).reverse(),
  ];
}

/** Each thing that narrows the chart, in words, with the key of the view that holds it. */
function narrowings(heap: Heap, layers: HeapLayer[]): [key: string, words: string][] {
  const hidden = layers.filter(isHidden).length;
  const all: [string, string | false][] = [
    ["zoom", zoomWords(heap)],
    ["q", get("q") && `matching “${get("q")}”`],
    ["only", get("only") && `only ${layers[0]?.label ?? "one band"}`],
    ["hide", hidden > 0 && `${countOf(hidden, "band")} hidden`],
  ];
  return all.filter((entry): entry is [string, string] => Boolean(entry[1]));
}

function partWords(visible: HeapLayer[], stretch: Stretch): string {
  const share = (100 * visible.reduce((sum, { mean }) => sum + mean, 0)) / stretch.mean;
  const isPart = ["q", "only", "hide"].some(get) && visible.length > 0;
  const figure = marked(
    visible.some(({ isRough }) => isRough),
    percent(share),
  );
  return isPart ? `This is a part of the heap: ${figure} of it${zoom() ? " in this stretch" : ""}.` : "";
}

function messageOf(heap: Heap, stretch: Stretch, layers: HeapLayer[]): string | undefined {
  if (stretch.first === stretch.end) return emptyWords(heap, stretch);
  if (layers.length > 0) return layers.every(isHidden) ? "Every band is hidden." : undefined;
  if (get("only")) return "This band holds nothing in this stretch.";
  return get("q") ? "No band matches in this stretch." : "The heap is empty in this stretch.";
}

function caveats(heap: Heap, { count: markers, shown }: Report["markers"]): string {
  return [
    "Click a band for its details, or its box in the legend to hide it.",
    heap.times.length < heap.censuses &&
      `The page has room for ${count(heap.times.length)} of the ${count(heap.censuses)} censuses, and keeps the largest of each stretch.`,
    shown.length < markers && `${count(shown.length)} of ${count(markers)} markers are shown.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function groupingMenu(heap: Heap): HTMLElement {
  const options = heap.groupings.map(({ by, label }, i) => element("option", { value: i ? by : "" }, `By ${label}`));
  const menu = element(
    "select",
    {
      ariaLabel: "Group by",
      disabled: options.length === 1,
      onchange: () => set({ by: menu.value, only: "", hide: [] }),
    },
    ...options,
  );
  watch(["by"], () => (menu.selectedIndex = heap.groupings.indexOf(groupingOf(heap))));
  return menu;
}

export function heapChart(report: Report, heap: Heap): HTMLElement {
  if (heap.times[0] === heap.times[heap.times.length - 1])
    return box(
      "controls",
      groupingMenu(heap),
      note("There is only one moment to show, so there is no chart over time."),
    );

  const plot = new Plot();
  const [legend, status] = [box("legend"), element("div", { className: "narrowed", role: "status" })];
  const memory = heap.clock === "wall" ? (report.readings?.memory ?? []) : [];
  const reset = element("button", { onclick: () => set({ zoom: [], only: "", hide: [], q: "" }) }, "Show all");
  const save = element("button", {}, "Save as PNG");

  watch(["by", "view", "zoom", "only", "hide", "q", "overlay", "nomarkers", "theme"], () => {
    const stretch = stretchOf(heap);
    const { times, totals, layers } = drawingOf(heap, stretch);
    const visible = layers.filter((layer) => !isHidden(layer));
    const overlays = get("overlay") && !["percent", "stream"].includes(get("view")) ? memory : [];
    const spec = stackSpec({ ...heap, times }, visible, {
      zoomKey: "zoom",
      view: get("view"),
      totals,
      onPick: isolate,
    });
    spec.range[1] = Math.max(spec.range[1], ...overlays.map((curve) => 1.04 * heightOf(curve)));
    plot.draw({
      ...spec,
      span: spanOf(heap),
      height: Math.max(300, Math.min(460, innerHeight - 420)),
      overlays,
      markers: get("nomarkers") ? [] : report.markers.shown,
      hideValueAxis: spec.hideValueAxis || visible.length + overlays.length === 0,
      message: messageOf(heap, stretch, layers),
    });
    refill(legend, ...legendOf(layers, overlays));

    const narrowed = narrowings(heap, layers);
    const chip = ([key, words]: [string, string]) =>
      element("button", { className: "chip", title: "Take this back", onclick: () => set({ [key]: "" }) }, words);
    refill(status, ...narrowed.map(chip), partWords(visible, stretch));
    status.hidden = reset.disabled = narrowed.length === 0;
    const remarks = [
      narrowed.length > 0 && `Shown: ${narrowed.map(([, words]) => words).join("; ")}.`,
      partWords(visible, stretch),
    ];
    save.onclick = () =>
      savePicture(
        plot,
        `${report.title}: heap by ${groupingOf(heap).label}`,
        remarks.filter((remark): remark is string => Boolean(remark)),
        [
          ...overlays.map((curve) => ({ ...curve, size: bytes(heightOf(curve)) })),
          ...visible.map((layer) => ({ ...layer, size: peakOf(layer) })).reverse(),
        ],
      );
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
      searchBox("q", "Search bands", "only"),
      memory.length > 0 && checkbox("overlay", "Memory in use"),
      report.markers.count > 0 && checkbox("nomarkers", "Markers", true),
      box("spacer"),
      reset,
      save,
    ),
    status,
    box("chart", plot.root, legend),
    zoomHelp(caveats(heap, report.markers)),
  );
}
