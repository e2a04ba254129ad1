// The meaning of `--top N`: the first N, where 0 is all.
#pragma once

#include <algorithm>
#include <vector>

namespace heapscope {

template <class Item>
[[nodiscard]] std::vector<Item> first_of(std::vector<Item> ranking, std::size_t top) {
    if (top != 0 && ranking.size() > top)
        ranking.erase(ranking.begin() + static_cast<std::ptrdiff_t>(top), ranking.end());
    return ranking;
}

/// Sorts no more than is kept. `before` must leave no ties.
template <class Item, class Before>
void keep_top(std::vector<Item>& items, std::size_t top, Before before) {
    if (top != 0 && items.size() > top)
        std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(top), before);
    items = first_of(std::move(items), top);
    std::ranges::sort(items, before);
}

}  // namespace heapscope
