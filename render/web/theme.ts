// Light or dark: as the system has it, unless the view says otherwise.
import { element } from "./dom";
import { get, set, watch } from "./state";

const system = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (get("theme") ? get("theme") === "dark" : system.matches);

/** A colour of the style sheet, for drawing on a canvas. */
export const themed = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Made before anything that draws, so that the theme has changed by the time they hear of it. */
export function themeButton(): HTMLElement {
  const button = element("button", { onclick: () => set({ theme: isDark() ? "light" : "dark" }) });
  watch(["theme"], () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    button.textContent = isDark() ? "Light theme" : "Dark theme";
  });
  system.addEventListener("change", () => set({ theme: get("theme") }));
  return button;
}
