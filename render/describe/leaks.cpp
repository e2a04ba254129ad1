#include "render/describe/leaks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "analysis/ranking.h"
#include "analysis/shortage.h"
#include "analysis/stable_key.h"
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

std::string why_it_cannot_tell(const std::optional<Heap>& heap) {
    if (!heap)
        return "Cannot tell: this holds no sizes over time. +RTS -hT -i0.05 takes a heap profile without a rebuild.";
    if (is_all_filtered_out(*heap)) return "Cannot tell: --include and --exclude leave no band.";
    const std::size_t count = heap->censuses.size();
    if (heap->clock == Clock::Sequence)
        return fmt::format(
            "Cannot tell from {}: name {}, in the order that they were taken.", count_of(count, "census"),
            count < fewest_censuses_for_leaks ? fmt::format("at least {}", fewest_censuses_for_leaks) : "more");
    if (is_live_bytes(*heap))
        return fmt::format("Cannot tell from {}. +RTS -hT -i{} measures the heap often, and by band.",
                           count_of(count, "major collection"), suggested_interval(*heap));
    return fmt::format("Cannot tell from {}. Take them more often with +RTS -i{}, or give the program more work.",
                       count_of(count, "census"), suggested_interval(*heap));
}

}  // namespace

Finding describe_leak(const Leak& leak, const Heap& heap) {
    const Band& band = heap.bands[leak.suspects.front().band];
    Finding finding{.headline = headline_of(leak, heap)};
    if (!band.source.empty()) finding.details.push_back(fmt::format("Made at {}.", quote_name(band.source)));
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

Document describe_leaks(const Profile& profile, const std::optional<Heap>& heap, const LeakReport& report,
                        std::size_t top) {
    Document document = start_document(profile, "leaks");
    Table table{.key = "leaks",
                .label = top != 0 && report.leaks.size() > top ? fmt::format("The {} largest findings", top)
                                                               : "Findings, largest first",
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
    for (const Leak& leak : first_of(report.leaks, top)) {
        const Band& band = heap->bands[leak.suspects.front().band];
        const char* const confidence = confidence_words.at(static_cast<std::size_t>(leak.confidence));
        std::vector<std::string> names;
        std::vector<double> growths;
        for (const auto [id, growth] : leak.suspects) {
            names.push_back(heap->bands[id].name);
            growths.push_back(std::round(growth));
        }
        Finding finding = describe_leak(leak, *heap);
        finding.details.insert(finding.details.begin(),
                               fmt::format("Confidence: {}. The growth is {} of the mean heap.", confidence,
                                           format_percent(100 * leak.growth / report.mean_heap)));
        table.rows.push_back({band.name, kind_words.at(static_cast<std::size_t>(leak.kind)), leak.growth,
                              heap->clock == Clock::Sequence ? Value() : Value(leak.rate()), leak.since, leak.until,
                              confidence, if_given(band.source), names, growths,
                              plain_text(fmt::format("{}", fmt::join(finding.details, " ")))});
        table.findings.push_back(std::move(finding));
    }

    if (!report.can_tell) {
        document.tone = Tone::Doubtful;
        document.verdict = why_it_cannot_tell(heap);
    } else if (report.leaks.empty()) {
        document.tone = Tone::Good;
        document.verdict =
            fmt::format("No leak: in {}, nothing keeps growing by {} or more.",
                        count_of(heap->censuses.size(), is_live_bytes(*heap) ? "major collection" : "census"),
                        format_bytes(report.least_growth));
    } else {
        const Leak& worst = report.leaks.front();
        document.tone = Tone::Bad;
        document.verdict = fmt::format(
            "{}: {} in {}{}.", worst.kind == LeakKind::BuildUp ? "Memory builds up" : "Memory keeps growing",
            format_bytes(worst.growth),
            quote_name(heap->bands[worst.suspects.front().band].name) +
                (worst.suspects.size() > 1 ? " and others" : ""),
            report.leaks.size() > 1 ? ", and " + count_of(report.leaks.size() - 1, "smaller finding") : "");
    }
    document.sections.push_back({.facts = {{{"verdict"},
                                            !report.can_tell       ? "inconclusive"
                                            : report.leaks.empty() ? "clean"
                                                                   : "leak"},
                                           {{"leak_count", "", Unit::Count}, report.leaks.size()},
                                           {{"clock"}, heap ? Value(clock_words(heap->clock)) : Value()}},
                                 .tables = {std::move(table)}});
    return document;
}

}  // namespace heapscope
