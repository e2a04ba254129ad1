// Every band, with its sizes within the zoom.
import { bandsOf, groupingIn, sizesInView, timesInView, type Band, type Sizes } from "../bands";
import { showTable, type Column } from "../components/table";
import type { Grouping } from "../data";
import { box, element, note, searchBox, searchFor, swatch } from "../dom";
import { byteChange, bytes, count, percent, seconds } from "../format";
import { watch, zoom } from "../state";
import { isolate } from "./heap";

interface Row extends Sizes {
  band: Band;
}

function sparkline({ band, peak }: Row, times: number[], first: number, end: number): Element {
  const [width, height] = [110, 20];
  const tops = new Map<number, number>();
  for (let i = first; i < end; i++) {
    const x = Math.round((width * (times[i] - times[first])) / (times[end - 1] - times[first] || 1));
    tops.set(x, Math.max(tops.get(x) ?? 0, band.highs[Math.floor(i / band.step)]));
  }
  const points = [...tops].map(([x, top]) => `${x},${(height * (1 - top / (peak || 1))).toFixed(1)}`);
  const [picture, shape] = ["svg", "polygon"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
  shape.setAttribute("points", `0,${height} ${points.join(" ")} ${width},${height}`);
  shape.setAttribute("fill", band.colour ?? "var(--faint)");
  picture.append(shape);
  return picture;
}

function nameCell({ band }: Row): HTMLElement {
  const name = element(
    "button",
    { id: `band-${band.row}`, className: "link", title: band.name, onclick: () => isolate(band.name) },
    swatch(band.colour ?? "var(--grid)"),
    band.text,
  );
  if (!band.note) return name;
  const [what, advice] = band.note;
  return box("", name, element("span", { className: "explanation", title: `${what} If it grows: ${advice}` }, what));
}

export function bandTable(heap: Grouping[]): HTMLElement {
  const holder = box("table");
  const title = element("h3");
  const footnote = note();
  watch(["by", "zoom", "q", "sort"], () => {
    const grouping = groupingIn(heap);
    const { times } = grouping;
    const { first, end } = timesInView(times);
    const sizesOf = sizesInView(grouping);
    const matches = searchFor("q");
    const all = bandsOf(grouping).map((band): Row => ({ band, ...sizesOf(band) }));
    const rows = all.filter(({ band }) => matches(band.name, band.source)).sort((a, b) => b.mean - a.mean);
    const whole = all.reduce((sum, row) => sum + row.mean, grouping.unlistedMean) || 1;
    const size = (row: Row, value: number) => (row.exact ? "" : "≈ ") + bytes(value);
    const timed = times[0] < times[times.length - 1];

    const columns: (Column<Row> | false)[] = [
      {
        label: "Band",
        kind: "name",
        order: ({ band }) => band.text.toLowerCase(),
        show: nameCell,
      },
      timed && { label: "Over time", kind: "picture", show: (row) => sparkline(row, times, first, end) },
      !timed && {
        label: "",
        kind: "picture",
        show: ({ band, mean }) =>
          element("div", {
            className: "bar",
            style: `width:${(100 * mean) / (rows[0].mean || 1)}%;background:${band.colour ?? "var(--faint)"}`,
          }),
      },
      { label: "Share", kind: "number", order: (row) => row.mean, show: (row) => percent((100 * row.mean) / whole) },
      { label: timed ? "Peak" : "Size", kind: "number", order: (row) => row.peak, show: (row) => size(row, row.peak) },
      timed && { label: "Mean", kind: "number", order: (row) => row.mean, show: (row) => size(row, row.mean) },
      timed && {
        label: "Growth",
        kind: "number",
        order: ({ band }) => band.growth,
        show: ({ band }) => byteChange(band.growth),
      },
      all.some(({ band }) => band.source) && {
        label: "Source",
        kind: "name",
        order: ({ band }) => band.source,
        show: ({ band }) => band.source,
      },
    ];
    showTable(holder, "sort", { columns: columns.filter((column) => column !== false), rows });

    const span = zoom()?.map(grouping.clock === "sequence" ? count : seconds);
    title.textContent = `${rows.length < all.length ? `${count(rows.length)} of ` : ""}${count(all.length)} bands${span ? `, from ${span[0]} to ${span[1]}` : ""}`;
    footnote.textContent = [
      timed && "Growth is the rise of a straight line fitted to the whole run.",
      rows.some((row) => !row.exact) && "≈ marks a size from thinned data, which can reach a little past the zoom.",
      grouping.unlisted > 0 &&
        `${count(grouping.unlisted)} more bands, with a mean of ${bytes(grouping.unlistedMean)} together, are not listed; the chart's remainder holds them.`,
    ]
      .filter(Boolean)
      .join(" ");
  });
  return element(
    "div",
    { className: "card", id: "bands" },
    box("controls", title, searchBox("q", "Filter bands")),
    holder,
    footnote,
  );
}
