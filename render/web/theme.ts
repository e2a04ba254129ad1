// Light or dark: as the system has it, unless the view says otherwise.
import { get, set, watch } from "./state";

const system = matchMedia("(prefers-color-scheme: dark)");
export const isDark = (): boolean => (get("theme") ? get("theme") === "dark" : system.matches);

/** A colour of the style sheet, for drawing on a canvas. */
export const themed = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** A band's colour as it is shown: on a dark page, the darkest are lifted until they stand out from it. */
export function shade(colour: string): string {
  if (!isDark() || !/^#\w{6}$/.test(colour)) return colour;
  const channels = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
  const lightness = 0.3 * channels[0] + 0.59 * channels[1] + 0.11 * channels[2];
  const lift = Math.max(0, (112 - lightness) / (255 - lightness));
  return `rgb(${channels.map((channel) => Math.round(channel + (255 - channel) * lift)).join(" ")})`;
}

// This is heard before anything that draws, so that the theme has changed by then.
watch(["theme"], () => (document.documentElement.dataset.theme = isDark() ? "dark" : "light"));
system.addEventListener("change", () => set({ theme: get("theme") }));
