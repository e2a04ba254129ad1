#include "render/describe/leaks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <map>

#include "analysis/leaks/thresholds.h"
#include "analysis/ranking.h"
#include "analysis/shortage.h"
#include "parsers/unicode.h"
#include "render/describe/advice.h"
#include "render/describe/band_notes.h"
#include "render/describe/holders.h"
#include "render/describe/leak_finding.h"
#include "render/describe/resources.h"
#include "render/describe/run.h"
#include "render/document/rich_text.h"
#include "render/text/excerpt.h"
#include "render/text/quantities.h"
#include "render/text/steps.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

constexpr std::array confidence_words{"low", "medium", "high"};
constexpr std::array doubt_keys{"", "levels-off", "phases", "changes-form", "other-work", "trifle", "chance"};
constexpr std::array kind_words{"growth", "spread", "build-up"};

std::string why_it_cannot_tell(const Analysis& run) {
    const Heap* const heap = run.live_heap();
    if (heap == nullptr)
        return "Cannot tell: this holds no sizes over time. +RTS -hT -i0.05 takes a heap profile, in a build with "
               "-rtsopts.";
    if (heap->is_all_filtered_out()) return "Cannot tell: --include and --exclude leave no band.";
    const std::size_t count = heap->censuses.size();
    if (heap->clock == Clock::Sequence)
        return fmt::format(
            "Cannot tell from {}: name at least {}, in the order that they were taken.{}", count_of(count, "census"),
            threshold::censuses_to_clear,
            run.profile().snapshots.size() > 1 ? " heapscope retainers shows what grew between them." : "");
    if (!run.profile().heap)
        return fmt::format(
            "Cannot tell from {}. In a build with -rtsopts, +RTS -hT -i{} measures the heap often, and by band.",
            count_of(count, "major collection"), suggested_interval(*heap));
    if (heap->is_walked)
        return fmt::format("Cannot tell from {}. Give the program more work, since none is taken while it is idle.",
                           count_of(count, "census"));
    return fmt::format(
        "Cannot tell from {}. Give the program more work, since an idle one takes none, or take them more often with "
        "+RTS -i{}.",
        count_of(count, "census"), suggested_interval(*heap));
}

std::string_view confidence_word(const Leak& leak) {
    return confidence_words.at(static_cast<std::size_t>(leak.confidence));
}

/// A finding, with what the rules say of it and how sure it is.
Finding with_judgement(Finding finding, const RuleResult& result, const Analysis& run) {
    if (!result.reason.empty())
        finding.details.insert(finding.details.begin(), capitalised(printable(result.reason)) + ".");
    if (result.leak && result.leak->doubt == Doubt::None)
        finding.details.push_back(fmt::format("Confidence: {}. The growth is {} of the mean heap.",
                                              confidence_word(*result.leak),
                                              format_percent(100 * result.leak->growth / run.live_figures().mean)));
    return finding;
}

void add_resource_row(Table& table, const RuleResult& result, const Analysis& run) {
    const ResourceLeak& leak = *result.resource;
    const Finding& finding = table.findings.emplace_back(with_judgement(describe_finding(result, run), result, run));
    const bool is_memory = leak.resource == Resource::OutsideMemory;
    table.rows.push_back({leak.name,
                          is_memory ? "outside-heap" : "threads",
                          leak.bytes(),
                          leak.bytes() / (leak.until - leak.since),
                          leak.since,
                          leak.until,
                          "high",
                          {},
                          std::vector{leak.name},
                          std::vector{leak.bytes()},
                          plain_text(fmt::format("{} {}", finding.headline, fmt::join(finding.details, " "))),
                          {},
                          {},
                          {},
                          {}});
}

/// With the leaks of threads and of outside memory that have this verdict. They lead unless the heap's are larger.
std::vector<RuleResult> with_resources(std::vector<RuleResult> results, const LeakVerdict& leaks, Verdict verdict,
                                       const Analysis& run) {
    for (const RuleResult& result : leaks.resources) {
        const bool leads =
            results.empty() ||
            (results.front().leak && (!run.profile().heap || result.resource->bytes() > results.front().leak->growth));
        if (result.verdict == verdict) results.insert(leads ? results.begin() : results.end(), result);
    }
    return results;
}

/// The line that makes a leak's band, or else the last line of its holder's path. Empty if neither is found.
std::string guilty_line(const Band& band, const std::vector<const Holder*>& holders, const SourceLookup& sources) {
    const std::string code = code_at(band.source, binding_of(band.name), sources);
    const Step* const step = holders.empty() ? nullptr : last_step_with_line(holders.front()->path);
    return code.empty() && step != nullptr ? code_at(step->source, step->name, sources) : code;
}

Table table_of(std::string key, const std::string& label, const std::vector<RuleResult>& results, const Analysis& run,
               std::size_t top, const SourceLookup& sources) {
    Table table{.key = std::move(key),
                .label = label,
                .columns = {{"band"},
                            {"kind"},
                            {"growth_bytes", "", Unit::Size},
                            {"bytes_per_second", "", Unit::Size},
                            {"since_seconds", "", Unit::Time},
                            {"until_seconds", "", Unit::Time},
                            {"confidence"},
                            {"source"},
                            {"bands"},
                            {"band_growth_bytes", "", Unit::Size},
                            {"explanation"},
                            {"doubt"},
                            {"holder"},
                            {"other_holders"},
                            {"source_text"}},
                .explains_verdict = true};
    std::map<const Holder*, std::size_t> told_in;  // the number of the first finding that has each
    for (const RuleResult& result : first_of(results, top)) {
        if (!result.leak) {
            add_resource_row(table, result, run);
            continue;
        }
        const Heap& heap = *run.live_heap();
        const Leak& leak = *result.leak;
        const Band& band = heap.bands[leak.suspects.front().band];
        std::vector<std::string> names;
        std::vector<double> growths;
        for (const Suspect& suspect : leak.suspects) {
            names.push_back(heap.bands[suspect.band].name.label());
            growths.push_back(std::round(suspect.growth));
        }
        const std::vector<const Holder*> holders = run.holders_of_leak(leak);
        Finding finding = with_judgement(describe_finding(result, run, sources), result, run);
        table.rows.push_back({band.name, kind_words.at(static_cast<std::size_t>(leak.kind)), leak.growth,
                              heap.clock == Clock::Sequence ? Value() : Value(leak.rate()), leak.since, leak.until,
                              confidence_word(leak), band.source, names, growths,
                              plain_text(fmt::format("{}", fmt::join(finding.details, " "))),
                              if_given(doubt_keys.at(static_cast<std::size_t>(leak.doubt))),
                              holders.empty() ? Value() : holders_value(std::span(holders).first(1), true),
                              holders_value(std::span(holders).subspan(holders.empty() ? 0 : 1), false),
                              if_given(guilty_line(band, holders, sources))});
        // Each row is whole, but people read a holder once.
        if (!holders.empty() && !told_in.try_emplace(holders.front(), table.rows.size()).second)
            finding = with_judgement(describe_finding(result, run, sources, told_in.at(holders.front())), result, run);
        table.findings.push_back(std::move(finding));
    }
    if (const auto rest = std::span(results).subspan(table.rows.size()); !rest.empty()) {
        table.rest = {count_of(rest.size(), "more finding"), {}, growth_of(rest)};
        table.rest->resize(table.columns.size());
        table.findings.push_back({fmt::format("And {}, with {} in all.", count_of(rest.size(), "more finding"),
                                              format_bytes(growth_of(rest)))});
    }
    return table;
}

std::string verdict_of(const Analysis& run, const LeakVerdict& leaks, const std::vector<RuleResult>& failing) {
    const Heap* const heap = run.live_heap();
    if (!failing.empty() && !failing.front().leak)
        return describe_resource_leak(*failing.front().resource, run).headline;
    if (!failing.empty()) {
        const Leak& worst = *leaks.failing.front().leak;
        const std::string name = quote_with_meaning(heap->bands[worst.suspects.front().band].name);
        std::string where = worst.suspects.size() > 1 ? name + " and others" : name;
        if (leaks.failing.size() > 1)
            where = fmt::format("{}; look first at {}", count_of(leaks.failing.size(), "finding"), name);
        const auto& threads = leaks.failing.front().resource;
        const std::vector<const Holder*> holders = run.holders_of_leak(worst);
        const std::string kept =
            holders.empty() ? "" : fmt::format(" It is kept by {}.", step_words(holders.front()->path.back()));
        return fmt::format("{}: {} in {}.{}{}",
                           worst.kind == LeakKind::BuildUp ? "Memory builds up" : "Memory keeps growing",
                           format_bytes(growth_of(leaks.failing)), where, kept,
                           threads ? " " + describe_resource_leak(*threads, run).headline : "");
    }
    if (!run.leaks().can_tell) return why_it_cannot_tell(run);
    if (!leaks.doubt.empty())
        return fmt::format("Cannot tell: no leak shows in what was read, but {}.", printable(leaks.doubt));
    const std::size_t excused = leaks.excused_count();
    const std::string censuses = count_of(heap->censuses.size(), !run.profile().heap ? "major collection" : "census");
    std::string found = leaks.observed.empty() ? fmt::format(": in {}, nothing keeps growing by {} or more", censuses,
                                                             format_bytes(run.leaks().least_growth))
                                               : fmt::format(" in {}, but {} to look at", censuses,
                                                             count_of(leaks.observed.size(), "observation"));
    if (excused > 0) found = fmt::format(", apart from {} that the rules let pass", count_of(excused, "finding"));
    return fmt::format("No leak{}. {}", found,
                       run.profile().resident.empty() ? "This covers the Haskell heap only, and not memory from malloc."
                                                      : "This covers memory outside the Haskell heap too.");
}

}  // namespace

Document describe_leaks(const Analysis& run, const Comparison& comparison, std::size_t top,
                        const SourceLookup& sources) {
    constexpr std::array verdict_words{"clean", "inconclusive", "leak"};
    const LeakVerdict& leaks = comparison.leaks;
    Document document = start_document(run.profile(), "leaks");
    document.diagnostics = comparison.diagnostics;
    document.tone = tone_of(leaks.verdict);
    const std::vector<RuleResult> failing = with_resources(leaks.failing, leaks, Verdict::Fail, run);
    document.verdict = verdict_of(run, leaks, failing) + coverage_of(run);
    if (const std::string warning = memory_warning(run); !warning.empty() && failing.empty()) {
        document.verdict += " But much memory is held needlessly. " + warning;
        document.tone = Tone::Doubtful;
    }
    if (comparison.verdict == Verdict::Fail && leaks.verdict != Verdict::Fail)
        document.verdict += " The run does exceed a budget, which heapscope check shows.";

    const Heap* const heap = run.live_heap();
    document.sections.push_back(
        {.facts = {{{"verdict"}, verdict_words.at(static_cast<std::size_t>(leaks.verdict))},
                   {{"leak_count", "", Unit::Count}, failing.size()},
                   {{"clock"}, heap != nullptr ? Value(clock_words(heap->clock)) : Value()}},
         .tables = {table_of("leaks", "Findings, worst first", failing, run, top, sources),
                    table_of("observations", "Growth that is not called a leak",
                             with_resources(leaks.observed, leaks, Verdict::Pass, run), run, top, sources),
                    describe_rising_counts(run.profile())}});
    return document;
}

}  // namespace heapscope
