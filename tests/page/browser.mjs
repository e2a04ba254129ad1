// Starts the system's Chromium: the one that CHROMIUM names, or else the one on the PATH.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export function launch() {
  const { chromium } = createRequire(join(root, "render/web/package.json"))("playwright-core");
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? candidates.find((path) => existsSync(path)) });
}
