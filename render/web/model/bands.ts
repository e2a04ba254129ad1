// The heap's bands under each grouping, and their sizes census by census.
import type { Grouping, Heap, Note, RichText } from "../data";
import { get } from "../state";

export interface Sizes {
  peak: number;
  mean: number;
  growth: number;
}

export interface Band {
  row: number;
  /** With its number, as the view knows it. */
  name: string;
  text: string;
  label: string;
  source: string;
  note?: Note;
  holders?: RichText[];
  colour?: string;
  /** The censuses at which its size changes, and its size from each on. */
  starts: number[];
  sizes: number[];
  /** Only where censuses are missing. A group's peak is not known then. */
  wholeRun?: Partial<Sizes>;
}

const known = new Map<Grouping, Band[]>();

export const groupingOf = ({ groupings }: Heap): Grouping =>
  groupings.find((grouping) => grouping.by === get("by")) ?? groupings[0];

/** `scratch` has a zero for each census, and is left so. */
function courseOf(changeLists: number[][], scratch: Float64Array): Pick<Band, "starts" | "sizes"> {
  const touched: number[] = [];
  for (const changes of changeLists) {
    for (let i = 0, census = 0; i < changes.length; i += 2) {
      census += changes[i];
      if (scratch[census] === 0) touched.push(census);
      scratch[census] += changes[i + 1];
    }
  }
  const course = { starts: [] as number[], sizes: [] as number[] };
  let size = 0;
  for (const census of changeLists.length > 1 ? Int32Array.from(touched).sort() : touched) {
    course.starts.push(census);
    course.sizes.push((size += scratch[census]));
    scratch[census] = 0;
  }
  return course;
}

function wholeRunOf({ wholeRun }: Heap, members: number[]): Band["wholeRun"] {
  const sum = (figure: number) => members.reduce((all, row) => all + (wholeRun?.[row][figure] ?? 0), 0);
  return wholeRun && { mean: sum(1), growth: sum(2), ...(members.length === 1 && { peak: sum(0) }) };
}

export function bandsOf(heap: Heap, grouping = groupingOf(heap)): Band[] {
  let bands = known.get(grouping);
  if (bands) return bands;
  const members = grouping.bands.map((_, row) => (grouping.groupOf ? [] : [row]));
  grouping.groupOf?.forEach((group, row) => members[group].push(row));
  const scratch = new Float64Array(heap.times.length);
  bands = grouping.bands.map(([number, text, label, source, note], row) => ({
    row,
    name: number < 0 ? text : `(${number})${text}`,
    text,
    label: label || text,
    source,
    note: grouping.notes[note],
    holders: grouping.groupOf ? undefined : heap.holders?.[row],
    colour: grouping.groupOf ? undefined : heap.colours[row],
    wholeRun: wholeRunOf(heap, members[row]),
    ...courseOf(
      members[row].map((member) => heap.changes[member]),
      scratch,
    ),
  }));
  known.set(grouping, bands);
  return bands;
}

/** Calls `visit` for each stretch between `first` and `end` in which the band has one size, other than zero. */
export function eachStretch(
  { starts, sizes }: Band,
  first: number,
  end: number,
  visit: (from: number, to: number, size: number) => void,
): void {
  for (let i = 0; i < starts.length && starts[i] < end; i++) {
    const to = i + 1 < starts.length ? Math.min(starts[i + 1], end) : end;
    if (to > first && sizes[i] > 0 && starts[i] < to) visit(Math.max(starts[i], first), to, sizes[i]);
  }
}

/** The sum of some bands in each census from `first` up to `end`. */
export function seriesOf(bands: Band[], first: number, end: number): Float64Array {
  const series = new Float64Array(end - first + 1);
  for (const band of bands) {
    eachStretch(band, first, end, (from, to, size) => {
      series[from - first] += size;
      series[to - first] -= size;
    });
  }
  for (let i = 1; i < series.length; i++) series[i] += series[i - 1];
  return series.subarray(0, end - first);
}
