// The callers and callees of the chosen cost centre.
import { showTable, type Column } from "../components/table";
import type { Report } from "../data";
import { box, element, excerptOf, link, note, refill, reveal } from "../dom";
import { count, percent } from "../format";
import { stacksOf, type Stacks } from "../model/stacks";
import { set, watch } from "../state";

/** The columns that every table of cost centres has first and last. */
export function centreColumns<Row>(
  stacks: Stacks,
  id: string,
  centreOf: (row: Row) => number,
  between: (Column<Row> | false)[],
) {
  const text = (part: 0 | 1 | 2) => (row: Row) => stacks.centre(centreOf(row))[part];
  const pick = (row: Row) => () => {
    set({ centre: String(centreOf(row)), frame: "" });
    reveal("calls");
  };
  const place = (label: string, part: 1 | 2): Column<Row> | false =>
    stacks.tree.centres.some((centre) => centre[part]) && {
      label,
      kind: "source",
      order: text(part),
      show: text(part),
    };
  const name: Column<Row> = {
    label: "Cost centre",
    kind: "name",
    order: (row) => text(0)(row).toLowerCase(),
    show: (row) => link(`${id}-${centreOf(row)}`, pick(row), text(0)(row)),
  };
  return [name, ...between, place("Module", 1), place("Source", 2)];
}

function side(stacks: Stacks, centre: number, which: "callers" | "callees"): HTMLElement {
  const { tree, cost } = stacks;
  const isUp = which === "callers";
  const amounts = isUp ? "forCallee" : "forCaller";
  const other = (call: number) => tree.calls[call][isUp ? 0 : 1];
  const rows = tree.calls
    .flatMap(([caller, callee], call) =>
      (isUp ? callee : caller) === centre && (isUp || callee !== centre) ? [call] : [],
    )
    .filter((call) => tree.calls[call][2] > 0 || tree.costs.some((each) => each[amounts][call] > 0))
    .sort((a, b) => cost[amounts][b] - cost[amounts][a]);
  const columns = centreColumns<number>(stacks, which, other, [
    ...[cost, ...tree.costs.filter((each) => each !== cost)].map((each): Column<number> => ({
      label: each.label,
      kind: "number",
      order: (call) => each[amounts][call],
      show: (call) => percent((100 * each[amounts][call]) / each.total),
    })),
    tree.hasEntries && {
      label: "Entries",
      kind: "number",
      order: (call) => tree.calls[call][2],
      show: (call) => count(tree.calls[call][2]),
    },
  ]);
  const holder = element("div", { className: "table", id: which }, note("None."));
  if (rows.length > 0) showTable(holder, which, { columns, rows }, 6);
  const whole = cost.inherited[centre] - (isUp ? 0 : cost.own[centre]);
  const missing = rows.reduce((rest, call) => rest - cost[amounts][call], whole);
  return box(
    "",
    element("h4", {}, isUp ? "Callers, with what it costs under each" : "Callees, with all that they call"),
    holder,
    rows.length > 0 &&
      missing > 0.0005 * cost.total &&
      note(`Calls that the page has no room for make up another ${stacks.share(missing)}.`),
  );
}

export function callsCard(report: Report): HTMLElement {
  const card = element("div", { className: "card", id: "calls" });
  watch(["centre", "cost", "callers", "callees"], () => {
    const stacks = stacksOf(report);
    const { chosenCentre: centre, cost, tree } = stacks;
    const [name, module, source] = stacks.centre(centre);
    const figures = `${cost.label}: ${stacks.share(cost.own[centre])} its own, ${stacks.share(cost.inherited[centre])} with what it calls`;
    card.hidden = !tree.hasStacks;
    refill(
      card,
      element(
        "h3",
        {},
        element("code", {}, name),
        " ",
        element("span", { className: "place" }, [source, module, figures].filter(Boolean).join("  ·  ")),
      ),
      excerptOf(report.sources?.excerpts[source]),
      side(stacks, centre, "callers"),
      side(stacks, centre, "callees"),
    );
  });
  return card;
}
