#include "analysis/compare/align.h"

#include <fmt/ranges.h>

#include <utility>

#include "parsers/band_names.h"
#include "parsers/command_line.h"
#include "parsers/error.h"
#include "parsers/unicode.h"

namespace heapscope {
namespace {

/// The -L that a run's stacks were cut to, if they were.
std::size_t stack_length_of(const Measurements& run) {
    if (!run.heap || run.heap->breakdown != Breakdown::Stack) return SIZE_MAX;
    std::vector<std::size_t> lengths;  // all the same, but for keys that lost a unique or had a character split
    for (const auto& [key, band] : run.heap->bands) {
        // -L cuts in the middle of the text. A stack that was too deep to keep is cut after a frame, at any length.
        const auto* const stack = band.name.as<Name::Stack>();
        if (stack != nullptr && stack->is_cut() && stack->frames.size() <= deepest_stack && key.size() >= 8)
            lengths.push_back(key.size() + 1);
    }
    std::ranges::sort(lengths);
    return lengths.empty() ? SIZE_MAX : lengths[lengths.size() / 2];
}

void require_comparable(const Measurements& before, const Measurements& now) {
    const auto breakdown = [](const Measurements& run) { return run.heap ? run.heap->breakdown : Breakdown::Unknown; };
    if (breakdown(before) != breakdown(now) && breakdown(before) != Breakdown::Unknown &&
        breakdown(now) != Breakdown::Unknown)
        throw Error(
            "{} is by {} and {} is by {}, so their bands cannot be matched; profile both runs with the same -h flag",
            before.file, option_word(breakdown(before)), now.file, option_word(breakdown(now)));
}

}  // namespace

std::set<std::string> telling_flags(const std::vector<std::string>& rts_flags) {
    std::set<std::string> flags(rts_flags.begin(), rts_flags.end());
    std::erase_if(flags, [](std::string_view flag) { return flag.starts_with("-i"); });
    for (const std::string_view start : flags_with_paths)
        std::erase_if(flags, [start](std::string_view flag) { return flag.starts_with(start); });
    return flags;
}

Alignment::Alignment(const Measurements& now, std::span<const Baseline> baselines)
    : stack_length_(stack_length_of(now)) {
    std::set<std::string_view> noted;  // once for each kind of difference, however many baselines have it
    for (const Baseline& baseline : baselines) {
        const Measurements& before = *baseline.measurements;
        require_comparable(before, now);
        stack_length_ = std::min(stack_length_, stack_length_of(before));

        const auto note = [&](std::string_view what, const std::string& first, const std::string& second, bool differ) {
            if (differ && !first.empty() && !second.empty() && noted.insert(what).second)
                warnings_.push_back(
                    fmt::format("the {} differ, which can move the figures: {} in the baseline {}, and {} in {}", what,
                                first, before.file, second, now.file));
        };
        if (before.arguments_digest && now.arguments_digest && before.arguments_digest != now.arguments_digest &&
            !std::exchange(arguments_differ_, true))
            warnings_.push_back(
                fmt::format("the program had other arguments in {} than in the baseline {}, so the workload may differ",
                            now.file, before.file));
        const Run& a = before.run;
        const Run& b = now.run;
        note("programs", a.program, b.program, a.program != b.program);
        note("GHC versions", a.ghc_version, b.ghc_version, a.ghc_version != b.ghc_version);
        note("RTS flags", fmt::format("{}", fmt::join(a.rts_flags, " ")),
             fmt::format("{}", fmt::join(b.rts_flags, " ")), telling_flags(a.rts_flags) != telling_flags(b.rts_flags));
    }
}

Name Alignment::cut(const Name& key) const {
    if (key.text().size() <= stack_length_ || key.as<Name::Stack>() == nullptr) return key;
    return parse_name(valid_utf8(key.text().substr(0, stack_length_ - 4)) + "...", Breakdown::Stack);
}

std::shared_ptr<const Measurements> Alignment::apply(std::shared_ptr<const Measurements> run) const {
    const auto is_too_long = [&](const auto& entry) { return entry.first.size() > stack_length_; };
    if (stack_length_ == SIZE_MAX || !run->heap || std::ranges::none_of(run->heap->bands, is_too_long)) return run;

    auto aligned = std::make_shared<Measurements>(*run);
    aligned->heap->bands.clear();
    for (const auto& [key, band] : run->heap->bands) {
        const Name name = cut(band.name);
        BandMeasurements& sum = aligned->heap->bands[name.text()];
        sum = {sum.peak + band.peak,
               sum.mean + band.mean,
               sum.middle_mean + band.middle_mean,
               sum.late_mean + band.late_mean,
               sum.at_heap_peak + band.at_heap_peak,
               0,

               name,
               band.mean > sum.mean ? band.source : sum.source};
    }
    return aligned;
}

}  // namespace heapscope
