// All that is known of the band that is shown alone.
import { quantityOf } from "../components/stack";
import type { Fact, Heap, Report } from "../data";
import { box, element, excerptOf, link, refill, reveal, richText, type Child } from "../dom";
import { bytes } from "../format";
import { bandsOf, eachStretch, type Band } from "../model/bands";
import { stretchOf } from "../model/stretch";
import { get, set, watch } from "../state";
import { figureOf, marked, shareOf, zoomWords } from "./band_words";
import { figures } from "./overview";

/** Over the whole run, whatever the zoom. */
function courseOf(band: Band, heap: Heap): string {
  const { times } = heap;
  const moment = (census: number) => quantityOf(heap).format(times[census]);
  let [first, last, peak, peakAt, lastSize] = [-1, 0, 0, 0, 0];
  eachStretch(band, 0, times.length, (from, to, size) => {
    if (first < 0) first = from;
    if (size > peak) [peak, peakAt] = [size, from];
    [last, lastSize] = [to - 1, size];
  });
  if (first < 0 || times.length < 2) return "";
  const end = last + 1 < times.length ? `is gone after ${moment(last)}` : `ends the run with ${bytes(lastSize)}`;
  return `It appears at ${moment(first)}, reaches ${marked(heap.wholeRun !== undefined, bytes(peak))} at ${moment(peakAt)}, and ${end}.`;
}

function factsOf(band: Band, heap: Heap): Fact[] {
  const stretch = stretchOf(heap);
  const row = stretch.rows.find((each) => each.band === band);
  const fact = (label: string, value: string, remark = "") => ({ key: "", label, value, remark });
  if (!row) return [];
  const share = fact("Share of the heap", shareOf(row, stretch), zoomWords(heap));
  if (stretch.end - stretch.first < 2) return [share, fact("Size", figureOf(row, "peak"))];
  return [
    share,
    fact("Peak", figureOf(row, "peak")),
    fact("Mean", figureOf(row, "mean")),
    fact("Growth", figureOf(row, "growth")),
  ];
}

export function bandDetails(report: Report, heap: Heap): HTMLElement {
  const card = element("div", { className: "card", id: "band" });
  const entry = (label: string, ...content: Child[]) =>
    Boolean(content[0]) && box("", element("dt", {}, label), element("dd", {}, ...content));
  watch(["by", "only", "zoom"], () => {
    const band = get("only") ? bandsOf(heap).find(({ name }) => name === get("only")) : undefined;
    card.hidden = !band;
    if (!band) return;
    const facts = factsOf(band, heap);
    const holders = link("to-holders", () => reveal("holders"), "See all holders.");
    refill(
      card,
      box("title", element("code", {}, band.name), element("button", { onclick: () => set({ only: "" }) }, "Close")),
      facts.length > 0 && figures(facts),
      element(
        "dl",
        { className: "details" },
        entry(
          "Source",
          band.source && element("code", {}, band.source),
          excerptOf(report.sources?.excerpts[band.source]),
        ),
        entry("Course", courseOf(band, heap)),
        entry("Holders", band.holders && box("", ...band.holders.map((words) => box("", ...richText(words)))), holders),
        entry("What it is", band.note?.[0]),
        entry("If it grows", band.note?.[1]),
      ),
    );
  });
  return card;
}
