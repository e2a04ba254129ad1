// The top of the page: which run this is, the verdict, any damage, and the key figures.
import type { Fact, Finding, Report, Verdict } from "../data";
import { box, element, link, richText, type Child } from "../dom";
import { showBand } from "./band_words";

export function figures(facts: Fact[]): HTMLElement {
  const tile = ({ label, value, remark }: Fact) =>
    box(
      remark.length > 40 ? "figure wide" : "figure",
      element("dt", {}, label),
      element("dd", {}, element("b", {}, value), element("span", {}, remark.replace(/^\((.*)\)$/, "$1"))),
    );
  return element("dl", { className: "figures" }, ...facts.map(tile));
}

function finding({ headline, details, band }: Finding, i: number): HTMLElement {
  const toBand =
    band !== "" && link(`finding-${i}`, () => showBand(band, { by: "", q: "", zoom: "" }), "Show its band");
  const paragraphs = details.map((detail) => element("p", {}, ...richText(detail)));
  const text =
    details.length === 0
      ? box("", ...richText(headline))
      : element("details", {}, element("summary", {}, ...richText(headline)), ...paragraphs);
  return box("finding", text, toBand);
}

export function verdict({ tone, text, findings: all }: Verdict): HTMLElement {
  const repeatsVerdict = (each: Finding) => each.headline.join("") === text.join("") && each.details.length > 0;
  const findings = all.map((each, i) => finding(repeatsVerdict(each) ? { ...each, headline: ["Details"] } : each, i));
  const [shown, more] = [findings.slice(0, 2), findings.slice(2)];
  const others =
    more.length > 0 &&
    element("details", { className: "others" }, element("summary", {}, `${more.length} more`), ...more);
  return box(`verdict ${tone}`, element("p", { className: "answer" }, ...richText(text)), ...shown, others);
}

/** A page with nothing but the runtime's or the counters' figures has them in its first section. */
function keyFacts({ heapFacts, time, runtime }: Report): Fact[] {
  const pick = (...keys: string[]) => runtime?.facts.filter((fact) => keys.includes(fact.key)) ?? [];
  if (heapFacts) return [...heapFacts.facts, ...pick("allocated_bytes", "memory_in_use_bytes")];
  return time ? [...time.facts, ...pick("max_live_bytes", "gc_percent")] : [];
}

export function overview(report: Report): Child[] {
  const warnings = report.warnings.map((warning) => element("p", {}, warning));
  const damage = box(
    report.complete ? "warnings" : "warnings damage",
    !report.complete && element("b", {}, "The input is incomplete. Only what is whole is shown."),
    ...warnings,
  );
  const facts = keyFacts(report);
  return [
    verdict(report.verdict),
    (warnings.length > 0 || !report.complete) && damage,
    facts.length > 0 && figures(facts),
  ];
}
