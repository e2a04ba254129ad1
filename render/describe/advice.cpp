#include "render/describe/advice.h"

#include <fmt/format.h>

#include "render/text/quantities.h"

namespace heapscope {
namespace {

std::string more_gc_time(const Advice& advice) {
    return advice.cost >= 0.01 ? fmt::format(", which adds about {} to this run", format_seconds(advice.cost)) : "";
}

std::string memory_advice_words(const Advice& advice, const MemoryAccount& peak) {
    const std::string gain = fmt::format("should bring that down to about {}", format_bytes(advice.expected));
    const auto share = [&](MemoryPart part) {
        return fmt::format("{} of the {} held", format_bytes(peak.size_of(part)), format_bytes(advice.now));
    };
    switch (advice.remedy) {
        case Remedy::SmallerNursery:
            return fmt::format(
                "The nursery is {}. +RTS {} {}. The cost is more minor collections, each of them shorter.",
                share(MemoryPart::Nursery), advice.flag, gain);
        case Remedy::MovableStrings:
            return fmt::format(
                "Pinned blocks, each kept whole by a few small ByteStrings, waste {}. Storing those strings as "
                "ShortByteString or Text {}. The cost is one copy of each string as it is stored.",
                share(MemoryPart::PinnedWaste), gain);
        case Remedy::Compaction:
            return fmt::format(
                "The room to collect is {}. +RTS -c compacts old data where it lies, and {}. Major collections then "
                "take about three times as long{}.",
                share(MemoryPart::Room), gain, more_gc_time(advice));
        default:
            return fmt::format(
                "+RTS {} collects old data sooner, and should bring the {} held down to about {}. The cost is more "
                "major collections{}.",
                advice.flag, format_bytes(advice.now), format_bytes(advice.expected), more_gc_time(advice));
    }
}

}  // namespace

std::string_view remedy_key(Remedy remedy) {
    constexpr std::array keys{"smaller-nursery",  "movable-strings", "compaction",    "smaller-factor",
                              "fewer-gc-threads", "larger-nursery",  "larger-factor", "nonmoving"};
    return keys.at(static_cast<std::size_t>(remedy));
}

std::string advice_words(const Advice& advice, const Analysis& run) {
    if (advice.is_for_memory()) return memory_advice_words(advice, *run.memory().peak);
    const RuntimeFigures& figures = run.runtime_figures();
    const std::string gain = fmt::format("+RTS {} should cut the time in GC from {} to about {}", advice.flag,
                                         format_seconds(advice.now), format_seconds(advice.expected));
    switch (advice.remedy) {
        case Remedy::FewerGcThreads:
            return fmt::format(
                "{} threads collect, but the work is shared at a balance of only {}, so most of them spin. +RTS {} "
                "should {}. Pauses may grow a little.",
                figures.gc_threads, format_percent(100 * figures.totals.balance.value_or(0)), advice.flag,
                advice.now > 0 ? fmt::format("cut the CPU time in GC from {} to about {}", format_seconds(advice.now),
                                             format_seconds(advice.expected))
                               : "free their cores");
        case Remedy::LargerNursery:
            return fmt::format("Minor collections copy much data that dies soon after. {}. The cost is {} more memory.",
                               gain, format_bytes(advice.cost));
        case Remedy::LargerFactor:
            return fmt::format(
                "Major collections copy the same old data again and again. {}. The cost is up to {} more memory.", gain,
                format_bytes(advice.cost));
        default:
            return fmt::format(
                "Major collections stop the program for up to {}. {} collects old data while the program runs, which "
                "should shorten the longest pause, at best to the {} of a minor collection. It costs more CPU time and "
                "memory{}.",
                format_seconds(advice.now),
                run.profile().run.threaded == true ? "+RTS --nonmoving-gc"
                                                   : "In a build with -threaded, +RTS --nonmoving-gc",
                format_seconds(advice.expected),
                run.profile().run.threaded == true ? "" : ", and without -threaded it makes pauses longer");
    }
}

std::string memory_warning(const Analysis& run) {
    const std::vector<Advice> advice = run.advice();
    return !advice.empty() && advice.front().ends_waste() ? advice_words(advice.front(), run) : "";
}

}  // namespace heapscope
