#include "render/describe/leaks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "analysis/ranking.h"
#include "analysis/shortage.h"
#include "parsers/unicode.h"
#include "render/describe/band_notes.h"
#include "render/describe/run.h"
#include "render/document/rich_text.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

constexpr std::array confidence_words{"low", "medium", "high"};
constexpr std::array kind_words{"growth", "spread", "build-up"};

std::string moment(Seconds time, Clock clock) {
    return clock == Clock::Sequence ? fmt::format("census {}", time) : format_seconds(time);
}

std::string headline_of(const Leak& leak, const Heap& heap) {
    const std::string name = quote_name(heap.bands[leak.suspects.front().band].name);
    const std::string since = moment(leak.since, heap.clock);
    const std::string growth = format_bytes(leak.growth);
    const std::string rate = format_bytes(leak.rate()) + (heap.clock == Clock::Sequence ? " a census" : "/s");
    if (leak.kind == LeakKind::BuildUp)
        return fmt::format("The heap builds up by {} from {} to {} before it lets go, most of all in {}.", growth,
                           since, moment(leak.until, heap.clock), name);
    if (leak.kind == LeakKind::Spread)
        return fmt::format("The heap keeps growing, by {} since {} ({}), in one band after another; {} gains most.",
                           growth, since, rate, name);
    if (leak.suspects.size() == 1)
        return fmt::format("{} keeps growing, by {} since {} ({}).", name, growth, since, rate);
    return fmt::format("{} and {} keep growing in step, by {} since {} ({}).", name,
                       count_of(leak.suspects.size() - 1, "other band"), growth, since, rate);
}

std::string why_it_cannot_tell(const Analysis& run) {
    const Heap* const heap = run.live_heap();
    if (heap == nullptr)
        return "Cannot tell: this holds no sizes over time. +RTS -hT -i0.05 takes a heap profile, in a build with "
               "-rtsopts.";
    if (heap->is_all_filtered_out()) return "Cannot tell: --include and --exclude leave no band.";
    const std::size_t count = heap->censuses.size();
    if (heap->clock == Clock::Sequence)
        return fmt::format(
            "Cannot tell from {}: name {}, in the order that they were taken.", count_of(count, "census"),
            count < fewest_censuses_for_leaks ? fmt::format("at least {}", fewest_censuses_for_leaks) : "more");
    if (!run.profile().heap)
        return fmt::format(
            "Cannot tell from {}. In a build with -rtsopts, +RTS -hT -i{} measures the heap often, and by band.",
            count_of(count, "major collection"), suggested_interval(*heap));
    return fmt::format(
        "Cannot tell from {}. Give the program more work, since an idle one takes none, or take them more often with "
        "+RTS -i{}.",
        count_of(count, "census"), suggested_interval(*heap));
}

Table table_of(std::string key, const std::string& label, const std::vector<RuleResult>& results, const Analysis& run,
               std::size_t top) {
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
                            {"explanation"}}};
    for (const RuleResult& result : first_of(results, top)) {
        const Heap& heap = *run.live_heap();
        const Leak& leak = *result.leak;
        const Band& band = heap.bands[leak.suspects.front().band];
        const char* const confidence = confidence_words.at(static_cast<std::size_t>(leak.confidence));
        std::vector<std::string> names;
        std::vector<double> growths;
        for (const auto [id, growth] : leak.suspects) {
            names.push_back(heap.bands[id].name.label());
            growths.push_back(std::round(growth));
        }
        Finding finding = describe_leak(leak, heap);
        finding.details.insert(finding.details.begin(),
                               fmt::format("Confidence: {}. The growth is {} of the mean heap.", confidence,
                                           format_percent(100 * leak.growth / run.live_figures().mean)));
        if (!result.reason.empty())
            finding.details.insert(finding.details.begin(), capitalised(printable(result.reason)) + ".");
        table.rows.push_back({band.name, kind_words.at(static_cast<std::size_t>(leak.kind)), leak.growth,
                              heap.clock == Clock::Sequence ? Value() : Value(leak.rate()), leak.since, leak.until,
                              confidence, band.source, names, growths,
                              plain_text(fmt::format("{}", fmt::join(finding.details, " ")))});
        table.findings.push_back(std::move(finding));
    }
    if (const auto rest = std::span(results).subspan(table.rows.size()); !rest.empty()) {
        table.rest = {count_of(rest.size(), "smaller finding"), {}, growth_of(rest)};
        table.rest->resize(table.columns.size());
        table.findings.push_back({fmt::format("And {}, with {} in all.", count_of(rest.size(), "smaller finding"),
                                              format_bytes(growth_of(rest)))});
    }
    return table;
}

std::string verdict_of(const Analysis& run, const LeakVerdict& leaks) {
    const Heap* const heap = run.live_heap();
    if (leaks.verdict == Verdict::Fail) {
        const Leak& worst = *leaks.failing.front().leak;
        return fmt::format(
            "{}: {} in {}{}{}.", worst.kind == LeakKind::BuildUp ? "Memory builds up" : "Memory keeps growing",
            format_bytes(worst.growth), quote_name(heap->bands[worst.suspects.front().band].name),
            worst.suspects.size() > 1 ? " and others" : "",
            leaks.failing.size() > 1 ? ", and " + count_of(leaks.failing.size() - 1, "smaller finding") : "");
    }
    if (!run.leaks().can_tell) return why_it_cannot_tell(run);
    if (!leaks.doubt.empty())
        return fmt::format("Cannot tell: no leak shows in what was read, but {}.", printable(leaks.doubt));
    if (!leaks.excused.empty())
        return fmt::format("No leak, apart from {} that the rules let pass.",
                           count_of(leaks.excused.size(), "finding"));
    return fmt::format("No leak: in {}, nothing keeps growing by {} or more.",
                       count_of(heap->censuses.size(), !run.profile().heap ? "major collection" : "census"),
                       format_bytes(run.leaks().least_growth));
}

}  // namespace

Finding describe_leak(const Leak& leak, const Heap& heap) {
    const Band& band = heap.bands[leak.suspects.front().band];
    Finding finding{.headline = headline_of(leak, heap)};
    if (band.source.known())
        finding.details.push_back(fmt::format("Made at {}.", quote_name(Name::of_location(band.source))));
    if (leak.suspects.size() > 1) {
        std::vector<std::string> parts;
        for (const auto [id, growth] : first_of(leak.suspects, 4))
            parts.push_back(fmt::format("{} +{}", quote_name(heap.bands[id].name), format_bytes(growth)));
        if (leak.suspects.size() > parts.size())
            parts.push_back(fmt::format("and {} more", leak.suspects.size() - parts.size()));
        finding.details.push_back(fmt::format("Bands: {}.", fmt::join(parts, ", ")));
    }
    const BandNote note = note_on(band.name, heap.breakdown).value_or(general_note(heap.breakdown));
    finding.details.push_back(fmt::format("{} {}", note.what, note.advice));
    if (leak.kind == LeakKind::BuildUp)
        finding.details.emplace_back(
            "A build-up is data that is all made before any is consumed. One strict pass runs in constant space.");
    finding.details.push_back(fmt::format("Next: {}", next_profile(heap.breakdown)));
    return finding;
}

Document describe_leaks(const Analysis& run, const Comparison& comparison, std::size_t top) {
    constexpr std::array verdict_words{"clean", "inconclusive", "leak"};
    const LeakVerdict& leaks = comparison.leaks;
    Document document = start_document(run.profile(), "leaks");
    document.diagnostics = comparison.diagnostics;
    document.tone = tone_of(leaks.verdict);
    document.verdict = verdict_of(run, leaks) + coverage_of(run);
    if (comparison.verdict == Verdict::Fail && leaks.verdict != Verdict::Fail)
        document.verdict += " The run does exceed a budget, which heapscope check shows.";

    const Heap* const heap = run.live_heap();
    document.sections.push_back(
        {.facts = {{{"verdict"}, verdict_words.at(static_cast<std::size_t>(leaks.verdict))},
                   {{"leak_count", "", Unit::Count}, leaks.failing.size()},
                   {{"clock"}, heap != nullptr ? Value(clock_words(heap->clock)) : Value()}},
         .tables = {table_of("leaks", "Findings, largest first", leaks.failing, run, top),
                    table_of("observations", "Growth that is not called a leak", leaks.excused, run, top)}});
    return document;
}

}  // namespace heapscope
