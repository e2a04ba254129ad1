// Puts the page together from the parts that the input can fill.
import { tablesOf } from "./components/table";
import { loadData, type Report, type Suite } from "./data";
import { box, element, section, type Child } from "./dom";
import { bandDetails } from "./sections/band_details";
import { bandTable } from "./sections/band_table";
import { comparison } from "./sections/comparison";
import { costs } from "./sections/costs";
import { heapChart } from "./sections/heap";
import { holders } from "./sections/holders";
import { figures, overview, verdict } from "./sections/overview";
import { runtime } from "./sections/runtime";
import { set, watch } from "./state";
import { isDark } from "./theme";

function themeButton(): HTMLElement {
  const button = element("button", { onclick: () => set({ theme: isDark() ? "light" : "dark" }, true) });
  watch(["theme"], () => (button.textContent = isDark() ? "Light theme" : "Dark theme"));
  return button;
}

function sectionsOf(report: Report): HTMLElement[] {
  const { heap, changes, ticky, sources } = report;
  return [
    changes && report.pair && comparison(changes, report.pair),
    heap && section("heap", "Heap", heapChart(report, heap), bandDetails(report, heap), bandTable(heap)),
    changes && !report.pair && comparison(changes, undefined),
    report.holders && holders(report, report.holders),
    report.trees.length > 0 && costs(report),
    ticky && section("ticky", "Ticky counters", figures(ticky.facts), ...tablesOf("ticky", ticky)),
    sources?.table.rows.length &&
      section("lines", "Source", ...tablesOf("lines", { tables: [sources.table], remarks: [] })),
    report.runtime && runtime(report, report.runtime),
  ].filter((part) => part instanceof HTMLElement);
}

function show(title: string, about: string, links: HTMLElement[], ...content: Child[]): void {
  document.title = `${title} · heapscope`;
  document.body.append(
    element(
      "header",
      {},
      box("run", element("h1", {}, title), element("p", { title: about }, about)),
      element("nav", {}, ...links, themeButton()),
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

void loadData().then((data) => ("reports" in data ? showSuite(data) : showReport(data, data.title)));
