// What the page's tests share. HEAPSCOPE names the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch, root } from "./browser.mjs";

export const heapscope = (...words) =>
  execFileSync(process.env.HEAPSCOPE ?? join(root, "build/heapscope"), words, {
    cwd: join(root, "samples"),
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1e8,
  });
export const json = (...words) => JSON.parse(heapscope(...words, "--format", "json"));

const chromium = await launch();
export const folder = mkdtempSync(join(tmpdir(), "heapscope-page-"));

export async function finish() {
  await chromium.close();
  rmSync(folder, { recursive: true });
}

/** Every test also holds that the page logs no error and asks for nothing. */
export async function withReport(name, words, use, { browser = chromium, hash = "", width = 1280, ...options } = {}) {
  await test(name, async () => {
    const file = join(folder, "report.html");
    heapscope(...(words[0] === "check" ? [...words, `--write=html=${file}`] : ["report", ...words, "-o", file]));
    const page = await browser.newPage({ viewport: { width, height: 800 }, ...options });
    page.setDefaultTimeout(20_000);
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => complaints.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
    try {
      await page.goto(pathToFileURL(file).href + hash);
      await page.locator("main").waitFor();
      await painted(page);
      await use(page, file);
      assert.deepEqual(complaints, []);
    } finally {
      await page.close();
    }
  });
}

export const painted = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
export const text = (page, selector) => page.locator(selector).first().innerText();
export const legend = (page) => page.locator("#heap .legend button").allInnerTexts();
export const view = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1));

export async function go(page, hash) {
  await page.evaluate(
    (to) => new Promise((done) => (addEventListener("hashchange", () => done()), (location.hash = to))),
    hash,
  );
  await painted(page);
}

export async function picture(page) {
  await painted(page);
  return page.evaluate(() => document.querySelector("canvas").toDataURL());
}

/** The cells under a heading. */
export const column = (page, table, heading) =>
  page
    .locator(`${table} table`)
    .first()
    .evaluate((element, wanted) => {
      const index = [...element.tHead.rows[0].cells].findIndex((cell) => cell.textContent === wanted);
      return [...element.tBodies[0].rows].map(
        (row) => (row.cells[index].querySelector(".link") ?? row.cells[index]).textContent,
      );
    }, heading);

/** The first rows of the first ranking that `summary` prints as Markdown, by heading. */
export function summaryColumns(top, ...words) {
  const lines = heapscope("summary", ...words, "--format", "markdown", "--top", String(top)).split("\n");
  const start = lines.findIndex((line) => line.includes("| Cumulative |"));
  const [headings, , ...rows] = lines
    .slice(start, start + 2 + top)
    .map((line) => line.slice(2, -2).replaceAll("\\", "").split(" | "));
  return Object.fromEntries(headings.map((heading, i) => [heading, rows.map((row) => row[i])]));
}

export async function assertBandsMatch(page, ...words) {
  const expected = summaryColumns(5, ...words);
  for (const heading of ["Share", "Peak", "Mean"])
    assert.deepEqual((await column(page, "#bands", heading)).slice(0, 5), expected[heading], heading);
  const names = json("summary", ...words, "--top", "5").heap.bands.map(({ name }) => name.replace(/^\(\d+\)/, ""));
  assert.deepEqual((await column(page, "#bands", "Band")).slice(0, 5), names);
}

export async function assertInSight(locator) {
  const inSight = await locator.evaluate((element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + Math.min(width / 2, 20), top + Math.min(height / 2, 20)));
  });
  assert.ok(inSight, `${locator} is out of sight`);
}

export async function drag(page, from, to) {
  const plot = await page.locator(".u-over").first().boundingBox();
  await page.mouse.move(Math.round(plot.x + plot.width * from), Math.round(plot.y + 100));
  await page.mouse.down();
  await page.mouse.move(Math.round(plot.x + plot.width * to), Math.round(plot.y + 100), { steps: 4 });
  await page.mouse.up();
  await painted(page);
}
