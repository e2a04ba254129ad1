// Puts the page together from the parts that the input can fill.
import { tablesOf } from "./components/table";
import type { Report, Suite } from "./data";
import { box, element, section, type Child } from "./dom";
import { bandTable } from "./sections/band_table";
import { comparison } from "./sections/comparison";
import { costs } from "./sections/costs";
import { heapChart } from "./sections/heap";
import { figures, overview, verdict } from "./sections/overview";
import { memoryChart, runtime } from "./sections/runtime";
import { themeButton } from "./theme";

const data: Report | Suite = JSON.parse(document.getElementById("data")?.textContent ?? "");
const theme = themeButton();

function sectionsOf(report: Report): HTMLElement[] {
  const { heap, changes, ticky } = report;
  const memory = !heap && memoryChart(report);
  return [
    changes && report.pair && comparison(changes, report.pair),
    heap && section("heap", "Heap", heapChart(report, heap), bandTable(heap)),
    memory && section("memory", "Memory", memory),
    changes && !report.pair && comparison(changes, undefined),
    report.flames.length > 0 && costs(report),
    report.runtime && runtime(report, report.runtime),
    ticky && section("ticky", "Ticky counters", figures(ticky.facts), ...tablesOf("ticky", ticky)),
  ].filter((part) => part instanceof HTMLElement);
}

function show(title: string, about: string, links: HTMLElement[], ...content: Child[]): void {
  document.title = `${title} · heapscope`;
  document.body.append(
    element(
      "header",
      {},
      box("run", element("h1", {}, title), element("p", { title: about }, about)),
      element("nav", {}, ...links, theme),
    ),
    element("main", {}, ...content),
  );
}

function showReport(report: Report, title: string, ...links: HTMLElement[]): void {
  const sections = sectionsOf(report);
  // Buttons and not links, since the fragment holds the view.
  const jumps = sections.map((part) =>
    element("button", { className: "link", onclick: () => part.scrollIntoView() }, part.firstChild?.textContent ?? ""),
  );
  const about = report.about.filter((text) => text && text !== title).join("  ·  ");
  show(title, about, [...links, ...(jumps.length > 1 ? jumps : [])], ...overview(report), ...sections);
}

/** The query picks the scenario, so that each has a view of its own in the fragment. */
function showSuite(suite: Suite): void {
  const linkTo = (label: string, query: string) =>
    element("button", { className: "link", onclick: () => location.assign(`?${query}`) }, label);
  const chosen = suite.names.indexOf(new URLSearchParams(location.search).get("scenario") ?? "");
  if (chosen >= 0) return showReport(suite.reports[chosen], suite.names[chosen], linkTo("All scenarios", ""));
  const links = suite.names.map((name) => linkTo(name, new URLSearchParams({ scenario: name }).toString()));
  show(
    "Memory check",
    "",
    links,
    verdict(suite.verdict),
    section("suite", "Scenarios", ...tablesOf("suite", suite.figures)),
  );
}

if ("reports" in data) showSuite(data);
else showReport(data, data.title);
