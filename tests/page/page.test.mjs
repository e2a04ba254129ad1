// Opens reports in Chromium and uses them. HEAPSCOPE names the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch, root } from "./browser.mjs";

const heapscope = (...words) =>
  execFileSync(process.env.HEAPSCOPE ?? join(root, "build/heapscope"), words, {
    cwd: join(root, "samples"),
    encoding: "utf8",
    stdio: "pipe",
  });
const browser = await launch();
const folder = mkdtempSync(join(tmpdir(), "heapscope-page-"));

/** Every test also holds that the page logs no error and asks for nothing. */
async function withReport(name, words, use, viewport = { width: 1280, height: 800 }) {
  await test(name, async () => {
    const file = join(folder, "report.html");
    heapscope(...(words[0] === "check" ? [...words, `--write=html=${file}`] : ["report", ...words, "-o", file]));
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(10_000);
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => complaints.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await use(page, file);
    assert.deepEqual(complaints, []);
    await page.close();
  });
}

const column = (page, table, n) => page.locator(`${table} tbody td:nth-child(${n})`).allInnerTexts();
const legend = (page) => page.locator("#heap .legend button").allInnerTexts();
const view = (page) => new URL(`x:?${new URL(page.url()).hash.slice(1)}`).searchParams;
const picture = (page) =>
  page.evaluate(async () => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    return document.querySelector("canvas").toDataURL();
  });

/** The cells of the first table that `summary` prints as Markdown. */
function summaryRows(...words) {
  const lines = heapscope("summary", ...words, "--format", "markdown", "--top", "5").split("\n");
  const start = lines.findIndex((line) => line.includes("| Running |")) + 2;
  return lines.slice(start, start + 5).map((line) => line.slice(2, -2).split(" | "));
}

async function assertSizesMatch(page, ...words) {
  const rows = summaryRows(...words);
  assert.deepEqual(
    (await column(page, "#bands", 4)).slice(0, 5),
    rows.map((row) => row[4]),
  );
  assert.deepEqual(
    (await column(page, "#bands", 5)).slice(0, 5),
    rows.map((row) => row[3]),
  );
}

const leaking = "shop-sessions-hT.hp";

await withReport("the first screen has the verdict, the figures and the chart", [leaking], async (page, file) => {
  assert.match(await page.locator(".answer").innerText(), /Memory keeps growing/);
  const peak = await page.locator(".figure b").first().innerText();
  assert.ok(heapscope("summary", leaking).includes(`Peak          ${peak} at`));
  const chart = await page.locator("canvas").boundingBox();
  assert.ok(chart.y + chart.height <= 800);
  await assertSizesMatch(page, leaking);
  assert.equal(await page.locator("#costs, #runtime").count(), 0);
  assert.ok(statSync(file).size < 400_000);
  assert.match(readFileSync(file, "utf8"), /uPlot\.\s+The MIT License/);
});

await withReport("dragging zooms, sizes follow, and the URL keeps it", [leaking], async (page) => {
  const before = await picture(page);
  const plot = await page.locator(".u-over").boundingBox();
  await page.mouse.move(plot.x + plot.width * 0.2, plot.y + 100);
  await page.mouse.down();
  await page.mouse.move(plot.x + plot.width * 0.6, plot.y + 100, { steps: 4 });
  await page.mouse.up();
  assert.notEqual(await picture(page), before);
  const [since, until] = view(page).getAll("zoom");
  assert.equal(view(page).get("only"), null);
  await assertSizesMatch(page, leaking, "--since", since, "--until", until);
  await page.reload();
  await assertSizesMatch(page, leaking, "--since", since, "--until", until);
  await page.locator(".plot").press("Escape");
  assert.equal(await picture(page), before);
  await page.locator(".plot").press("+");
  assert.equal(view(page).getAll("zoom").length, 2);
});

await withReport("hovering shows values, and clicking isolates or hides a band", [leaking], async (page) => {
  const all = await legend(page);
  const plot = await page.locator(".u-over").boundingBox();
  await page.mouse.move(plot.x + plot.width * 0.9, plot.y + plot.height * 0.6);
  const hovered = await page.locator(".tooltip .current .name").innerText();
  await page.mouse.click(plot.x + plot.width * 0.9, plot.y + plot.height * 0.6);
  assert.deepEqual(await legend(page), [hovered]);
  await page.getByText("Show all").click();
  assert.deepEqual(await legend(page), all);

  const before = await picture(page);
  await page.locator("#heap .legend input").first().uncheck();
  assert.notEqual(await picture(page), before);
});

await withReport("search, sort, grouping, views and themes each change what is shown", [leaking], async (page) => {
  const pictures = new Set([await picture(page)]);
  for (const button of ["Percent", "Stream", "Lines", "Dark theme"]) {
    await page.getByRole("button", { name: button }).click();
    pictures.add(await picture(page));
  }
  assert.equal(pictures.size, 5);

  await page.getByRole("button", { name: "Band", exact: true }).click();
  assert.match((await column(page, "#bands", 1))[0], /^ARR_WORDS\nByte arrays/);
  await page.getByLabel("Search bands").fill("intmap");
  assert.equal((await column(page, "#bands", 1)).length, 2);
  assert.equal((await legend(page)).length, 2);
  await page.goto(page.url().replace(/#.*/, "#by=module"));
  await page.getByRole("button", { name: "Data.IntMap.Internal", exact: true }).first().waitFor();
  await assertSizesMatch(page, leaking, "--by", "module");

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save as PNG").click()]);
  assert.ok(readFileSync(await download.path(), "latin1").startsWith("\x89PNG"));
});

await withReport(
  "the flame graph zooms and searches, and calls can be followed",
  ["shop-thunks-pa.prof"],
  async (page) => {
    assert.deepEqual(
      (await column(page, "#pareto", 3)).slice(0, 5),
      summaryRows("shop-thunks-pa.prof").map((row) => row[2]),
    );
    const frame = page.locator(".flame").getByRole("button", { name: "buildReport", exact: true });
    const narrow = (await frame.boundingBox()).width;
    await frame.press("Enter");
    assert.ok((await frame.boundingBox()).width > 2 * narrow);
    await page.getByLabel("Search cost centres").fill("price");
    assert.match(await page.locator(".stacks").innerText(), /match hold 27\.9%/);

    await page.locator("#pareto .link").click();
    await page.locator("#calls").getByText("buildReport").click();
    assert.match(await page.locator("#calls h3").innerText(), /^buildReport Shop\.hs:78/);
    await page.getByRole("button", { name: "Tree" }).click();
    const lines = await page.locator(".tree .line:visible").count();
    await page.locator(".tree summary").first().click();
    assert.ok((await page.locator(".tree .line:visible").count()) < lines);
  },
);

await withReport("names stay text", ["names-hc.hp", "names-hc.prof", "names-hc.eventlog"], async (page) => {
  assert.ok((await legend(page)).some((name) => name.startsWith("</script><b>x")));
  await page.getByRole("button", { name: "Allocation" }).click();
  assert.ok((await column(page, "#pareto", 1)).includes("</script><b>x"));
  assert.equal(await page.locator("script").count(), 2);
  assert.equal(await page.locator("#bands b, .legend b, .verdict b").count(), 0);
});

await withReport(
  "a log without censuses shows memory, pauses and allocation",
  ["shop-sessions-nonmoving.eventlog"],
  async (page) => {
    await picture(page);
    assert.equal(await page.locator("#memory canvas, #runtime canvas").count(), 3);
    assert.equal(await page.locator("#heap").count(), 0);
  },
);

const suite = join(folder, "suite.toml");
writeFileSync(
  suite,
  `[[scenario]]\nname = "shop <b>"\nfiles = ["shop-base-hi.eventlog"]\n[[scenario]]\nname = "average"\nfiles = ["average-strict-hc.hp"]\n`,
);
await withReport("a suite's page leads from its table to each scenario", ["check", "--config", suite], async (page) => {
  assert.equal(await page.locator(".answer").innerText(), "Passed 2 scenarios.");
  assert.deepEqual(await column(page, "#suite", 1), ["shop <b>", "average"]);
  await page.getByRole("button", { name: "shop <b>" }).click();
  await page.locator("#heap canvas").first().waitFor();
  assert.equal(await page.locator("h1").innerText(), "shop <b>");
  await page.getByRole("button", { name: "All scenarios" }).click();
  await page.locator("#suite").waitFor();
});

await withReport("ticky counters are listed", ["shop-thunks-ticky.eventlog"], async (page) => {
  assert.match((await column(page, "#ticky", 1))[0], /^Main\.main1/);
});

await withReport(
  "a comparison opens on the change, also in a narrow window",
  ["shop-sessions-hi.eventlog", "--baseline", "shop-base-hi.eventlog"],
  async (page) => {
    assert.match(await page.locator(".answer").innerText(), /^Failed 3 of 4 rules; .* Peak heap rose 71\.8%/);
    await picture(page);
    assert.equal(await page.locator("#changes canvas").count(), 2);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 380));
  },
  { width: 380, height: 700 },
);

for (const file of [
  "cut-in-number.hp",
  "census.txt",
  "no-censuses.hp",
  "statistics-among-output.txt",
  "first-table-only.prof",
  "shop-killed.eventlog",
]) {
  await withReport(`${file} gives a page that says what it lacks`, [`../tests/data/awkward/${file}`], async (page) => {
    assert.notEqual(await page.locator(".answer").innerText(), "");
    assert.equal(await page.locator(".damage").count(), /cut|first|killed/.test(file) ? 1 : 0);
  });
}

const long = join(folder, "long.hp");
const sample = (i) => `BEGIN_SAMPLE ${i}.0\nflat\t1000\n${i === 12345 ? "spike\t9000\n" : ""}END_SAMPLE ${i}.0\n`;
writeFileSync(
  long,
  `JOB "long"\nDATE ""\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n${Array.from({ length: 30_000 }, (_, i) => sample(i)).join("")}`,
);
await withReport("thinning keeps a spike of one census, and says that it thinned", [long], async (page) => {
  assert.match(await page.locator("#heap .legend").innerText(), /spike\s+8\.79 KiB/);
  assert.match(await page.locator("#heap").innerText(), /30,000 censuses are thinned/);
});

await browser.close();
rmSync(folder, { recursive: true });
