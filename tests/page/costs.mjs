// Flame graph, trees and tables of cost centres, against the command line.
import assert from "node:assert/strict";

import { deepTree, wideTree } from "./large.mjs";
import { assertInSight, column, go, json, painted, summaryColumns, text, withReport } from "./support.mjs";

const centresOf = (...words) => json("summary", ...words, "--top", "0").time.cost_centres;

await withReport(
  "the flame graph zooms and searches, and calls can be followed",
  ["shop-thunks-pa.prof"],
  async (page) => {
    for (const heading of ["Own", "Cumulative", "Inherited", "Time", "Entries"])
      assert.deepEqual(
        (await column(page, "#pareto", heading)).slice(0, 5),
        summaryColumns(5, "shop-thunks-pa.prof")[heading],
      );
    const frame = page.locator(".flame").getByRole("button", { name: "buildReport", exact: true });
    const narrow = (await frame.boundingBox()).width;
    await frame.press("Enter");
    assert.ok((await frame.boundingBox()).width > 2 * narrow);
    assert.match(await text(page, "#calls h3"), /^buildReport Shop\.hs:78/);
    await page.getByLabel("Search cost centres").fill("price");
    assert.match(await text(page, ".found"), /match hold 27\.9%/);

    await page.locator("#pareto .link").click();
    await page.locator("#callers").getByText("buildReport").click();
    assert.match(await text(page, "#calls h3"), /^buildReport/);
    await page.getByRole("button", { name: "Tree" }).click();
    await page.locator(".outline .toggle").first().click();
    assert.equal(await page.locator(".line:not(.heading)").count(), 1);
  },
);

await withReport(
  "a search counts stacks that are too small to draw, and the trees reach them",
  [wideTree],
  async (page) => {
    const hotspot = centresOf(wideTree).find(({ name }) => name === "stage12Pass6");
    const share = `${hotspot.inherited_alloc_percent.toFixed(1)}%`;
    await page.getByLabel("Search cost centres").fill("stage12Pass6");
    assert.ok((await text(page, ".found")).endsWith(`hold ${share}.`));
    await page.getByRole("button", { name: "Tree" }).click();
    await painted(page);
    await assertInSight(page.locator(".line.current").getByText("stage12Pass6"));
    await go(page, "cost=alloc&shape=up");
    assert.match(await text(page, ".line.current"), new RegExp(`^${share}\\s+stage12Pass6`));
    const [first] = await column(page, "#callers", "Allocation");
    assert.ok((await text(page, ".line.current + .line")).startsWith(first));
  },
  { hash: "#cost=alloc" },
);

await withReport("cost centres with no cost of their own are listed and found", [deepTree], async (page) => {
  await page.locator("#pareto").getByRole("button", { name: "Entries" }).click();
  const [most] = centresOf(deepTree, "--sort", "entries");
  assert.deepEqual([most.name, (await column(page, "#pareto", "Cost centre"))[0]], ["runParser", "runParser"]);
  assert.equal((await column(page, "#pareto", "Entries"))[0], most.entries.toLocaleString("en-US"));
  await page.getByLabel("Search cost centres").fill("readMarkdown");
  const reader = centresOf(deepTree).find(({ name }) => name === "readMarkdown");
  assert.equal(
    (await column(page, "#pareto", "Inherited"))[0],
    `${reader.inherited_time_percent.toFixed(1)}%`.replace("100.0", "100"),
  );
});

await withReport(
  "a deep hotspot is in sight in the tree and in a zoomed flame graph",
  [deepTree],
  async (page) => {
    await assertInSight(page.locator(".line.current").getByText("textStr"));
    const left = async (selector) => (await page.locator(selector).last().boundingBox()).x;
    assert.ok((await left(".line.current .toggle")) > (await left(".line:has(+ .current) .toggle")));
    await page.locator(".line.current .link").click();
    await page.getByRole("button", { name: "Flame graph" }).click();
    await assertInSight(page.locator(".flame .current"));
    assert.equal(await text(page, ".flame .current"), "textStr");

    for (const [cost, key] of [
      ["Time", "time_percent"],
      ["Allocation", "alloc_percent"],
    ]) {
      await page.locator(".choice").getByRole("button", { name: cost }).click();
      const { callers } = json("summary", deepTree, "--calls", "textStr", "--sort", key.split("_")[0]).time;
      assert.equal((await column(page, "#callers", "Cost centre"))[0], callers[0].name);
      assert.equal((await column(page, "#callers", cost))[0], `${callers[0][key].toFixed(1)}%`);
    }
    assert.match(await text(page, "#callers tbody tr"), /Text\.Pandoc\.Parsing\s+src\/Text\/Pandoc\/Parsing\.hs:\d+/);
    const isCut = (cells) => cells.some((cell) => cell.scrollWidth > cell.clientWidth);
    assert.equal(await page.locator("#pareto td.source bdi").evaluateAll(isCut), false);
  },
  { hash: "#shape=tree" },
);
