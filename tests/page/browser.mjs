// Starts the system's browsers: those that CHROMIUM and FIREFOX name, or else those on the PATH.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const playwright = createRequire(join(root, "render/web/package.json"))("playwright-core");

const onPath = (...names) =>
  process.env.PATH.split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export const launch = () =>
  playwright.chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
  });

/** This channel drives an unpatched Firefox, through WebDriver BiDi. */
export const launchFirefox = () =>
  playwright.firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
  });
