// What render/page puts into the page.

/** Words and names in turn, starting with words. */
export type RichText = string[];
/** Text, text with the number to sort it by, or a series to draw. */
export type Cell = string | [string, number] | { series: number[] };
export type ColumnKind = "name" | "source" | "code" | "text" | "number" | "picture";

export interface Table {
  label: RichText;
  columns: { label: string; kind: ColumnKind }[];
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

export interface Timeline {
  clock: "mutator" | "wall" | "sequence";
  clockLabel: string;
  times: number[];
}

export interface Layer {
  label: string;
  colour: string;
  values: number[];
}

/** Its layers run from the bottom. */
export interface Chart extends Timeline {
  label: string;
  layers: Layer[];
}

export type Note = [what: string, advice: string];
/** The number tells it from its namesakes. It and the note can be -1, and the label is empty if the text is short. */
export type BandName = [number: number, text: string, label: string, source: string, note: number];

export interface Grouping {
  by: string;
  label: string;
  bands: BandName[];
  notes: Note[];
  /** For each of the profile's own bands, which are the first grouping. */
  groupOf?: number[];
}

export interface Heap extends Timeline {
  /** More than there are times, if the page had no room for them all. */
  censuses: number;
  /** By the clock that means are weighted by, where that is another. */
  runningTimes?: number[];
  isByAllocation: boolean;
  totals: number[];
  /** For each band, in turn: how many censuses after its last change the next one comes, and by how many bytes. */
  changes: number[][];
  groupings: Grouping[];
  /** Bands that are in the totals only. */
  unlisted: number;
  filteredOut: number;
  /** Only where censuses are missing, since these then cannot be worked out. */
  wholeRun?: [peak: number, mean: number, growth: number][];
  wholeMean?: number;
  palette: string[];
  colours: Record<number, string>;
  holders?: Record<number, RichText[]>;
}

export interface Curve extends Layer {
  thinned: boolean;
  times: number[];
}

export type Centre = [name: string, module: string, source: string, colour: string, entries: number, isListed: boolean];

/** One of a tree's costs. Each list runs beside the tree's stacks, cost centres or calls. */
export interface Cost {
  key: string;
  label: string;
  headline: string;
  unit: "seconds" | "bytes";
  scale: number;
  total: number;
  ofStacks: number[];
  own: number[];
  inherited: number[];
  forCallee: number[];
  forCaller: number[];
}

export interface Tree {
  centres: Centre[];
  unlisted: number;
  hasEntries: boolean;
  hasStacks: boolean;
  /** Each stack's innermost cost centre, in pre-order, or -1 for what the page had no room for. */
  stackCentres: number[];
  /** How much deeper each stack is than the one before. */
  depthSteps: number[];
  calls: [caller: number, callee: number, entries: number][];
  costs: Cost[];
}

export interface HeapPart {
  words: RichText;
  source: string;
}

export interface Amounts {
  retained: number;
  growth: number;
}

export interface Holder extends Amounts {
  advice: string;
  path: HeapPart[];
  contents: (HeapPart & Amounts & { count: number })[];
}

export interface Holders {
  headline: RichText;
  byGrowth: boolean;
  others: number;
  holders: Holder[];
}

export interface Excerpt {
  first: number;
  line: number;
  lines: string[];
}

export type Marker = [time: number, text: string];

export interface Finding {
  headline: RichText;
  details: RichText[];
  /** Its whole name, or nothing. */
  band: string;
}

export interface Verdict {
  key: "pass" | "inconclusive" | "fail";
  tone: string;
  text: RichText;
  findings: Finding[];
}

export interface Report {
  title: string;
  about: string[];
  complete: boolean;
  warnings: string[];
  verdict: Verdict;
  markers: { count: number; shown: Marker[] };
  trees: Tree[];
  heap?: Heap;
  heapFacts?: Section;
  time?: Section;
  holders?: Holders[];
  runtime?: Section;
  readings?: { account?: Chart; threads: Curve[]; memory?: Curve[]; pauses?: Curve; allocation?: Curve };
  ticky?: Section;
  changes?: Section;
  pair?: [Chart, Chart];
  /** The excerpts go by file and line. */
  sources?: { table: Table; excerpts: Record<string, Excerpt | undefined> };
}

/** The page of a whole suite, which has a report for each scenario. */
export interface Suite {
  verdict: Verdict;
  figures: Section;
  names: string[];
  reports: Report[];
}

export async function loadData(): Promise<Report | Suite> {
  const text = atob(document.getElementById("data")?.textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
