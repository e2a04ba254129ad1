// Large profiles. LARGE names a folder with the real ones of docs/performance.md; without it, stand-ins are made.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { folder } from "./support.mjs";

const real = (name) => process.env.LARGE && join(process.env.LARGE, name);

function made(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** `sizesAt` gives the lines of each census. */
export function heapFile(name, times, sizesAt) {
  const samples = times.map(
    (time, i) => `BEGIN_SAMPLE ${time.toFixed(6)}\n${sizesAt(i).join("\n")}\nEND_SAMPLE ${time.toFixed(6)}\n`,
  );
  return made(name, `JOB "large +RTS -hc"\nDATE ""\nSAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n${samples.join("")}`);
}

/** A converter's phases: each band lives for a few of 1,800 uneven censuses. */
export const manyBands =
  real("convert-hc.eventlog") ??
  heapFile(
    "phases.hp",
    Array.from({ length: 1800 }, (_, i) => 0.155 * i + 0.01 * (i % 7)),
    (i) =>
      Array.from({ length: 30 }, (_, age) => {
        const band = Math.floor(i / 1.5) + age;
        const name = `step${band}/${band % 8 ? "writeOrg" : "readLaTeX"}/runIO/runIOorExplode/withSettings/convert/main`;
        return `(${band})${name}\t${8 * (1 + ((band * 7919) % 1009) * (30 + age + (i % 3)))}`;
      }),
  );

const reportOf = (name, labels, root) => {
  const sum = (node, key) => node.children.reduce((all, child) => all + sum(child, key), node[key]);
  const cost_centres = labels.map((label, i) => ({
    id: i + 1,
    label,
    module: "Text.Pandoc.Parsing",
    src_loc: `src/Text/Pandoc/Parsing.hs:${i + 1}:1-9`,
    is_caf: false,
  }));
  const totals = {
    total_time: sum(root, "ticks") / 1000,
    total_ticks: sum(root, "ticks"),
    tick_interval: 1000,
    total_alloc: sum(root, "alloc"),
  };
  return made(
    name,
    JSON.stringify({
      program: "large",
      arguments: ["large"],
      rts_arguments: ["-pj"],
      ...totals,
      cost_centres,
      profile: root,
    }),
  );
};

/** Its hotspots lie under 20,000 stacks, each too small to draw. */
function wideReport() {
  const labels = ["MAIN", ...Array.from({ length: 27 }, (_, i) => `stage${4 + Math.floor(i / 3)}Pass${4 + (i % 3)}`)];
  const node = (id, depth) => ({
    id,
    entries: 1,
    ticks: id === 28 ? 1 : 0,
    alloc: depth === 9 ? 40 * (id - 25) : 8,
    children: depth === 9 ? [] : [2, 3, 4].map((pass) => node(3 * depth + pass, depth + 1)),
  });
  return reportOf("wide.prof", labels, node(1, 0));
}

/** Its hotspot is 45 calls deep, and most of its cost centres have no cost of their own. */
function deepReport() {
  const labels = [
    "MAIN",
    "readMarkdown",
    "runParser",
    ...Array.from({ length: 42 }, (_, i) => `parser${i}`),
    "textStr",
    "other",
  ];
  const other = (depth) => ({ id: 47, entries: 1, ticks: depth % 2, alloc: 800, children: [] });
  const node = (id) => ({
    id,
    entries: id === 3 ? 9_000_000 : id,
    ticks: id === 46 ? 500 : 0,
    alloc: id === 46 ? 100_000 : 0,
    children: id === 46 ? [] : [node(id + 1), other(id)],
  });
  return reportOf("deep.prof", labels, node(1));
}

export const wideTree = real("paths-P.prof") ?? wideReport();
export const deepTree = real("convert-hc.prof") ?? deepReport();
