// The view, kept in the URL's fragment so that it can be shared and survives a reload.

const listeners: { keys: string[]; update: () => void }[] = [];
let view = new URLSearchParams(location.hash.slice(1));

function notify(changed: (key: string) => boolean): void {
  for (const { keys, update } of listeners) if (keys.some(changed)) update();
}

export const get = (key: string): string => view.get(key) ?? "";
export const getAll = (key: string): string[] => view.getAll(key);

/** An empty value is the default, and is left out. Each change is a step that Back undoes, unless it amends the last. */
export function set(changes: Record<string, string | string[]>, amends = false): void {
  const before = String(view);
  for (const [key, values] of Object.entries(changes)) {
    view.delete(key);
    for (const value of [values].flat()) if (value !== "") view.append(key, value);
  }
  view.sort();
  if (String(view) !== before) history[amends ? "replaceState" : "pushState"](null, "", `#${view}`);
  notify((key) => key in changes);
}

export function toggle(key: string, value: string): void {
  const values = getAll(key);
  set({ [key]: values.includes(value) ? values.filter((other) => other !== value) : [...values, value] });
}

/** Calls `update` now, and whenever one of the keys changes. */
export function watch(keys: string[], update: () => void): void {
  listeners.push({ keys, update });
  update();
}

addEventListener("hashchange", () => {
  const before = view;
  view = new URLSearchParams(location.hash.slice(1));
  notify((key) => String(view.getAll(key)) !== String(before.getAll(key)));
});

export type Span = [from: number, to: number];

/** The stretch of time that is zoomed in on. */
export function zoom(key = "zoom"): Span | undefined {
  const [from, to] = getAll(key).map(Number);
  return Number.isFinite(from + to) && from < to ? [from, to] : undefined;
}

export function setZoom(span: Span | undefined, key = "zoom"): void {
  set({ [key]: span?.map((time) => String(Number(time.toPrecision(9)))) ?? [] });
}
