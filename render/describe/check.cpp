#include "render/describe/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "parsers/unicode.h"
#include "render/describe/diff.h"
#include "render/describe/leaks.h"
#include "render/describe/run.h"
#include "render/document/rich_text.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

std::string rule_name(const RuleResult& result) {
    switch (result.rule) {
        case Rule::Data: return "data";
        case Rule::Leak:
            if (!result.leak && result.resource)
                return result.resource->resource == Resource::Threads ? "threads" : "outside-heap";
            if (result.leak && result.leak->doubt != Doubt::None) return "observation";
            return result.leak && result.leak->kind == LeakKind::BuildUp ? "build-up" : "leak";
        case Rule::Band: return "band";
        case Rule::CostCentre: return "cost-centre";
        case Rule::Total: break;
    }
    return std::string(figure_names.at(static_cast<std::size_t>(result.figure)));
}

std::string subject_of(const RuleResult& result) {
    if (result.rule == Rule::Data) return "Input";
    if (result.rule == Rule::Leak) return "Leaks";
    const std::string figure(figure_words(result.figure));
    return capitalised(result.pattern.empty() ? figure : fmt::format("{} of {}", figure, quote_name(result.pattern)));
}

Finding finding_of(const RuleResult& result, const Analysis& run) {
    if (result.rule == Rule::Data) return {printable(result.reason) + "."};
    if (result.resource && !result.leak) return describe_finding(result, run);
    if (result.rule == Rule::Leak)
        return !result.leak                      ? Finding{"Nothing in the Haskell heap keeps growing."}
               : result.verdict == Verdict::Pass ? Finding{leak_headline(*result.leak, *run.live_heap())}
                                                 : describe_finding(result, run);

    const Unit unit = unit_of(result.figure);
    const std::string limit = format_value(result.limit, unit);
    const std::string change = result.baseline && result.baseline != result.value
                                   ? change_words(result.figure, *result.baseline, result.value.value_or(0))
                                   : "is " + format_value(result.value, unit);
    Finding finding{
        fmt::format("{} {}; the {} is {}{}.", subject_of(result), change, result.baseline ? "limit" : "budget", limit,
                    result.verdict == Verdict::Inconclusive ? ", but these runs are too noisy to enforce it" : "")};
    if (result.excess == Excess::WithinSampling)
        finding.details.emplace_back(
            "When the censuses fell could explain that much. Take them more often (+RTS -i) in the run and the "
            "baseline, give both the same work, or add runs with --rerun.");
    if (result.excess == Excess::WithinSpread)
        finding.details.emplace_back(
            "The runs differ too much among themselves. Make the workload repeatable, leave out an odd baseline, or "
            "give at least three runs on each side.");
    if (const auto& culprit = result.culprit; culprit && result.verdict != Verdict::Pass) {
        const Unit part = !result.baseline ? unit : unit == Unit::Time ? Unit::TimeChange : Unit::SizeChange;
        finding.details.push_back(
            fmt::format("{}: {} ({}){}.", result.baseline ? "Most to blame" : "The largest part",
                        quote_name(culprit->key), format_value(culprit->amount, part),
                        !culprit->source.known() ? "" : ", at " + quote_name(Name::of_location(culprit->source))));
    }
    return finding;
}

std::string verdict_of(const Comparison& comparison, const Table& findings) {
    if (comparison.verdict == Verdict::Inconclusive) return "Cannot tell: " + findings.findings.front().headline;
    if (comparison.verdict == Verdict::Pass)
        return fmt::format("Passed {}.", count_of(comparison.results.size(), "rule"));
    const auto failed =
        static_cast<std::size_t>(std::ranges::count(comparison.results, Verdict::Fail, &RuleResult::verdict));
    const auto& culprit = comparison.results.front().culprit;
    return fmt::format("Failed {} of {}{}.", failed, count_of(comparison.results.size(), "rule"),
                       culprit ? "; look at " + quote_name(culprit->key) : "");
}

}  // namespace

std::string_view verdict_word(Verdict verdict) {
    constexpr std::array words{"pass", "inconclusive", "fail"};
    return words.at(static_cast<std::size_t>(verdict));
}

Document describe_check(const Analysis& run, const Comparison& comparison) {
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
    Document document{.title = title_for(run.profile().run, "check"),
                      .tone = tone_of(comparison.verdict),
                      .diagnostics = comparison.diagnostics};

    for (const RuleResult& result : comparison.results) {
        Finding finding = finding_of(result, run);
        const bool passes = result.verdict == Verdict::Pass;
        if (passes) finding.details.clear();
        if (passes && result.leak && result.leak->doubt != Doubt::None)
            finding.details.emplace_back("This is not called a leak; heapscope leaks says why.");
        if (result.rule != Rule::Data && !result.reason.empty())
            finding.details.push_back(capitalised(printable(result.reason)) + ".");
        std::string message = finding.headline;
        for (const std::string& detail : finding.details) message += " " + detail;

        const Contribution culprit =
            !passes || result.leak || result.resource ? result.culprit.value_or(Contribution{}) : Contribution{};
        Table& table = passes ? passed : findings;
        table.rows.push_back({rule_name(result), verdict_word(result.verdict), if_given(culprit.key.text()),
                              culprit.source, result.leak ? result.leak->growth : result.value, result.baseline,
                              result.limit, plain_text(message)});
        table.findings.push_back(std::move(finding));
        const std::string name =
            result.leak || result.resource
                ? fmt::format("{} in {}", rule_name(result), printable(culprit.key.text()))
                : plain_text(subject_of(result)) + (result.baseline ? " against the baseline" : "");
        document.cases.push_back({name, tone_of(result.verdict), plain_text(message), culprit.source});
    }
    document.verdict = verdict_of(comparison, findings) + coverage_of(run);
    if (comparison.verdict == Verdict::Pass && run.profile().heap && !run.leaks().can_tell)
        document.verdict += " There are too few censuses to tell whether it leaks.";

    Section section{.facts = {{{"verdict"}, verdict_word(comparison.verdict)}},
                    .tables = {std::move(findings), std::move(passed)}};
    if (!comparison.improvements.empty() && comparison.verdict == Verdict::Pass) {
        const Change& best = comparison.improvements.front();
        section.remarks.push_back(capitalised(
            fmt::format("{} {}. Refresh the baseline with --save-baseline, or that gain can be lost again unnoticed.",
                        figure_words(best.figure), change_words(best.figure, best.before, best.now))));
    }
    if (const auto& time = comparison.time)
        section.remarks.push_back(fmt::format("Time {}. It has no budget, so this fails nothing.",
                                              change_words(Figure::Time, time->before, time->now)));
    document.sections.push_back(std::move(section));
    return document;
}

}  // namespace heapscope
