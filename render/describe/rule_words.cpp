#include "render/describe/rule_words.h"

#include <fmt/format.h>

#include "parsers/unicode.h"
#include "render/describe/figure_words.h"
#include "render/describe/leak_finding.h"
#include "render/document/rich_text.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

Finding finding_of(const RuleResult& result, const Analysis& run) {
    if (result.rule == Rule::Data) return {printable(result.reason) + "."};
    if (result.resource && !result.leak) return describe_finding(result, run);
    if (result.rule == Rule::Leak) {
        if (!result.leak) return {"Nothing in the Haskell heap keeps growing."};
        return result.verdict == Verdict::Pass ? Finding{leak_headline(*result.leak, *run.live_heap())}
                                               : describe_finding(result, run);
    }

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
            "The censuses of the two runs were taken at different moments, and that alone could explain this much. "
            "Take them more often (+RTS -i) in both, give both the same work, or add runs with --rerun.");
    if (result.excess == Excess::WithinSpread)
        finding.details.emplace_back(
            "The runs differ too much among themselves. Make the workload repeatable, leave out an odd baseline, or "
            "give at least three runs on each side.");
    if (const auto& culprit = result.culprit; culprit && result.verdict != Verdict::Pass) {
        const Unit part = result.baseline ? change_in(unit) : unit;
        finding.details.push_back(
            fmt::format("{}: {} ({}){}.", result.baseline ? "Most to blame" : "The largest part",
                        quote_name(culprit->key), format_value(culprit->amount, part),
                        !culprit->source.known() ? "" : ", at " + quote_name(Name::of_location(culprit->source))));
    }
    return finding;
}

}  // namespace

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

Finding describe_result(const RuleResult& result, const Analysis& run) {
    Finding finding = finding_of(result, run);
    const bool passes = result.verdict == Verdict::Pass;
    if (passes) finding.details.clear();
    if (passes && result.leak && result.leak->doubt != Doubt::None)
        finding.details.emplace_back("This is not called a leak; heapscope leaks says why.");
    if (result.rule != Rule::Data && !result.reason.empty())
        finding.details.push_back(capitalised(printable(result.reason)) + ".");
    return finding;
}

}  // namespace heapscope
