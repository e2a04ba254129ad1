// Cost centres: the flame graph or tree, the Pareto table, and the calls of one of them.
import { showFlame, showTree } from "../components/flame";
import { showDocumentTable, showTable, tablesOf, type Column } from "../components/table";
import type { Call, CostCentres, Report } from "../data";
import { box, choice, element, note, richText, refill, searchBox, section } from "../dom";
import { count, percent } from "../format";
import { get, set, watch } from "../state";

function stacks({ flames }: Report): HTMLElement {
  const holder = box("stacks");
  const costs = choice(
    "cost",
    "Cost",
    flames.map(({ key, label }) => [key, label]),
  );
  costs.addEventListener("click", () => set({ frame: "" }), true); // a frame's number means nothing in another graph
  watch(["cost", "frame", "find", "shape"], () =>
    (get("shape") ? showTree : showFlame)(holder, flames.find((flame) => flame.key === get("cost")) ?? flames[0]),
  );
  return box(
    "card",
    box(
      "controls",
      costs,
      choice("shape", "Shape", [
        ["flame", "Flame graph"],
        ["tree", "Tree"],
      ]),
      searchBox("find", "Search cost centres"),
    ),
    holder,
  );
}

const rankingIn = ({ rankings }: CostCentres) => rankings.find((ranking) => ranking.key === get("cost")) ?? rankings[0];

function pareto(costs: CostCentres, calls: HTMLElement): HTMLElement {
  const title = element("h3");
  const holder = box("table");
  watch(["cost", "find", "rank"], () => {
    const { table, centres } = rankingIn(costs);
    refill(title, ...richText(table.label));
    showDocumentTable(holder, "rank", table, "find", (row) => {
      set({ centre: String(centres[row]) });
      calls.scrollIntoView({ block: "nearest" });
    });
  });
  return element(
    "div",
    { className: "card", id: "pareto" },
    box("controls", title),
    holder,
    note("Click a cost centre for its callers and callees."),
  );
}

function callsCard(costs: CostCentres): HTMLElement {
  const card = element("div", { className: "card", id: "calls" });
  const name = ([centre]: Call) =>
    centre < 0
      ? "the others"
      : element(
          "button",
          { className: "link", onclick: () => set({ centre: String(centre) }) },
          costs.centres[centre][0],
        );
  const columns: Column<Call>[] = [{ label: "Cost centre", kind: "name", show: name }];
  const [ticks, bytes] = costs.totals;
  if (ticks > 0) columns.push({ label: "Time", kind: "number", show: (call) => percent((100 * call[1]) / ticks) });
  if (bytes > 0)
    columns.push(
      { label: "Allocation", kind: "number", show: (call) => percent((100 * call[2]) / bytes) },
      { label: "Entries", kind: "number", show: (call) => count(call[3]) },
    );

  const side = (title: string, rows: Call[] | undefined) => {
    const holder = box("table", note(rows ? "None." : "Left out to keep the page small."));
    if (rows?.length) showTable(holder, "calls", { columns, rows });
    return box("", element("h4", {}, title), holder);
  };
  watch(["centre", "cost"], () => {
    const [label, place, callers, callees] = (get("centre") && costs.centres[Number(get("centre"))]) ||
      costs.centres[rankingIn(costs).centres[0] ?? 0] || ["", ""];
    refill(
      card,
      element("h3", {}, element("code", {}, label), " ", element("span", { className: "place" }, place)),
      box(
        "pair",
        side("Callers, with what it costs under each", callers),
        side("Callees, with all that they call", callees),
      ),
    );
  });
  return card;
}

export function costs(report: Report): HTMLElement {
  const { costCentres, time } = report;
  const calls = costCentres?.rankings.length ? callsCard(costCentres) : undefined;
  return section(
    "costs",
    "Cost centres",
    stacks(report),
    costCentres && calls && pareto(costCentres, calls),
    calls,
    ...(time ? tablesOf("time", time) : []),
  );
}
