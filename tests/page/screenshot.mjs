// Usage: node tests/page/screenshot.mjs PAGE.html PICTURE.png
import { pathToFileURL } from "node:url";

import { launch } from "./browser.mjs";

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1200, height: 660 } });
await page.goto(pathToFileURL(process.argv[2]).href);
await page.locator("canvas").first().waitFor();
await page.screenshot({ path: process.argv[3] });
await browser.close();
