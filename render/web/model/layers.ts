// Chooses what the heap chart draws within the zoom, as analysis/heap/layers.cpp does for a whole run.
import type { Heap, Layer } from "../data";
import { searchFor } from "../dom";
import { countOf } from "../format";
import { get } from "../state";
import { groupingOf, seriesOf, type Band } from "./bands";
import { stretchOf, type Row, type Stretch } from "./stretch";

export const restName = "(the rest)";
const restColour = "#c8c8c8";
const mostLayers = 15;
const mostPoints = 1500;

export interface HeapLayer extends Layer {
  /** What the view knows it by. */
  name: string;
  id: string;
  /** Within the zoom. */
  peak: number;
  mean: number;
  isRough: boolean;
}

export interface Drawing {
  times: number[];
  totals: number[];
  /** From the bottom. */
  layers: HeapLayer[];
}

export function matchingRows({ rows }: Stretch): Row[] {
  const matches = searchFor("q");
  return rows.filter(({ band }) => matches(band.name, band.label, band.source));
}

/** The rows that matter most, by area or by a brief peak, with the steadiest lowest. */
function chosenAmong(rows: Row[], { mean, peak }: Stretch): Row[] {
  const importance = (row: Row) => row.mean / Math.max(mean, 1) + row.peak / Math.max(peak, 1);
  const chosen = [...rows].sort((a, b) => importance(b) - importance(a)).slice(0, mostLayers);
  const visible = chosen.filter((row) => row.peak >= chosen[0].peak / 200);
  return (rows.length - visible.length > 1 ? visible : chosen).sort((a, b) => a.deviation - b.deviation);
}

/** A band of the whole run's chart has its colour at every zoom. Others take the colours that are left. */
export function coloursOf(heap: Heap, rows: Row[]): Map<Band, string> {
  const whole = stretchOf(heap, [-Infinity, Infinity]);
  if (groupingOf(heap).groupOf)
    chosenAmong(whole.rows, whole).forEach(({ band }, i) => (band.colour = heap.palette[i]));
  const without = (colours: string[], taken: Row[]) => {
    const used = new Set(taken.map(({ band }) => band.colour));
    return colours.filter((colour) => !used.has(colour));
  };
  const spare = [...new Set([...without(heap.palette, whole.rows), ...without(heap.palette, rows)])];
  return new Map(rows.map(({ band }) => [band, band.colour ?? spare.shift() ?? restColour]));
}

/** The bands of the chart, before any is isolated or hidden. */
export const chartedRows = (stretch: Stretch): Row[] => chosenAmong(matchingRows(stretch), stretch);

/** The highest point of each short stretch, and each series' own, so that no peak is lost. */
function pointsToDraw(all: Float64Array[], length: number): number[] {
  if (length <= mostPoints) return Array.from({ length }, (_, i) => i);
  const highest = (series: Float64Array, from: number, to: number) => {
    let best = from;
    for (let i = from; i < to; i++) if (series[i] > series[best]) best = i;
    return best;
  };
  const sum = new Float64Array(length);
  for (const series of all) for (let i = 0; i < length; i++) sum[i] += series[i];
  const points = new Set([0, length - 1, ...all.map((series) => highest(series, 0, length))]);
  const step = Math.ceil(length / mostPoints);
  for (let from = 0; from < length; from += step) points.add(highest(sum, from, Math.min(from + step, length)));
  return [...points].sort((a, b) => a - b);
}

type Part = Omit<HeapLayer, "values"> & { series: Float64Array };

/** The other matches of a search, or else all that the chosen bands leave of the heap. */
function restOf(heap: Heap, stretch: Stretch, chosen: Row[], from: number, to: number): Part | undefined {
  const others = matchingRows(stretch).filter((row) => !chosen.includes(row));
  const bandsIn = (rows: Row[]) =>
    seriesOf(
      rows.map(({ band }) => band),
      from,
      to,
    );
  const meanOf = (rows: Row[]) => rows.reduce((sum, row) => sum + row.mean, 0);
  const series = get("q") ? bandsIn(others) : bandsIn(chosen).map((size, i) => heap.totals[from + i] - size);
  const peak = series.subarray(stretch.first - from, stretch.end - from).reduce((top, size) => Math.max(top, size), 0);
  if (peak === 0) return undefined;
  // Which of the bands that the page lacks are in this stretch is not known.
  const unnamed = heap.unlisted + heap.filteredOut > 0 ? "all other bands" : countOf(others.length, "other band");
  return {
    name: restName,
    id: "rest",
    label: get("q") ? countOf(others.length, "other match", "other matches") : unnamed,
    colour: restColour,
    peak,
    mean: get("q") ? meanOf(others) : stretch.mean - meanOf(chosen),
    isRough: heap.wholeRun !== undefined,
    series,
  };
}

export function drawingOf(heap: Heap, stretch: Stretch): Drawing {
  // The census on each side is drawn too, so that the lines run to the edges.
  const [from, to] = [Math.max(0, stretch.first - 1), Math.min(heap.times.length, stretch.end + 1)];
  const charted = chartedRows(stretch);
  const isolated = stretch.rows.filter(({ band }) => band.name === get("only"));
  const colours = coloursOf(heap, [...new Set([...charted, ...isolated])]);
  const parts = (get("only") ? isolated : charted).map(({ band, peak, mean, rough }): Part => ({
    name: band.name,
    id: String(band.row),
    label: band.label,
    colour: colours.get(band) ?? restColour,
    peak,
    mean,
    isRough: rough.includes("peak"),
    series: seriesOf([band], from, to),
  }));
  const rest = ["", restName].includes(get("only")) && restOf(heap, stretch, charted, from, to);
  if (rest) parts.push(rest);

  const points = pointsToDraw(
    parts.map(({ series }) => series),
    to - from,
  );
  return {
    times: points.map((i) => heap.times[from + i]),
    totals: points.map((i) => heap.totals[from + i]),
    layers: parts.map(({ series, ...layer }) => ({ ...layer, values: points.map((i) => series[i]) })),
  };
}
