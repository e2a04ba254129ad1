#include "render/describe/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "parsers/unicode.h"
#include "render/describe/diff.h"
#include "render/describe/leaks.h"
#include "render/document/rich_text.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

using Rule = RuleResult::Rule;

constexpr std::array verdict_words{"pass", "inconclusive", "fail"};

Tone tone_of(Verdict verdict) {
    return verdict == Verdict::Pass ? Tone::Good : verdict == Verdict::Fail ? Tone::Bad : Tone::Doubtful;
}

std::string rule_name(const RuleResult& ruling) {
    switch (ruling.rule) {
        case Rule::Data: return "data";
        case Rule::Leak: return ruling.leak && ruling.leak->kind == LeakKind::BuildUp ? "build-up" : "leak";
        case Rule::Band: return "band";
        case Rule::CostCentre: return "cost-centre";
        case Rule::Total: break;
    }
    return std::string(figure_names.at(static_cast<std::size_t>(ruling.figure)));
}

std::string subject_of(const RuleResult& ruling) {
    if (ruling.rule == Rule::Data) return "Input";
    if (ruling.rule == Rule::Leak) return "Leaks";
    const std::string figure(figure_words(ruling.figure));
    return title_for({}, ruling.pattern.empty() ? figure : fmt::format("{} of {}", figure, quote_name(ruling.pattern)));
}

Finding finding_of(const RuleResult& ruling, const ComparedRun& run) {
    if (ruling.rule == Rule::Data) return {printable(ruling.reason) + "."};
    if (ruling.rule == Rule::Leak)
        return ruling.leak ? describe_leak(*ruling.leak, *run.heap) : Finding{"No band keeps growing."};

    const Unit unit = unit_of(ruling.figure);
    const std::string limit = format_value(ruling.limit, unit);
    const std::string change = ruling.baseline && ruling.baseline != ruling.value
                                   ? change_words(ruling.figure, *ruling.baseline, ruling.value.value_or(0))
                                   : "is " + format_value(ruling.value, unit);
    Finding finding{fmt::format("{} {}; the {} is {}{}.", subject_of(ruling), change,
                                ruling.baseline ? "limit" : "budget", limit,
                                ruling.widened ? ", widened to the noise between these runs" : "")};
    if (const auto& culprit = ruling.culprit; culprit && ruling.verdict == Verdict::Fail) {
        const Unit part = !ruling.baseline ? unit : unit == Unit::Time ? Unit::TimeChange : Unit::SizeChange;
        finding.details.push_back(fmt::format("{}: {} ({}){}.", ruling.baseline ? "Most to blame" : "The largest part",
                                              quote_name(culprit->key), format_value(culprit->amount, part),
                                              culprit->source.empty() ? "" : ", at " + quote_name(culprit->source)));
    }
    return finding;
}

std::string verdict_of(const GateResult& result, const Table& findings) {
    if (result.verdict == Verdict::Inconclusive) return "Cannot tell: " + findings.findings.front().headline;
    if (result.verdict == Verdict::Pass) return fmt::format("Passed {}.", count_of(result.rulings.size(), "rule"));
    const auto failed =
        static_cast<std::size_t>(std::ranges::count(result.rulings, Verdict::Fail, &RuleResult::verdict));
    const auto& culprit = result.rulings.front().culprit;
    return fmt::format("Failed {} of {}{}.", failed, count_of(result.rulings.size(), "rule"),
                       culprit ? "; look at " + quote_name(culprit->key) : "");
}

}  // namespace

Document describe_check(const ComparedRun& run, const GateResult& result) {
    const std::vector<Field> columns{{"rule"},
                                     {"verdict"},
                                     {"band"},
                                     {"source"},
                                     {"value", "", Unit::Number},
                                     {"baseline", "", Unit::Number},
                                     {"limit", "", Unit::Number},
                                     {"message"}};
    Table findings{.key = "findings", .label = "Findings, worst first", .columns = columns};
    Table passed{.key = "passed", .label = "Passed", .columns = columns};
    Document document{
        .title = title_for(run.digest.run, "check"), .tone = tone_of(result.verdict), .diagnostics = run.diagnostics};
    document.diagnostics.append({.warnings = result.warnings});

    for (const RuleResult& ruling : result.rulings) {
        Finding finding = finding_of(ruling, run);
        const bool passes = ruling.verdict == Verdict::Pass;
        if (passes) finding.details.clear();
        if (ruling.rule != Rule::Data && !ruling.reason.empty())
            finding.details.push_back(title_for({}, printable(ruling.reason)) + ".");
        std::string message = finding.headline;
        for (const std::string& detail : finding.details) message += " " + detail;

        const Contribution culprit = !passes || ruling.leak ? ruling.culprit.value_or(Contribution{}) : Contribution{};
        Table& table = passes ? passed : findings;
        table.rows.push_back({rule_name(ruling), verdict_words.at(static_cast<std::size_t>(ruling.verdict)),
                              if_given(culprit.key), if_given(culprit.source),
                              ruling.leak ? ruling.leak->growth : ruling.value, ruling.baseline, ruling.limit,
                              plain_text(message)});
        table.findings.push_back(std::move(finding));
        const std::string name =
            ruling.leak ? fmt::format("{} in {}", rule_name(ruling), printable(culprit.key))
                        : plain_text(subject_of(ruling)) + (ruling.baseline ? " against the baseline" : "");
        document.cases.push_back({name, tone_of(ruling.verdict), plain_text(message), culprit.source});
    }
    document.verdict = verdict_of(result, findings);

    Section section{.facts = {{{"verdict"}, verdict_words.at(static_cast<std::size_t>(result.verdict))}},
                    .tables = {std::move(findings), std::move(passed)}};
    if (!result.improvements.empty() && result.verdict == Verdict::Pass) {
        const Change& best = result.improvements.front();
        section.remarks.push_back(title_for(
            {},
            fmt::format("{} {}. Refresh the baseline with --save-baseline, or that gain can be lost again unnoticed.",
                        figure_words(best.figure), change_words(best.figure, best.before, best.now))));
    }
    document.sections.push_back(std::move(section));
    return document;
}

}  // namespace heapscope
