// Builds elements. Strings always become text nodes, so a profile's names can never become markup.
import type { RichText } from "./data";
import { get, set, watch } from "./state";

export type Child = Node | string | false | undefined;
const present = (children: Child[]) => children.filter((child) => child !== false && child !== undefined);

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & { style?: string } = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...present(children));
  return node;
}

export const box = (className: string, ...children: Child[]): HTMLDivElement =>
  element("div", { className }, ...children);
export const note = (...children: Child[]): HTMLElement => element("p", { className: "note" }, ...children);
export const swatch = (colour: string): HTMLElement =>
  element("span", { className: "swatch", style: `background:${colour}` });
export const richText = (pieces: RichText): Child[] =>
  pieces.map((piece, i) => (i % 2 ? element("code", {}, piece) : piece));
export const section = (id: string, title: string, ...children: Child[]): HTMLElement =>
  element("section", { id }, element("h2", {}, title), ...children);

/** Replaces the content, and keeps the keyboard's focus on the control with the same id. */
export function refill(parent: HTMLElement, ...children: Child[]): void {
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : undefined;
  parent.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** A row of buttons for one key of the view. The first choice is the default. */
export function choice(key: string, label: string, choices: [value: string, label: string][]): HTMLElement {
  const buttons = choices.map(([value, text], i) =>
    element("button", { onclick: () => set({ [key]: i ? value : "" }) }, text),
  );
  watch([key], () => {
    const chosen = Math.max(
      0,
      choices.findIndex(([value]) => value === get(key)),
    );
    buttons.forEach((button, i) => (button.ariaPressed = String(i === chosen)));
  });
  return element("div", { className: "choice", role: "group", ariaLabel: label }, ...buttons);
}

/** Checked when the key is set, or with `inverted` when it is not. */
export function checkbox(key: string, label: string, inverted = false): HTMLElement {
  const input = element("input", {
    type: "checkbox",
    onchange: () => set({ [key]: input.checked === inverted ? "" : "1" }),
  });
  watch([key], () => (input.checked = (get(key) === "") === inverted));
  return element("label", {}, input, label);
}

export function searchBox(key: string, label: string): HTMLElement {
  const input = element("input", {
    type: "search",
    placeholder: label,
    ariaLabel: label,
    oninput: () => set({ [key]: input.value }),
  });
  watch([key], () => {
    if (input.value !== get(key)) input.value = get(key);
  });
  return input;
}

/** Whether any of the texts holds what the search box with this key does, in either case. */
export function searchFor(key: string): (...texts: string[]) => boolean {
  const wanted = get(key).toLowerCase();
  return (...texts) => wanted === "" || texts.some((text) => text.toLowerCase().includes(wanted));
}
