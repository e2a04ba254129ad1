// A table that sorts and filters all of its rows, and shows only the first few until asked for more.
import type { Cell, ColumnKind, Section, Table } from "../data";
import { box, element, note, richText, refill, searchBox, searchFor, type Child } from "../dom";
import { count } from "../format";
import { get, set, watch } from "../state";
import { sparkline } from "./sparkline";

export interface Column<Row> {
  label: string;
  kind: ColumnKind;
  /** Left out in a narrow window. */
  isMinor?: boolean;
  order?: (row: Row) => number | string;
  show: (row: Row) => Child;
}

export interface TableSpec<Row> {
  columns: (Column<Row> | false)[];
  rows: Row[];
  rest?: Child[];
}

const firstRows = 15;

/** The view's key `key` holds the label of the column to sort by, after a minus if it is reversed. */
export function showTable<Row>(parent: HTMLElement, key: string, spec: TableSpec<Row>, most = firstRows): void {
  const { rest } = spec;
  if (spec.rows.length <= most + 2) most += 2; // a button would take as much room
  const columns = spec.columns.filter((column) => column !== false);
  const classOf = ({ kind, isMinor }: Column<Row>) => (isMinor ? `${kind} minor` : kind);
  const sorting = columns.find((column) => [column.label, `-${column.label}`].includes(get(key)));
  const reversed = get(key).startsWith("-");
  let { rows } = spec;
  // Numbers start with the largest, and text with A.
  const falling = (sorting?.kind === "number") !== reversed;
  if (sorting?.order) {
    const keys = rows.map(sorting.order);
    const before = (a: number, b: number) => Number(keys[a] > keys[b]) - Number(keys[a] < keys[b]);
    rows = keys
      .map((_, i) => i)
      .sort(falling ? (a, b) => before(b, a) : before)
      .map((i) => spec.rows[i]);
  }

  const heading = (column: Column<Row>, i: number) => {
    const sort = () => set({ [key]: column === sorting && !reversed ? `-${column.label}` : column.label });
    const ariaSort = column === sorting ? (falling ? "descending" : "ascending") : null;
    return element(
      "th",
      { className: classOf(column), scope: "col", ariaSort },
      column.order ? element("button", { id: `${key}-${i}`, onclick: sort }, column.label) : column.label,
    );
  };
  const line = (cells: Child[], className = "") =>
    element(
      "tr",
      { className },
      ...cells.map((cell, i) =>
        element(
          "td",
          {
            className: classOf(columns[i]),
            title: columns[i].kind !== "number" && typeof cell === "string" ? cell : "",
          },
          typeof cell === "string" ? element("bdi", {}, cell) : cell,
        ),
      ),
    );
  const body = rows.slice(0, most).map((row) => line(columns.map((column) => column.show(row))));
  const more = element(
    "button",
    { id: `${key}-more`, className: "more", onclick: () => showTable(parent, key, spec, most + 100) },
    `Show more (${count(rows.length - most)} left)`,
  );
  refill(
    parent,
    box(
      "scroll",
      element(
        "table",
        {},
        element("thead", {}, element("tr", {}, ...columns.map(heading))),
        element("tbody", {}, ...body, rest && rows.length <= most && line(rest, "rest")),
      ),
    ),
    rows.length === 0 && note("Nothing matches."),
    rows.length > most && more,
  );
}

function show(cell: Cell): Child {
  if (typeof cell === "string") return cell;
  return "series" in cell ? sparkline(cell.series.map((value, i, all) => [i / (all.length - 1), value])) : cell[0];
}

/** A table that was made for the command line too. */
function showDocumentTable(parent: HTMLElement, key: string, table: Table, searchKey: string): void {
  const matches = searchFor(searchKey);
  const order = (cell: Cell, kind: ColumnKind) => {
    if (Array.isArray(cell)) return cell[1];
    return kind === "number" ? -Infinity : String(cell).toLowerCase();
  };
  showTable<Cell[]>(parent, key, {
    rows: table.rows.filter((cells) => matches(...cells.filter((cell) => typeof cell === "string"))),
    rest: table.rest?.map(show),
    columns: table.columns.map(({ label, kind }, i) => ({
      label,
      kind,
      isMinor: kind === "picture" || (kind === "source" && i === 1),
      order: kind === "picture" ? undefined : (cells) => order(cells[i], kind),
      show: (cells) => show(cells[i]),
    })),
  });
}

export function tablesOf(key: string, { tables, remarks }: Omit<Section, "facts">): HTMLElement[] {
  const cards = tables.map((table, i) => {
    const [sortKey, searchKey] = [`${key}${i}`, `${key}${i}-find`];
    const holder = box("table");
    watch([sortKey, searchKey], () => showDocumentTable(holder, sortKey, table, searchKey));
    return box(
      "card",
      box(
        "controls",
        element("h3", {}, ...richText(table.label)),
        table.rows.length > firstRows && searchBox(searchKey, "Search"),
      ),
      holder,
    );
  });
  return [...cards, ...remarks.map((remark) => note(...richText(remark)))];
}
