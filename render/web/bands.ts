// The bands of the grouping in view, and their sizes within the zoom.
import { expand, type Grouping, type Note } from "./data";
import { get, zoom } from "./state";

export interface Band {
  row: number;
  name: string;
  /** The name without its number. */
  text: string;
  source: string;
  note?: Note;
  colour?: string;
  peak: number;
  mean: number;
  growth: number;
  step: number;
  highs: number[];
  means: number[];
}

const expanded = new Map<Grouping, Band[]>();

export const groupingIn = (heap: Grouping[]): Grouping => heap.find((grouping) => grouping.by === get("by")) ?? heap[0];

export function bandsOf(grouping: Grouping): Band[] {
  let bands = expanded.get(grouping);
  if (bands) return bands;
  bands = grouping.bands.map(([number, text, source, note, peak, mean, growth, step, highRuns, meanRuns], row) => {
    const highs = expand(highRuns);
    const colour = grouping.layers.find((layer) => layer.row === row)?.colour;
    return {
      row,
      name: number < 0 ? text : `(${number})${text}`,
      text,
      source,
      note: grouping.notes[note],
      colour,
      peak,
      mean,
      growth,
      step,
      highs,
      means: meanRuns ? expand(meanRuns) : highs,
    };
  });
  expanded.set(grouping, bands);
  return bands;
}

/** The indices of the times within the zoom, from `first` up to `end`. */
export function timesInView(times: number[]): { first: number; end: number } {
  const [from, to] = zoom() ?? [-Infinity, Infinity];
  return { first: times.filter((time) => time < from).length, end: times.filter((time) => time <= to).length };
}

export interface Sizes {
  peak: number;
  mean: number;
  /** False if a bucket reaches past the zoom, so that the figures cover a little more than it. */
  exact: boolean;
}

/** Without a zoom these are the whole run's own figures. */
export function sizesInView(grouping: Grouping): (band: Band) => Sizes {
  const { times, weights, runningTimes = times } = grouping;
  const { first, end } = timesInView(times);
  if (first === 0 && end === times.length) return ({ peak, mean }) => ({ peak, mean, exact: true });

  const around = (i: number) => runningTimes[Math.min(i + 1, end - 1)] - runningTimes[Math.max(i - 1, first)];
  const weightUpTo = [0];
  for (let i = first; i < end; i++) weightUpTo.push(weightUpTo[i - first] + (weights?.[i] ?? around(i)) + 1e-15);
  return ({ step, highs, means }) => {
    let peak = 0;
    let sum = 0;
    for (let bucket = Math.floor(first / step); bucket * step < end && first < end; bucket++) {
      peak = Math.max(peak, highs[bucket]);
      sum +=
        means[bucket] *
        (weightUpTo[Math.min((bucket + 1) * step, end) - first] - weightUpTo[Math.max(bucket * step, first) - first]);
    }
    return { peak, mean: sum / (weightUpTo[end - first] || 1), exact: step === 1 && !weights };
  };
}
