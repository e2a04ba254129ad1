#include "analysis/compare/align.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <span>

#include "parsers/error.h"
#include "parsers/unicode.h"

namespace heapscope {
namespace {

/// The -L that a run's stacks were cut to, if they were.
std::size_t name_limit(const HeapMeasurements& heap) {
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
    std::map<std::string, BandMeasurements> bands;
    for (const auto& [key, band] : run.digest.heap->bands) {
        BandMeasurements& sum = bands[cut(key)];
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
    std::erase_if(flags,
                  [](std::string_view flag) { return !flag.starts_with('-'); });  // part of a path with a blank in it
    for (const std::string_view start : {"-i", "-po", "-ol", "-s", "-S", "-t", "-r"})
        std::erase_if(flags, [start](std::string_view flag) { return flag.starts_with(start); });
    return flags;
}

std::vector<std::string> align_runs(ComparedRun& now, std::span<ComparedRun> before) {
    std::vector<std::string> warnings;
    const auto stacks = [](const ComparedRun& run) {
        return run.digest.heap && run.digest.heap->breakdown == Breakdown::Stack;
    };
    std::size_t limit = stacks(now) ? name_limit(*now.digest.heap) : SIZE_MAX;
    for (const ComparedRun& run : before) {
        const Measurements& a = run.digest;
        const Measurements& b = now.digest;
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
