// The heap's figures within the zoom, by the definitions of analysis/heap/figures.cpp.
import type { Heap } from "../data";
import { zoom, type Span } from "../state";
import { bandsOf, eachStretch, type Band, type Sizes } from "./bands";

export interface Row extends Sizes {
  band: Band;
  deviation: number;
  /** The figures that rest on only some of the censuses or bands. */
  rough: (keyof Sizes)[];
}

export interface Stretch {
  /** Its censuses, from `first` up to `end`. There may be none. */
  first: number;
  end: number;
  peak: number;
  mean: number;
  /** The bands that hold anything in it, largest first. */
  rows: Row[];
}

/** The weight of each census: the trapezoid rule, on the clock that means go by. */
function weightsOf({ times, runningTimes = times, isByAllocation }: Heap, first: number, end: number): Float64Array {
  const clock = (i: number) => (isByAllocation ? i : runningTimes[i]);
  const duration = clock(end - 1) - clock(first);
  const around = (i: number) => clock(Math.min(i + 1, end - 1)) - clock(Math.max(i - 1, first));
  return new Float64Array(end - first).map((_, i) =>
    duration > 0 ? around(first + i) / 2 / duration : 1 / (end - first),
  );
}

function measure(heap: Heap, bands: Band[], first: number, end: number): Stretch {
  const { times, runningTimes = times, totals } = heap;
  const weights = weightsOf(heap, first, end);
  const middle = weights.reduce((sum, weight, i) => sum + weight * runningTimes[first + i], 0);
  // Running sums, so that a band costs only as much as it has changes.
  const [weightUpTo, momentUpTo] = [new Float64Array(end + 1), new Float64Array(end + 1)];
  const stretch: Stretch = { first, end, peak: 0, mean: 0, rows: [] };
  let variance = 0;
  for (let i = first; i < end; i++) {
    const [weight, offset] = [weights[i - first], runningTimes[i] - middle];
    weightUpTo[i + 1] = weightUpTo[i] + weight;
    momentUpTo[i + 1] = momentUpTo[i] + weight * offset;
    variance += weight * offset * offset;
    stretch.peak = Math.max(stretch.peak, totals[i]);
    stretch.mean += weight * totals[i];
  }
  const rise = variance > 0 ? (runningTimes[end - 1] - runningTimes[first]) / variance : 0;
  const isWhole = first === 0 && end === times.length;
  if (isWhole) stretch.mean = heap.wholeMean ?? stretch.mean;
  const lacksBands = heap.unlisted > 0 && bands !== bandsOf(heap, heap.groupings[0]);
  const figures: (keyof Sizes)[] = ["peak", "mean", "growth"];

  for (const band of bands) {
    let [peak, mean, square, moment] = [0, 0, 0, 0];
    eachStretch(band, first, end, (from, to, size) => {
      const part = size * (weightUpTo[to] - weightUpTo[from]);
      if (size > peak) peak = size;
      mean += part;
      square += size * part;
      moment += size * (momentUpTo[to] - momentUpTo[from]);
    });
    const exact = isWhole ? band.wholeRun : undefined;
    if (peak === 0 && !exact) continue;
    const rough = figures.filter((figure) => lacksBands || (band.wholeRun && exact?.[figure] === undefined));
    const deviation = Math.sqrt(Math.max(0, square - mean * mean));
    stretch.rows.push({ band, peak, mean, growth: moment * rise, ...exact, deviation, rough });
  }
  // Equal means can differ in their last bits.
  stretch.rows.sort(
    (a, b) =>
      (Math.abs(b.mean - a.mean) > 1e-6 ? b.mean - a.mean : b.peak - a.peak) || (a.band.text < b.band.text ? -1 : 1),
  );
  return stretch;
}

const measured = new WeakMap<Band[], Map<string, Stretch>>();

/** Of the grouping in view. The whole run and the last other stretch are kept. */
export function stretchOf(heap: Heap, [from, to]: Span = zoom() ?? [-Infinity, Infinity]): Stretch {
  const { times } = heap;
  const after = (found: number) => (found < 0 ? times.length : found);
  const [first, end] = [after(times.findIndex((time) => time >= from)), after(times.findIndex((time) => time > to))];
  const bands = bandsOf(heap);
  const kept = measured.get(bands) ?? new Map<string, Stretch>();
  measured.set(bands, kept);
  const key = first === 0 && end === times.length ? "whole" : "part";
  let stretch = kept.get(key);
  if (stretch?.first !== first || stretch.end !== end) kept.set(key, (stretch = measure(heap, bands, first, end)));
  return stretch;
}
