// Tests all bands together, and decides which of those that grow are leaking.
#pragma once

#include "analysis/leaks/leaks.h"
#include "analysis/leaks/trend.h"

namespace heapscope {

/// A band that grows.
struct Grower {
    std::size_t row = 0;  // of the series; one past the last stands for the whole heap
    Rise rise;
    Confidence confidence = Confidence::Low;
    Doubt doubt = Doubt::None;
};

/// `heap_size` is what shares of the heap are taken of.
[[nodiscard]] std::vector<Grower> find_growers(const HeapSeries& heap, double heap_size);

/// The least growth that is a leak.
[[nodiscard]] double least_leak(double heap_size);

}  // namespace heapscope
