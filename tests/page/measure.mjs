// Usage: node tests/page/measure.mjs PAGE.html...
// Prints each page's size, and how long it takes to show its chart, to zoom and to sort.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";

import { launch } from "./browser.mjs";

const browser = await launch();
console.log("| Page | Size | First chart | Zoom | Sort |\n|:--|--:|--:|--:|--:|");
for (const file of process.argv.slice(2)) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.goto(pathToFileURL(file).href);
  await page.locator("main").waitFor();
  const times = await page.evaluate(async () => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const timed = async (action) => {
      await painted();
      const start = performance.now();
      action();
      await painted();
      return performance.now() - start;
    };
    await painted();
    const shown = performance.now();
    const plot = document.querySelector(".plot");
    const zoom = await timed(() =>
      plot ? plot.onkeydown({ key: "+", preventDefault() {} }) : document.querySelectorAll(".flame button")[5].click(),
    );
    return [shown, zoom, await timed(() => document.querySelector("th button").click())];
  });
  console.log(
    `| ${basename(file, ".html")} | ${Math.round(statSync(file).size / 1000)} KB | ${times.map((time) => `${Math.round(time)} ms`).join(" | ")} |`,
  );
  await page.close();
}
await browser.close();
