// The top of the page: which run this is, the verdict, any damage, and the key figures.
import type { Fact, RichText, Report } from "../data";
import { box, element, richText, type Child } from "../dom";

export function figures(facts: Fact[]): HTMLElement {
  const tile = ({ label, value, remark }: Fact) =>
    box(
      remark.length > 40 ? "figure wide" : "figure",
      element("dt", {}, label),
      element("dd", {}, element("b", {}, value), element("span", {}, remark.replace(/^\((.*)\)$/, "$1"))),
    );
  return element("dl", { className: "figures" }, ...facts.map(tile));
}

function finding([headline, ...details]: RichText[]): HTMLElement {
  if (details.length === 0) return box("finding", ...richText(headline));
  return element(
    "details",
    { className: "finding" },
    element("summary", {}, ...richText(headline)),
    ...details.map((detail) => element("p", {}, ...richText(detail))),
  );
}

export function verdict({ tone, text, findings }: Report["verdict"]): HTMLElement {
  const [shown, more] = [findings.slice(0, 2), findings.slice(2)];
  const others =
    more.length > 0 &&
    element("details", { className: "finding" }, element("summary", {}, `${more.length} more`), ...more.map(finding));
  return box(
    `verdict ${tone}`,
    element("p", { className: "answer" }, ...richText(text)),
    ...shown.map(finding),
    others,
  );
}

function keyFacts({ heapFacts, time, runtime }: Report): Fact[] {
  const pick = (facts: Fact[] = [], keys: string[]) => facts.filter((fact) => keys.includes(fact.key));
  if (heapFacts) return [...heapFacts.facts, ...pick(runtime?.facts, ["allocated_bytes", "memory_in_use_bytes"])];
  return [
    ...(time?.facts ?? []),
    ...pick(
      runtime?.facts,
      time
        ? ["max_live_bytes", "gc_percent"]
        : ["elapsed_seconds", "allocated_bytes", "max_live_bytes", "memory_in_use_bytes", "gc_percent"],
    ),
  ];
}

export function overview(report: Report): Child[] {
  const warnings = report.warnings.map((warning) => element("p", {}, warning));
  const damage = box(
    report.complete ? "warnings" : "warnings damage",
    !report.complete && element("b", {}, "The input is incomplete. Only what is whole is shown."),
    ...warnings,
  );
  return [verdict(report.verdict), (warnings.length > 0 || !report.complete) && damage, figures(keyFacts(report))];
}
