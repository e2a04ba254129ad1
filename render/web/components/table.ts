// A table that sorts and filters all of its rows, and shows only the first few until asked for more.
import type { Cell, Section, Table } from "../data";
import { box, element, note, richText, refill, searchBox, searchFor, type Child } from "../dom";
import { count } from "../format";
import { get, set, watch } from "../state";

export interface Column<Row> {
  label: string;
  kind: string;
  order?: (row: Row) => number | string;
  show: (row: Row) => Child;
}

export interface TableSpec<Row> {
  columns: Column<Row>[];
  rows: Row[];
  rest?: Child[];
}

const firstRows = 15;

/** The view's key `key` holds the label of the column to sort by, after a minus if it is reversed. */
export function showTable<Row>(parent: HTMLElement, key: string, spec: TableSpec<Row>, most = firstRows): void {
  const { columns, rest } = spec;
  const sorting = columns.find((column) => [column.label, `-${column.label}`].includes(get(key)));
  const reversed = get(key).startsWith("-");
  const rows = [...spec.rows];
  // Numbers start with the largest, and text with A.
  const falling = (sorting?.kind === "number") !== reversed;
  if (sorting?.order) {
    const { order } = sorting;
    rows.sort((a, b) => (order(a) === order(b) ? 0 : order(a) < order(b) === falling ? 1 : -1));
  }

  const heading = (column: Column<Row>, i: number) => {
    const sort = () => set({ [key]: column === sorting && !reversed ? `-${column.label}` : column.label });
    const ariaSort = column === sorting ? (falling ? "descending" : "ascending") : null;
    return element(
      "th",
      { className: column.kind, scope: "col", ariaSort },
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
          { className: columns[i].kind, title: columns[i].kind === "name" && typeof cell === "string" ? cell : "" },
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

const textOf = (cell: Cell): string => (typeof cell === "string" ? cell : cell[0]);

/** A table that was made for the command line too. With `onPick`, its first column is buttons. */
export function showDocumentTable(
  parent: HTMLElement,
  key: string,
  table: Table,
  searchKey: string,
  onPick?: (row: number) => void,
): void {
  const matches = searchFor(searchKey);
  const rows = table.rows
    .map((cells, index) => ({ cells, index }))
    .filter(({ cells }) => matches(...cells.filter((cell) => typeof cell === "string")));
  showTable<(typeof rows)[number]>(parent, key, {
    rows,
    rest: table.rest?.map(textOf),
    columns: table.columns.map(({ label, kind }, i) => ({
      label,
      kind,
      order: ({ cells }) =>
        typeof cells[i] !== "string" ? cells[i][1] : kind === "number" ? -Infinity : cells[i].toLowerCase(),
      show: ({ cells, index }) =>
        onPick && i === 0
          ? element(
              "button",
              { id: `${key}-row-${index}`, className: "link", title: textOf(cells[i]), onclick: () => onPick(index) },
              textOf(cells[i]),
            )
          : textOf(cells[i]),
    })),
  });
}

export function tablesOf(key: string, { tables, remarks }: Section): HTMLElement[] {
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
