// What render/page puts into the page. Every figure is computed there.

/** Words and names in turn, starting with words. */
export type RichText = string[];
/** Whole numbers, where -n stands for n more of the one before. */
export type Runs = number[];
/** Text, or text with the number to sort it by. */
export type Cell = string | [string, number];

export interface Table {
  label: RichText;
  columns: { label: string; kind: "name" | "text" | "number" }[];
  rows: Cell[][];
  rest?: Cell[];
}

export interface Fact {
  key: string;
  label: string;
  value: string;
  remark: string;
}

export interface Section {
  facts: Fact[];
  remarks: RichText[];
  tables: Table[];
}

export interface Layer {
  label: string;
  colour: string;
  isRest: boolean;
  sizes: Runs;
  row?: number;
}

/** Bands over time, from the bottom. Each time is a census, or stands for several of them if there are `weights`. */
export interface Stack {
  label: string;
  clock: "mutator" | "wall" | "sequence";
  clockLabel: string;
  times: number[];
  /** By the clock that means are weighted by, where that is another. */
  runningTimes?: number[];
  totals: Runs;
  weights?: number[];
  layers: Layer[];
}

/** `highs` and `means` are of buckets of `step` times each. A bucket of one census has no separate mean. */
export type BandRow = [
  /** That tells it from its namesakes, or -1. */
  number: number,
  text: string,
  source: string,
  note: number,
  peak: number,
  mean: number,
  growth: number,
  step: number,
  highs: Runs,
  means?: Runs,
];

export type Note = [what: string, advice: string];

export interface Grouping extends Stack {
  by: string;
  censuses: number;
  bands: BandRow[];
  notes: Note[];
  unlisted: number;
  unlistedMean: number;
}

export interface Curve {
  label: string;
  colour: string;
  thinned: boolean;
  times: number[];
  values: number[];
}

export interface Flame {
  key: string;
  label: string;
  unit: "seconds" | "bytes";
  scale: number;
  pruned: boolean;
  names: [name: string, place: string, colour: string][];
  /** In pre-order. */
  frames: [name: number, depth: number, total: number, own: number][];
}

/** The cost centre is -1 for the sum of the smaller ones. */
export type Call = [centre: number, ticks: number, bytes: number, entries: number];

export interface CostCentres {
  totals: [ticks: number, bytes: number];
  rankings: { key: string; table: Table; centres: number[] }[];
  centres: [name: string, place: string, callers?: Call[], callees?: Call[]][];
}

export type Marker = [time: number, text: string];

export interface Report {
  title: string;
  about: string[];
  complete: boolean;
  warnings: string[];
  /** Each finding is its headline and then its details. */
  verdict: { key: "pass" | "inconclusive" | "fail"; tone: string; text: RichText; findings: RichText[][] };
  markers: { count: number; shown: Marker[] };
  flames: Flame[];
  heap?: Grouping[];
  heapFacts?: Section;
  time?: Section;
  costCentres?: CostCentres;
  runtime?: Section;
  readings?: { memory: Curve[]; pauses?: Curve; allocation?: Curve };
  ticky?: Section;
  changes?: Section;
  pair?: [Stack, Stack];
}

export function expand(runs: Runs): number[] {
  const values: number[] = [];
  for (const run of runs) {
    if (run >= 0) values.push(run);
    for (let more = -run; more > 0; more--) values.push(values[values.length - 1]);
  }
  return values;
}

/** The page of a whole suite, which has a report for each scenario. */
export interface Suite {
  verdict: Report["verdict"];
  figures: Section;
  names: string[];
  reports: Report[];
}
