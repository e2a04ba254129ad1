// Puts the page together from the parts that the input can fill.
import { tablesOf } from "./components/table";
import type { Report } from "./data";
import { box, element, section } from "./dom";
import { bandTable } from "./sections/band_table";
import { comparison } from "./sections/comparison";
import { costs } from "./sections/costs";
import { heapChart } from "./sections/heap";
import { figures, overview } from "./sections/overview";
import { memoryChart, runtime } from "./sections/runtime";
import { themeButton } from "./theme";

const report: Report = JSON.parse(document.getElementById("data")?.textContent ?? "");
const theme = themeButton();
const { heap, changes, ticky } = report;
const memory = !heap && memoryChart(report);

const sections = [
  changes && report.pair && comparison(changes, report.pair),
  heap && section("heap", "Heap", heapChart(report, heap), bandTable(heap)),
  memory && section("memory", "Memory", memory),
  changes && !report.pair && comparison(changes, undefined),
  report.flames.length > 0 && costs(report),
  report.runtime && runtime(report, report.runtime),
  ticky && section("ticky", "Ticky counters", figures(ticky.facts), ...tablesOf("ticky", ticky)),
].filter((part) => part instanceof HTMLElement);

// Buttons and not links, since the fragment holds the view.
const jumps = sections.map((part) =>
  element("button", { className: "link", onclick: () => part.scrollIntoView() }, part.firstChild?.textContent ?? ""),
);
const about = report.about.filter((text) => text && text !== report.title).join("  ·  ");

document.title = `${report.title} · heapscope`;
document.body.append(
  element(
    "header",
    {},
    box("run", element("h1", {}, report.title), element("p", { title: about }, about)),
    element("nav", {}, ...(jumps.length > 1 ? jumps : []), theme),
  ),
  element("main", {}, ...overview(report), ...sections),
);
