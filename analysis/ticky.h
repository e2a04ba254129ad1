// Ranks ticky counters.
#pragma once

#include <algorithm>

#include "analysis/pattern.h"
#include "analysis/ranking.h"
#include "parsers/model/profile.h"

namespace heapscope {

struct TickyRanking {
    std::vector<TickyCounter> counters;
    std::size_t rest_count = 0;
    TickyCounter rest;
    TickyCounter total;
};

/// By what each allocates, or by its entries.
[[nodiscard]] inline TickyRanking rank_counters(std::vector<TickyCounter> counters, bool by_entries, std::size_t top,
                                                const Filter& filter) {
    TickyRanking ranking{.rest_count = counters.size()};
    const auto add = [](TickyCounter& sum, const TickyCounter& counter, double sign) {
        sum.entries += sign * counter.entries;
        sum.allocated += sign * counter.allocated;
        sum.allocated_as += sign * counter.allocated_as;
    };
    for (const TickyCounter& counter : counters) add(ranking.total, counter, 1);
    std::erase_if(counters,
                  [&](const TickyCounter& counter) { return !filter.passes({counter.name, counter.source.text()}); });
    std::ranges::stable_sort(counters, std::greater{}, [&](const TickyCounter& counter) {
        return std::pair(by_entries ? 0 : counter.allocated, counter.entries);
    });
    ranking.counters = first_of(std::move(counters), top);
    ranking.rest_count -= ranking.counters.size();
    ranking.rest = ranking.total;
    for (const TickyCounter& counter : ranking.counters) add(ranking.rest, counter, -1);
    return ranking;
}

}  // namespace heapscope
