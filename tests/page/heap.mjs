// The heap's chart, table and details, against the command line.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";

import { launchFirefox } from "./browser.mjs";
import { heapFile, manyBands } from "./large.mjs";
import {
  assertBandsMatch,
  assertInSight,
  column,
  drag,
  go,
  heapscope,
  json,
  legend,
  painted,
  picture,
  summaryColumns,
  text,
  view,
  withReport,
} from "./support.mjs";

const leaking = "shop-sessions-hT.hp";
const sizesOfLegend = (page) => page.locator("#heap .legend .entry:not(.heading) .size").allInnerTexts();

await withReport("the first screen has the verdict, the figures and the chart", [leaking], async (page, file) => {
  assert.match(await page.locator(".answer").innerText(), /Memory keeps growing/);
  const peak = await page.locator(".figure b").first().innerText();
  assert.ok(heapscope("summary", leaking).includes(`Peak          ${peak} at`));
  const chart = await page.locator("canvas").boundingBox();
  assert.ok(chart.y + chart.height <= 800);
  await assertBandsMatch(page, leaking);
  assert.equal(await page.locator("#costs, #runtime").count(), 0);
  assert.ok(statSync(file).size < 400_000);
  assert.match(readFileSync(file, "utf8"), /uPlot\.\s+The MIT License/);
});

async function dragAndCompare(page, file) {
  const before = await picture(page);
  await drag(page, 0.2, 0.6);
  assert.notEqual(await picture(page), before);
  const [since, until] = view(page).getAll("zoom");
  assert.equal(view(page).get("only"), null);
  await assertBandsMatch(page, file, "--since", since, "--until", until);
  await page.reload();
  await assertBandsMatch(page, file, "--since", since, "--until", until);
  await page.locator(".plot").first().press("Escape");
  assert.equal(await picture(page), before);
  await page.locator(".plot").first().press("+");
  assert.equal(view(page).getAll("zoom").length, 2);
}

await withReport("dragging zooms, sizes follow, and the URL keeps it", [leaking], (page) =>
  dragAndCompare(page, leaking),
);

const firefox = await launchFirefox();
await withReport("Firefox loads a large page and zooms it", [manyBands], (page) => dragAndCompare(page, manyBands), {
  browser: firefox,
});
await firefox.close();

await withReport("every zoom of a large heap has the bands and figures of summary", [manyBands], async (page, file) => {
  assert.ok(statSync(file).size < 5e6);
  for (const [since, until] of [
    ["276.017429", "277.05639"],
    ["3", "40"],
    ["120.5", "123"],
  ]) {
    const window = [manyBands, "--since", since, "--until", until];
    await go(page, `zoom=${since}&zoom=${until}`);
    await assertBandsMatch(page, ...window);
    assert.equal(
      parseInt((await text(page, "#bands h3")).replace(",", "")),
      json("summary", ...window).heap.band_count,
    );
    assert.ok((await sizesOfLegend(page)).includes(summaryColumns(1, ...window).Peak[0]));
    assert.ok(!(await sizesOfLegend(page)).includes("0 B"));
    await go(page, `zoom=${since}&zoom=${until}&by=cost-centre`);
    await assertBandsMatch(page, ...window, "--by", "cost-centre");
  }
  await go(page, "zoom=120.2000001&zoom=120.2000002");
  assert.match(await text(page, "#heap .message"), /^No census was taken in this stretch\. The nearest are at 1[12]/);
  assert.doesNotMatch(await text(page, "#heap"), /\b0 B/);
});

await withReport("growth follows the zoom, as annotate has it", ["shop-sessions-hi.eventlog"], async (page) => {
  const growths = new Set();
  for (const until of ["0.1", "1"]) {
    await go(page, `by=source&q=Shop.hs:47&zoom=0&zoom=${until}`);
    const [growth] = await column(page, "#bands", "Growth");
    assert.match(
      heapscope("annotate", "shop-sessions-hi.eventlog", "--until", until),
      new RegExp(`\\${growth} +Shop.hs:47`),
    );
    growths.add(growth);
  }
  assert.equal(growths.size, 2);
});

await withReport(
  "a search draws its matches exactly, and its picture says that it is a part",
  [manyBands],
  async (page) => {
    await page.getByLabel("Search bands").fill("readLaTeX");
    const sizes = await sizesOfLegend(page);
    assert.ok(sizes.includes(summaryColumns(1, manyBands, "--include", "readLaTeX").Peak[0]));
    const share = json("summary", manyBands, "--include", "readLaTeX", "--top", "0").heap.bands.reduce(
      (sum, { percent }) => sum + percent,
      0,
    );
    const part = `This is a part of the heap: ${share.toFixed(1)}% of it.`;
    assert.ok((await text(page, ".narrowed")).includes(part));

    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.written = [];
      CanvasRenderingContext2D.prototype.fillText = function (words, x, ...rest) {
        const end = this.textAlign === "left" ? x + this.measureText(words).width : x;
        window.written.push({ words, fits: rest.length === 1 && end <= this.canvas.width });
        fillText.call(this, words, x, ...rest);
      };
    });
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save as PNG").click()]);
    assert.ok(readFileSync(await download.path(), "latin1").startsWith("\x89PNG"));
    const written = await page.evaluate(() => window.written);
    assert.ok(written.some(({ words }) => words === part) && written.every(({ fits }) => fits));

    const [others] = await legend(page);
    assert.match(others, /^\d+ other matches$/);
    await page.getByRole("button", { name: others }).click();
    assert.deepEqual([await legend(page), await sizesOfLegend(page)], [[others], [sizes[0]]]);
  },
);

await withReport("hovering shows values, and clicking isolates or hides a band", [leaking], async (page) => {
  const all = await legend(page);
  const plot = await page.locator(".u-over").boundingBox();
  await page.mouse.move(plot.x + plot.width * 0.9, plot.y + plot.height * 0.6);
  const hovered = await page.locator(".tooltip .current .name").innerText();
  await page.mouse.click(plot.x + plot.width * 0.9, plot.y + plot.height * 0.6);
  assert.deepEqual(await legend(page), [hovered]);
  await page.locator("#heap").getByText("Show all").click();
  assert.deepEqual(await legend(page), all);

  const before = await picture(page);
  await page.locator("#heap .legend input").first().uncheck();
  assert.notEqual(await picture(page), before);
});

await withReport("Back undoes each step, and whatever narrows the chart is named", [leaking], async (page) => {
  const chips = () => page.locator(".chip").allInnerTexts();
  const all = await legend(page);
  await page.getByLabel("Search bands").pressSequentially("intmap");
  await page.locator("#heap .legend input").first().uncheck();
  assert.deepEqual(await chips(), ["matching “intmap”", "1 band hidden"]);
  const [hidden] = await legend(page);
  await page.locator("#heap .legend button").first().press("Enter");
  assert.deepEqual(await chips(), ["matching “intmap”", `only ${hidden}`]);
  assert.equal(await page.evaluate(() => document.activeElement.textContent), hidden);
  for (const count of [2, 1, 0]) {
    await page.goBack();
    await page.waitForFunction((wanted) => document.querySelectorAll(".chip").length === wanted, count);
  }
  assert.deepEqual(await legend(page), all);
  assert.deepEqual(await page.locator("#heap kbd").allInnerTexts(), ["+", "−", "←", "→", "Esc"]);
});

await withReport("a row that is clicked brings its band and its details into sight", [manyBands], async (page) => {
  const row = page.locator("#bands tbody .link").last();
  const name = await row.textContent();
  await row.evaluate((element) => element.scrollIntoView());
  await row.click();
  await assertInSight(page.locator("#heap .u-over"));
  await assertInSight(page.locator("#band .title code"));
  assert.ok((await text(page, "#band .title code")).endsWith(name));
  assert.match(await text(page, "#band"), /It appears at /);
});

await withReport(
  "a finding leads to its band, its line and its notes",
  ["shop-thunks-hc.eventlog", "--with-source", "--source-root", ".."],
  async (page) => {
    const [leak] = json("leaks", "shop-thunks-hc.eventlog", "--source-root", "..").leaks;
    await page.getByLabel("Search bands").fill(await text(page, ".finding code"));
    assert.ok((await column(page, "#bands", "Band")).some((name) => leak.band.endsWith(name)));
    await page.getByRole("button", { name: "Show its band" }).first().click();
    assert.equal(await text(page, "#band .title code"), leak.band);
    assert.ok((await text(page, "#band .excerpt .current")).endsWith(leak.source_text));
  },
);

await withReport("search, sort, grouping, views and themes each change what is shown", [leaking], async (page) => {
  const pictures = new Set([await picture(page)]);
  for (const button of ["Percent", "Stream", "Lines", "Dark theme"]) {
    await page.getByRole("button", { name: button }).click();
    pictures.add(await picture(page));
  }
  assert.equal(pictures.size, 5);

  await page.getByRole("button", { name: "Band", exact: true }).click();
  assert.match(await text(page, "#bands td"), /^ARR_WORDS\nThese are byte arrays/);
  await page.getByLabel("Search bands").fill("intmap");
  assert.equal((await column(page, "#bands", "Band")).length, 2);
  assert.equal((await legend(page)).length, 2);
  await go(page, "by=module");
  await assertBandsMatch(page, leaking, "--by", "module");
});

await withReport(
  "no colour is lost on a dark page",
  [manyBands],
  async (page) => {
    const colours = await page
      .locator("#heap .legend input")
      .evaluateAll((inputs) => inputs.map((input) => getComputedStyle(input).borderColor));
    assert.ok(colours.length > 10);
    for (const [red, green, blue] of colours.map((colour) => colour.match(/\d+/g)))
      assert.ok(0.3 * red + 0.59 * green + 0.11 * blue > 105);
  },
  { colorScheme: "dark" },
);

await withReport(
  "a phone shows the numbers, and a finger zooms",
  [leaking],
  async (page) => {
    await page.locator("#bands").evaluate((element) => element.scrollIntoView());
    for (const heading of ["Share", "Peak", "Growth"])
      await assertInSight(page.locator("#bands").getByRole("button", { name: heading }));
    await page.locator(".plot").scrollIntoViewIfNeeded();
    const plot = await page.locator(".u-over").boundingBox();
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...along) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: along.map((part) => ({ x: plot.x + part * plot.width, y: plot.y + 100 })),
      });
    await touch("touchStart", 0.2);
    for (const along of [0.3, 0.5, 0.7]) await touch("touchMove", along);
    await touch("touchEnd");
    await painted(page);
    const [since, until] = view(page).getAll("zoom");
    await assertBandsMatch(page, leaking, "--since", since, "--until", until);
  },
  { width: 390, hasTouch: true, isMobile: true },
);

const long = heapFile(
  "long.hp",
  Array.from({ length: 250_000 }, (_, i) => i),
  (i) => [`flat\t${1000 + (i % 7)}`, ...(i === 12345 ? ["spike\t9000"] : [])],
);
await withReport("with too many censuses, a spike stays and what is not exact is marked", [long], async (page) => {
  assert.match(await text(page, "#heap .legend"), /spike\s+8\.79 KiB/);
  assert.match(await text(page, "#heap"), /of the 250,000 censuses/);
  assert.deepEqual(await column(page, "#bands", "Mean"), summaryColumns(2, long).Mean);
  await go(page, "zoom=100&zoom=20000");
  assert.ok((await column(page, "#bands", "Mean")).every((mean) => mean.startsWith("≈")));
});
