#include "analysis/compare/digest.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>

#include "analysis/heap/figures.h"
#include "analysis/heap/grouping.h"
#include "analysis/runtime.h"
#include "analysis/stable_key.h"
#include "analysis/tree/costs.h"
#include "analysis/tree/prepare.h"
#include "parsers/error.h"
#include "parsers/unicode.h"

namespace heapscope {
namespace {

Seconds to_microseconds(Seconds time) { return std::round(time * 1e6) / 1e6; }

/// What sampling may have missed, judged from how the heap moves between censuses.
void add_noise(HeapDigest& digest, const Heap& heap, const HeapFigures& figures, const std::vector<double>& weights) {
    const auto total = [&](std::size_t i) { return static_cast<double>(heap.censuses[i].total); };
    const std::size_t count = heap.censuses.size();
    const std::size_t peak = figures.peak_census;
    if (count < 2 || heap.clock == Clock::Sequence) return;
    // It may have gone on rising for up to one more interval, unless the next census shows that it stayed.
    const double rise = total(peak) - total(peak > 0 ? peak - 1 : 1);
    digest.peak_noise =
        std::round(std::min(peak + 1 < count ? std::min(rise, total(peak) - total(peak + 1)) : rise, total(peak) / 2));

    double variance = 0;
    for (std::size_t i = 1; i + 1 < count; ++i)
        variance += std::pow(weights[i] * (total(i) - (total(i - 1) + total(i + 1)) / 2), 2) / 1.5;
    digest.mean_noise = std::round(std::sqrt(variance));

    const double near_peak = (figures.mean + total(peak)) / 2;
    digest.peak_censuses = 1;
    for (std::size_t i = peak; i > 0 && total(i - 1) >= near_peak; --i) ++digest.peak_censuses;
    for (std::size_t i = peak + 1; i < count && total(i) >= near_peak; ++i) ++digest.peak_censuses;
}

HeapDigest digest_heap(const Heap& heap, const LeakReport& leaks) {
    const HeapFigures figures = measure(heap);
    const std::vector<double> weights = census_weights(heap);
    HeapDigest digest{.breakdown = heap.breakdown,
                      .censuses = static_cast<double>(heap.censuses.size()),
                      .duration = to_microseconds(figures.duration)};
    if (heap.censuses.empty()) return digest;
    add_noise(digest, heap, figures, weights);

    std::vector<BandDigest> bands(heap.bands.size());
    double left = 1.0 / 3;
    for (std::size_t i = weights.size(); i-- > 0 && left > 0; left -= weights[i]) {
        for (const auto [band, bytes] : heap.censuses[i].sizes)
            bands[band].late_mean += 3 * std::min(weights[i], left) * static_cast<double>(bytes);
    }
    for (const Leak& leak : leaks.leaks) {
        for (const auto [band, growth] : leak.suspects) bands[band].leak = std::max(1.0, std::round(growth));
    }
    double late_mean = 0;
    for (BandId id = 0; id < bands.size(); ++id) {
        const BandFigures& own = figures.bands[id];
        const Band& band = heap.bands[id];
        late_mean += bands[id].late_mean;
        digest.whole.objects += static_cast<double>(band.objects.count);
        if (band.left_out == 0)
            digest.bands[band.name] = {static_cast<double>(own.peak),
                                       std::round(own.mean),
                                       std::round(bands[id].late_mean),
                                       static_cast<double>(own.at_heap_peak),
                                       static_cast<double>(band.objects.count),
                                       bands[id].leak,
                                       band.source};
    }
    digest.whole.at_heap_peak = digest.whole.peak = static_cast<double>(figures.peak);
    digest.whole.mean = std::round(figures.mean);
    digest.whole.late_mean = std::round(late_mean);
    return digest;
}

CostDigest digest_costs(const CallTree& tree, const Filter& filter) {
    CostDigest digest{.bytes = tree.has_allocation ? std::optional(std::round(tree.total.bytes)) : std::nullopt,
                      .time = to_microseconds(tree.total.ticks * tree.tick)};
    std::vector<CentreCost> costs = centre_costs(tree);
    rank_costs(costs, tree, Metric::Allocation);
    for (const CentreCost& cost : costs) {
        const CostCentre& centre = tree.centres[cost.centre];
        if (!passes(filter, centre)) continue;
        CentreDigest& sum = digest.centres[stable_key(centre)];
        sum.bytes += std::round(cost.self.bytes);
        sum.time = to_microseconds(sum.time + cost.self.ticks * tree.tick);
        if (sum.source.empty() && centre.has_source()) sum.source = centre.source;
    }
    return digest;
}

RuntimeDigest digest_runtime(const Runtime& runtime) {
    const RuntimeTotals totals = measure(runtime, false).totals;
    const auto tidy = [](std::optional<Seconds> time) {
        return time ? std::optional(to_microseconds(*time)) : std::nullopt;
    };
    return {totals.allocated,        totals.max_live,        totals.memory_in_use,      totals.gc_count,
            tidy(totals.gc_elapsed), tidy(totals.max_pause), tidy(totals.total_elapsed)};
}

/// The -L that a run's stacks were cut to, if they were.
std::size_t name_limit(const HeapDigest& heap) {
    std::vector<std::size_t> lengths;  // all the same, but for keys that lost a unique or had a character split
    for (const auto& [key, band] : heap.bands) {
        if (key.ends_with("...") && key.size() >= 8) lengths.push_back(key.size() + 1);
    }
    std::ranges::sort(lengths);
    return lengths.empty() ? SIZE_MAX : lengths[lengths.size() / 2];
}

void cut_keys(ComparedRun& run, std::size_t limit) {
    if (name_limit(*run.digest.heap) == limit) return;
    const auto cut = [limit](const std::string& key) {
        return key.size() > limit ? valid_utf8(key.substr(0, limit - 4)) + "..." : key;
    };
    std::map<std::string, BandDigest> bands;
    for (const auto& [key, band] : run.digest.heap->bands) {
        BandDigest& sum = bands[cut(key)];
        sum = {sum.peak + band.peak,
               sum.mean + band.mean,
               sum.late_mean + band.late_mean,
               sum.at_heap_peak + band.at_heap_peak,
               0,
               sum.leak + band.leak,
               band.mean > sum.mean ? band.source : sum.source};
    }
    run.digest.heap->bands = std::move(bands);
    if (!run.heap) return;
    for (Band& band : run.heap->bands) band.name = cut(band.name);
}

}  // namespace

std::set<std::string> telling_flags(const Run& run) {
    std::set<std::string> flags(run.rts_flags.begin(), run.rts_flags.end());
    for (const std::string_view start : {"-i", "-po", "-ol", "-s", "-S", "-t", "-r"})
        std::erase_if(flags, [start](std::string_view flag) { return flag.starts_with(start); });
    return flags;
}

ComparedRun prepare_run(Profile profile, const Filter& filter) {
    ComparedRun run{
        .digest = profile.digest.value_or(Digest{.run = profile.run, .finished = profile.diagnostics.complete()}),
        .diagnostics = profile.diagnostics,
        .markers = std::move(profile.markers)};
    run.digest.file = profile.file;
    if (profile.runtime) run.digest.runtime = digest_runtime(*profile.runtime);
    if (profile.tree) {
        set_aside_overheads(*profile.tree);
        run.digest.costs = digest_costs(*profile.tree, filter);
        run.tree = std::move(profile.tree);
    }
    const bool censused = profile.heap.has_value();
    run.heap = take_heap_or_live_bytes(profile);
    if (!run.heap) return run;
    sum_by_stable_key(*run.heap);
    run.leaks = find_leaks(*run.heap);
    if (censused) {
        run.digest.heap = digest_heap(*run.heap, run.leaks);
    } else if (!run.leaks.leaks.empty()) {
        run.digest.runtime->live_leak = std::round(run.leaks.leaks.front().growth);
    }
    return run;
}

void trim_digest(Digest& digest) {
    if (auto& heap = digest.heap) {
        heap->omitted_below = std::floor(heap->whole.mean / 4000);
        std::erase_if(heap->bands, [&](const auto& entry) {
            const BandDigest& band = entry.second;
            return band.leak == 0 && band.mean < heap->omitted_below && band.peak < heap->whole.peak / 200;
        });
    }
    if (auto& costs = digest.costs) {
        costs->omitted_below = std::floor(costs->bytes.value_or(0) / 4000);
        std::erase_if(costs->centres, [&](const auto& entry) {
            return entry.second.bytes <= costs->omitted_below && entry.second.time <= costs->time / 1000;
        });
    }
}

std::vector<std::string> align_runs(ComparedRun& now, std::span<ComparedRun> before) {
    std::vector<std::string> warnings;
    const auto stacks = [](const ComparedRun& run) {
        return run.digest.heap && run.digest.heap->breakdown == Breakdown::Stack;
    };
    std::size_t limit = stacks(now) ? name_limit(*now.digest.heap) : SIZE_MAX;
    for (const ComparedRun& run : before) {
        const Digest& a = run.digest;
        const Digest& b = now.digest;
        if (a.heap && b.heap && a.heap->breakdown != b.heap->breakdown && a.heap->breakdown != Breakdown::Unknown &&
            b.heap->breakdown != Breakdown::Unknown) {
            throw Error(
                "{} is by {} and {} is by {}, so their bands cannot be matched; profile both runs with the same -h "
                "flag",
                a.file, option_word(a.heap->breakdown), b.file, option_word(b.heap->breakdown));
        }
        if (stacks(run)) limit = std::min(limit, name_limit(*a.heap));
        const auto note = [&](std::string_view what, const std::string& first, const std::string& second, bool differ) {
            if (differ && !first.empty() && !second.empty())
                warnings.push_back(fmt::format("the {} differ, which can move the figures: {} in {}, and {} in {}",
                                               what, first, a.file, second, b.file));
        };
        note("programs", a.run.program, b.run.program, a.run.program != b.run.program);
        note("GHC versions", a.run.ghc_version, b.run.ghc_version, a.run.ghc_version != b.run.ghc_version);
        note("RTS flags", fmt::format("{}", fmt::join(a.run.rts_flags, " ")),
             fmt::format("{}", fmt::join(b.run.rts_flags, " ")), telling_flags(a.run) != telling_flags(b.run));
    }
    if (limit == SIZE_MAX) return warnings;
    if (stacks(now)) cut_keys(now, limit);
    for (ComparedRun& run : before) {
        if (stacks(run)) cut_keys(run, limit);
    }
    return warnings;
}

}  // namespace heapscope
