// Cost centres: their stacks as a flame graph or a tree, the calls of one, and the table of all.
import { bottomUp, topDown } from "../components/call_tree";
import { showFlame } from "../components/flame";
import { Outline } from "../components/outline";
import { showTable, tablesOf, type Column } from "../components/table";
import type { Report } from "../data";
import { box, choice, element, note, refill, searchBox, section } from "../dom";
import { bytes, count, countOf } from "../format";
import { stacksOf, type Stacks } from "../model/stacks";
import { get, watch } from "../state";
import { callsCard, centreColumns } from "./calls";

const help: Record<string, string> = {
  "": "Click a frame to zoom in and see its callers, and one above it to zoom out.",
  tree: "Each line is called by the one that it is indented under. Click a name for its callers.",
  up: "The outermost lines are where the cost is spent, and under each are its callers.",
};

function searchWords(stacks: Stacks): string {
  const { matches, tree, cost } = stacks;
  if (!matches) return "";
  const matched = matches.isMatch.flatMap((isMatch, centre) => (isMatch ? [centre] : []));
  if (matched.length === 0) return "No cost centre matches.";
  // Where stacks are missing, only one cost centre's figure is still known exactly.
  const isCut = tree.stackCentres.includes(-1);
  const known = matched.reduce((most, centre) => Math.max(most, cost.inherited[centre]), matches.found[0]);
  const share = stacks.share(isCut ? known : matches.found[0]);
  const subject = `${countOf(matched.length, "cost centre matches", "cost centres match")}.`;
  return `${subject} Stacks with a match hold ${isCut && matched.length > 1 ? "at least " : ""}${share}.`;
}

function stacksCard(report: Report): HTMLElement {
  const [holder, found, footnote] = [box("stacks"), element("p", { className: "found", role: "status" }), note()];
  const outline = new Outline();
  watch(["cost", "find", "shape"], () => outline.reset());
  watch(["cost", "frame", "centre", "find", "shape"], () => {
    const stacks = stacksOf(report);
    found.textContent = searchWords(stacks);
    footnote.textContent = help[get("shape")] ?? "";
    if (!["tree", "up"].includes(get("shape"))) return showFlame(holder, stacks);
    if (outline.root.parentNode !== holder) refill(holder, outline.root);
    if (get("shape") === "tree") outline.show(["Total", "Own"], topDown(stacks));
    else outline.show(["Share"], bottomUp(stacks));
  });
  const costs = report.trees.flatMap((tree) => tree.costs.map(({ key, label }): [string, string] => [key, label]));
  const shapes = choice("shape", "Shape", [
    ["flame", "Flame graph"],
    ["tree", "Tree"],
    ["up", "Bottom-up"],
  ]);
  // The heap has a tree of its own, in which the numbers of frames and cost centres mean something else.
  const cleared = (from: string, to: string) => (from === "heap" || to === "heap" ? ["frame", "centre"] : []);
  return box(
    "card",
    box("controls", choice("cost", "Cost", costs, cleared), shapes, searchBox("find", "Search cost centres", "frame")),
    found,
    holder,
    footnote,
  );
}

function showCentres(holder: HTMLElement, stacks: Stacks): void {
  const { tree, cost, matches } = stacks;
  const { own, inherited } = cost;
  const entries = (centre: number) => tree.centres[centre][4];
  const ranked = tree.centres.flatMap((centre, row) => (centre[5] ? [row] : []));
  ranked.sort((a, b) => own[b] - own[a] || tree.costs.reduce((order, each) => order || each.own[b] - each.own[a], 0));
  const running: number[] = [];
  ranked.reduce((sum, centre) => (running[centre] = Math.min(cost.total, sum + own[centre])), 0);
  const figure = (
    label: string,
    order: (centre: number) => number,
    format: (amount: number) => string,
    isMinor = false,
  ): Column<number> => ({
    label,
    kind: "number",
    isMinor,
    order,
    show: (centre) => (order(centre) < 0 ? "" : format(order(centre))),
  });
  showTable(holder, "rank", {
    rows: ranked.filter((centre) => !matches || matches.isMatch[centre]),
    columns: centreColumns<number>(stacks, "centre", (centre) => centre, [
      figure("Own", (centre) => own[centre], stacks.share),
      figure("Cumulative", (centre) => running[centre], stacks.share, true),
      tree.hasStacks && figure("Inherited", (centre) => inherited[centre], stacks.share),
      figure({ time: "Time", alloc: "Allocated" }[cost.key] ?? "Size", (centre) => own[centre], stacks.amount),
      tree.hasEntries && figure("Entries", entries, count),
      tree.hasEntries &&
        cost.unit === "bytes" &&
        figure("Per entry", (centre) => (entries(centre) > 0 ? own[centre] / entries(centre) : -1), bytes),
    ]),
  });
}

function centresCard(report: Report): HTMLElement {
  const [title, holder, footnote] = [element("h3"), box("table"), note()];
  watch(["cost", "find", "rank"], () => {
    const stacks = stacksOf(report);
    const { unlisted } = stacks.tree;
    title.textContent = stacks.cost.headline;
    footnote.textContent = `Click a cost centre for its callers and callees.${unlisted > 0 ? ` The page leaves out the ${count(unlisted)} smallest.` : ""}`;
    showCentres(holder, stacks);
  });
  return element(
    "div",
    { className: "card", id: "pareto" },
    box("controls", title, searchBox("find", "Filter cost centres", "frame")),
    holder,
    footnote,
  );
}

export const costs = (report: Report): HTMLElement =>
  section(
    "costs",
    "Cost centres",
    stacksCard(report),
    callsCard(report),
    centresCard(report),
    ...(report.time ? tablesOf("time", report.time) : []),
  );
