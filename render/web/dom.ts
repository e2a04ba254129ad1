// Builds elements. Strings always become text nodes, so a profile's names can never become markup.
import type { Excerpt, RichText } from "./data";
import { get, set, watch } from "./state";
import { shade } from "./theme";

export type Child = Node | string | false | undefined;
const present = (children: Child[]) => children.filter((child) => child !== false && child !== undefined);

const emptied = (keys: string[]) => Object.fromEntries(keys.map((key) => [key, ""]));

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
  element("span", { className: "swatch", style: `background:${shade(colour)}` });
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

/** A row of buttons for one key of the view. The first is the default. `cleared` gives the keys that a change voids. */
export function choice(
  key: string,
  label: string,
  choices: [value: string, label: string][],
  cleared?: (from: string, to: string) => string[],
): HTMLElement {
  const choose = (value: string) => set({ [key]: value, ...emptied(cleared?.(get(key), value) ?? []) });
  const buttons = choices.map(([value, text], i) => element("button", { onclick: () => choose(i ? value : "") }, text));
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

/** `cleared` are the keys that a search takes the place of. */
export function searchBox(key: string, label: string, ...cleared: string[]): HTMLElement {
  let typed = "";
  const input = element("input", { type: "search", placeholder: label, ariaLabel: label });
  // A word is one step for Back, however many keys it took.
  input.oninput = () => {
    const amends = typed !== "" && typed === get(key);
    set({ [key]: (typed = input.value), ...emptied(cleared) }, amends);
  };
  input.onblur = () => (typed = "");
  watch([key], () => {
    if (input.value !== get(key)) input.value = get(key);
  });
  return input;
}

/** Whether any of the texts holds what the search box with this key does, in either case. `*` and `…` are any text. */
export function searchFor(key: string): (...texts: string[]) => boolean {
  const parts = get(key)
    .toLowerCase()
    .split(/[*…]/)
    .map((part) => part.trim());
  const holdsAll = (text: string) => {
    let from = 0;
    return parts.every((part) => (from = text.indexOf(part, from)) >= 0 && (from += part.length) >= 0);
  };
  return (...texts) => get(key) === "" || texts.some((text) => holdsAll(text.toLowerCase()));
}

/** Scrolls to what a click has changed, unless its top is in the upper part of the window already. */
export function reveal(id: string): void {
  const target = document.getElementById(id);
  const top = target?.getBoundingClientRect().top ?? 0;
  if (top < 0 || top > 0.55 * innerHeight) target?.scrollIntoView();
}

export const link = (id: string, onclick: () => void, ...children: Child[]): HTMLButtonElement =>
  element("button", { id, className: "link", onclick }, ...children);

/** The lines around a place, if the page was asked to quote source. */
export function excerptOf(excerpt: Excerpt | undefined): HTMLElement | undefined {
  const line = (text: string, number: number) =>
    box(number === excerpt?.line ? "current" : "", element("span", {}, String(number)), text);
  return excerpt && box("excerpt", ...excerpt.lines.map((text, i) => line(text, excerpt.first + i)));
}
