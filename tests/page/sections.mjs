// The verdict, and the sections beside the heap and the cost centres.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { column, folder, json, legend, picture, text, withReport } from "./support.mjs";

await withReport("names stay text", ["names-hc.hp", "names-hc.prof", "names-hc.eventlog"], async (page) => {
  assert.ok((await legend(page)).some((name) => name.startsWith("</script><b>x")));
  await page.getByRole("group", { name: "Cost" }).getByRole("button", { name: "Allocation" }).click();
  assert.ok((await column(page, "#pareto", "Cost centre")).includes("</script><b>x"));
  assert.equal(await page.locator("script").count(), 2);
  assert.equal(await page.locator("#bands b, .legend b, .verdict b").count(), 0);
});

await withReport(
  "a log without censuses shows the account of memory, pauses and allocation",
  ["shop-sessions-nonmoving.eventlog"],
  async (page) => {
    assert.equal(await page.locator("#runtime canvas").count(), 3);
    assert.match(await text(page, "#account .legend"), /nursery[^]*live data/);
    assert.equal(await page.locator("#heap").count(), 0);
  },
);

const snapshots = ["holders-1.snapshot", "holders-2.snapshot"];
await withReport("holders are a tree with the sizes and growth of retainers", snapshots, async (page) => {
  const mebibytes = (bytes) => `${(bytes / 2 ** 20).toFixed(2)} MiB`;
  const line = async () => (await text(page, "#holders .line.current")).split("\n");
  const [grown] = json("retainers", ...snapshots).holders;
  assert.deepEqual((await line()).slice(0, 3), [
    `+${mebibytes(grown.growth_bytes)}`,
    mebibytes(grown.retained_bytes),
    grown.path.at(-1).name,
  ]);
  await page.getByRole("button", { name: "By size" }).click();
  const [largest] = json("retainers", ...snapshots, "--by-size").holders;
  assert.deepEqual((await line()).slice(0, 2), [mebibytes(largest.retained_bytes), largest.path.at(-1).name]);
  await page.locator("#holders button.toggle").first().click();
  assert.equal(await page.locator("#holders .line.current").count(), 0);
  await page.locator("#bands .link").first().click();
  assert.match(await text(page, "#band"), /Holders\s+.* is kept by top-level value audit .*\s+.* is kept by 3 threads/);
});

const suite = join(folder, "suite.toml");
writeFileSync(
  suite,
  `[[scenario]]\nname = "shop <b>"\nfiles = ["shop-base-hi.eventlog"]\n[[scenario]]\nname = "average"\nfiles = ["average-strict-hc.hp"]\n`,
);
await withReport("a suite's page leads from its table to each scenario", ["check", "--config", suite], async (page) => {
  assert.equal(await page.locator(".answer").innerText(), "Passed 2 scenarios.");
  assert.deepEqual(await column(page, "#suite", "Scenario"), ["shop <b>", "average"]);
  await page.getByRole("button", { name: "shop <b>" }).click();
  await page.locator("#heap canvas").first().waitFor();
  assert.equal(await page.locator("h1").innerText(), "shop <b>");
  await page.getByRole("button", { name: "All scenarios" }).click();
  await page.locator("#suite").waitFor();
});

await withReport("ticky counters lead their page", ["shop-thunks-ticky.eventlog"], async (page) => {
  assert.match(await text(page, ".answer"), /^The ticky counters saw 28\.8 MiB allocated, led by Main\.main1/);
  assert.match((await column(page, "#ticky", "Counter"))[0], /^Main\.main1/);
  assert.equal(await page.locator(".figures:empty").count(), 0);
});

await withReport(
  "statistics lead with their figures",
  ["../tests/data/awkward/statistics-among-output.txt"],
  async (page) => {
    assert.match(await text(page, ".answer"), /^The run held up to 23\.0 MiB, of which 6\.90 MiB was live data/);
  },
);

await withReport(
  "a comparison opens on the change, with one colour for each band",
  ["shop-sessions-hi.eventlog", "--baseline", "shop-base-hi.eventlog"],
  async (page) => {
    assert.match(await text(page, ".answer"), /^Failed 3 of 4 rules; .* Peak heap rose 71\.8%/);
    await picture(page);
    assert.equal(await page.locator("#changes canvas").count(), 2);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 380));
    const colourOf = (section, name) =>
      page
        .locator(`${section} .entry`, { hasText: name })
        .first()
        .evaluate((entry) => getComputedStyle(entry.firstChild).backgroundColor);
    for (const name of ["openSession", "describe"])
      assert.equal(await colourOf("#changes", name), await colourOf("#heap", name));
  },
  { width: 380 },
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
