// Every band that holds anything within the zoom, with its sizes there.
import { sparkline, sparklineWidth } from "../components/sparkline";
import { showTable } from "../components/table";
import type { Heap } from "../data";
import { box, element, link, note, refill, searchBox, swatch } from "../dom";
import { bytes, count, countOf } from "../format";
import { groupingOf, seriesOf, type Band } from "../model/bands";
import { chartedRows, coloursOf, matchingRows } from "../model/layers";
import { stretchOf, type Row, type Stretch } from "../model/stretch";
import { get, watch } from "../state";
import { shade } from "../theme";
import { emptyWords, figureOf, shareOf, showBand, zoomWords } from "./band_words";

function courseOf(band: Band, { times }: Heap, { first, end }: Stretch, colour?: string): Element {
  const tops: [number, number][] = [];
  const scale = sparklineWidth / (times[end - 1] - times[first] || 1);
  const series = seriesOf([band], first, end);
  for (let i = 0, last = -1; i < series.length; i++) {
    const x = Math.round((times[first + i] - times[first]) * scale);
    if (x !== last) tops.push([(last = x) / sparklineWidth, 0]);
    tops[tops.length - 1][1] = Math.max(tops[tops.length - 1][1], series[i]);
  }
  return sparkline(tops, colour && shade(colour));
}

function nameCell(band: Band, colour = "var(--grid)"): HTMLElement {
  const name = link(`band-${band.row}`, () => showBand(band.name), swatch(colour), band.text);
  name.ariaCurrent = String(band.name === get("only"));
  return box("", name, band.note && element("span", { className: "explanation" }, band.note[0]));
}

function caveats(heap: Heap, stretch: Stretch, isTimed: boolean): string {
  const unlistedMean = stretch.rows.reduce((rest, row) => rest - row.mean, stretch.mean);
  const missing = heap.unlisted + heap.filteredOut;
  return [
    "Click a band for its details.",
    isTimed && "Growth is the rise of the straight line that fits its sizes best.",
    stretch.rows.some((row) => row.rough.length > 0) &&
      "≈ marks a figure from only the censuses and bands that this page has room for; heapscope summary gives it exactly.",
    missing > 0 &&
      `The page leaves out ${countOf(missing, "band")} of the run, with a mean of ${bytes(Math.max(0, unlistedMean))} here.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function bandTable(heap: Heap): HTMLElement {
  const [holder, title, footnote] = [box("table"), element("h3"), note()];
  watch(["by", "zoom", "q", "sort", "only", "theme"], () => {
    const stretch = stretchOf(heap);
    const rows = matchingRows(stretch);
    const colours = coloursOf(heap, chartedRows(stretch));
    const isTimed = heap.times[stretch.first] < heap.times[stretch.end - 1];
    const isEmpty = stretch.first === stretch.end;
    const matched = rows.length < stretch.rows.length ? `${count(rows.length)} of ` : "";
    title.textContent = `${isEmpty ? "No bands" : matched + countOf(stretch.rows.length, "band")} ${zoomWords(heap)}`;
    footnote.textContent = isEmpty ? "" : caveats(heap, stretch, isTimed);
    if (isEmpty) return refill(holder, note(emptyWords(heap, stretch)));

    const bar = ({ band, mean }: Row) =>
      element("div", {
        className: "bar",
        style: `width:${(100 * mean) / rows[0].mean}%;background:${shade(colours.get(band) ?? "var(--faint)")}`,
      });
    const figure = (label: string, which: "peak" | "mean" | "growth") => ({
      label,
      kind: "number" as const,
      order: (row: Row) => row[which],
      show: (row: Row) => figureOf(row, which),
    });
    showTable<Row>(holder, "sort", {
      rows,
      columns: [
        {
          label: "Band",
          kind: "name",
          order: ({ band }) => band.text.toLowerCase(),
          show: ({ band }) => nameCell(band, colours.get(band)),
        },
        {
          label: isTimed ? "Over time" : "",
          kind: "picture",
          isMinor: true,
          show: isTimed ? ({ band }) => courseOf(band, heap, stretch, colours.get(band)) : bar,
        },
        { ...figure("Share", "mean"), show: (row) => shareOf(row, stretch) },
        figure(isTimed ? "Peak" : "Size", "peak"),
        isTimed && { ...figure("Mean", "mean"), isMinor: true },
        isTimed && figure("Growth", "growth"),
        groupingOf(heap).bands.some(([, text, , source]) => source && !text.includes(source)) && {
          label: "Source",
          kind: "source",
          order: ({ band }) => band.source,
          show: ({ band }) => band.source,
        },
      ],
    });
  });
  return element(
    "div",
    { className: "card", id: "bands" },
    box("controls", title, searchBox("q", "Filter bands", "only")),
    holder,
    footnote,
  );
}
