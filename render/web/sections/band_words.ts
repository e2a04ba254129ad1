// What the chart, the table and the details all say of bands, and the one way to pick a band.
import { quantityOf } from "../components/stack";
import type { Heap } from "../data";
import { reveal } from "../dom";
import { byteChange, bytes, percent } from "../format";
import type { Sizes } from "../model/bands";
import type { Row, Stretch } from "../model/stretch";
import { getAll, set, zoom } from "../state";

/** Shows it alone, with its details, even if it was hidden. */
export function showBand(name: string, changes: Record<string, string> = {}): void {
  set({ only: name, hide: getAll("hide").filter((other) => other !== name), ...changes });
  reveal("heap");
}

export const marked = (isRough: boolean, figure: string): string => (isRough ? `≈ ${figure}` : figure);

export const figureOf = (row: Row, figure: keyof Sizes): string =>
  marked(row.rough.includes(figure), (figure === "growth" ? byteChange : bytes)(row[figure]));

export const shareOf = (row: Row, { mean }: Stretch): string =>
  marked(row.rough.includes("mean"), percent((100 * row.mean) / (mean || 1)));

/** With as many digits as it takes to tell them apart. */
function moments(heap: Heap, from: number, to: number): string[] {
  const { format } = quantityOf(heap);
  if (heap.clock === "sequence" || to - from > 0.1 * to) return [from, to].map(format);
  const digits = Math.max(0, Math.min(9, 1 - Math.floor(Math.log10(to - from))));
  return [from, to].map((time) => `${time.toFixed(digits)} s`);
}

export function zoomWords(heap: Heap): string {
  const span = zoom();
  return span ? `from ${moments(heap, ...span).join(" to ")}` : "";
}

export function emptyWords(heap: Heap, { first }: Stretch): string {
  const { times } = heap;
  const lack = times.length < heap.censuses ? "This page has no census" : "No census was taken";
  if (first === 0 || first === times.length) return `${lack} in this stretch.`;
  return `${lack} in this stretch. The nearest are at ${moments(heap, times[first - 1], times[first]).join(" and ")}.`;
}
