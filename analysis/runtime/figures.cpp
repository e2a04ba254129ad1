#include "analysis/runtime/figures.h"

#include <algorithm>
#include <cmath>

namespace heapscope {
namespace {

template <class Series, class Amount>
std::optional<double> sum_of(const Series& series, Amount amount) {
    double sum = 0;
    for (const auto& item : series) sum += static_cast<double>(item.*amount);
    return series.empty() ? std::nullopt : std::optional(sum);
}

std::optional<double> highest_of(const std::deque<Reading>& series) {
    return series.empty() ? std::nullopt
                          : std::optional(static_cast<double>(std::ranges::max(series, {}, &Reading::bytes).bytes));
}

std::optional<double> ratio(std::optional<double> part, std::optional<double> whole) {
    return part && whole > 0 ? std::optional(*part / *whole) : std::nullopt;
}

void fill_in(std::optional<double>& figure, std::optional<double> derived) {
    if (!figure) figure = derived;
}

void add_pauses(RuntimeFigures& figures, const std::deque<Interval>& pauses, Seconds resolution) {
    if (pauses.empty()) return;
    std::vector<Seconds> lengths;
    for (const Interval& pause : pauses) lengths.push_back(pause.length);
    const auto percentile = [&](double share) {  // by nearest rank
        const auto rank =
            lengths.begin() + static_cast<std::ptrdiff_t>(std::ceil(share * static_cast<double>(lengths.size()))) - 1;
        std::ranges::nth_element(lengths, rank);
        return *rank < resolution ? std::nullopt : std::optional(*rank);
    };
    figures.resolution = resolution;
    figures.median_pause = percentile(0.5);
    figures.p90_pause = percentile(0.9);
    figures.p99_pause = percentile(0.99);
    const auto paused = sum_of(pauses, &Interval::length);
    fill_in(figures.totals.max_pause, percentile(1));
    if (!figures.median_pause) return;  // pauses that are mostly rounded to nothing do not add up to anything true
    fill_in(figures.totals.gc_elapsed, paused);
    fill_in(figures.totals.mean_pause, ratio(paused, static_cast<double>(pauses.size())));
}

/// What is allocated before a collection, and what it copies, is all that the heap can grow by before it is next read.
double most_added_by_one_collection(const Runtime& runtime) {
    Bytes most = 0;
    auto reading = runtime.allocated.begin();
    for (const Collection& collection : runtime.collections) {
        Bytes added = collection.copied;
        for (; reading != runtime.allocated.end() && reading->time <= collection.time; ++reading)
            added += reading->bytes;
        most = std::max(most, added);
    }
    return static_cast<double>(most);
}

std::vector<GenerationTotals> generations_of(const Runtime& runtime, bool has_true_pauses) {
    constexpr std::size_t most_generations = 10;
    std::vector<GenerationTotals> generations;
    for (const Collection& collection : runtime.collections) {
        const std::size_t number = std::min<std::size_t>(collection.generation, most_generations - 1);
        generations.resize(std::max(generations.size(), number + 1));
        GenerationTotals& totals = generations[number];
        ++totals.count;
        totals.parallel_count += collection.threads > 1 ? 1 : 0;
        totals.copied = totals.copied.value_or(0) + static_cast<double>(collection.copied);
        if (has_true_pauses) totals.elapsed = totals.elapsed.value_or(0) + collection.pause;
        if (collection.pause > 0) totals.max_pause = std::max(totals.max_pause.value_or(0), collection.pause);
    }
    // The statistics have the times exactly, and the list of collections adds what each copied.
    std::vector<GenerationTotals> stated = runtime.stated_generations;
    for (std::size_t i = 0; i < std::min(stated.size(), generations.size()); ++i)
        stated[i].copied = generations[i].copied;
    return stated.empty() ? generations : stated;
}

void add_collections(RuntimeFigures& figures, const Runtime& runtime) {
    figures.generations = generations_of(runtime, figures.median_pause.has_value());
    figures.worst_pauses.resize(std::min<std::size_t>(5, runtime.collections.size()));
    std::ranges::partial_sort_copy(runtime.collections, figures.worst_pauses, std::greater{}, &Collection::pause,
                                   &Collection::pause);
    std::erase_if(figures.worst_pauses, [](const Collection& collection) { return collection.pause <= 0; });

    double copied = 0;
    double balanced = 0;
    for (const Collection& collection : runtime.collections) {
        figures.gc_threads = std::max(figures.gc_threads, collection.threads);
        copied += collection.threads > 1 ? static_cast<double>(collection.copied) : 0;
        balanced += collection.threads > 1 ? static_cast<double>(collection.balanced) : 0;
        if (collection.wait <= 0) continue;
        figures.waiting = figures.waiting.value_or(0) + collection.wait;
        figures.longest_wait = std::max(figures.longest_wait.value_or(0), collection.wait);
    }
    if (balanced > 0) fill_in(figures.totals.balance, ratio(std::min(balanced, copied), copied));
    if (runtime.stated.balance && figures.gc_threads == 1) figures.gc_threads = runtime.capabilities.value_or(1);
}

class TimeBuckets {
public:
    TimeBuckets(const Runtime& runtime, std::size_t count)
        : start_(runtime.start), length_((runtime.end - runtime.start) / static_cast<double>(count)) {
        for (std::size_t i = 0; i < count && length_ > 0; ++i)
            series.times.push_back(start_ + (static_cast<double>(i) + 0.5) * length_);
        series.values.resize(series.times.size());
    }
    [[nodiscard]] Seconds length() const { return length_; }
    [[nodiscard]] std::size_t at(Seconds time) const {
        return static_cast<std::size_t>(
            std::clamp((time - start_) / length_, 0.0, static_cast<double>(series.times.size() - 1)));
    }

    TimeSeries series;

private:
    Seconds start_;
    Seconds length_;
};

}  // namespace

TimeSeries longest_pauses(const Runtime& runtime, std::size_t most_buckets) {
    TimeBuckets buckets(runtime, most_buckets);
    if (runtime.pauses.empty() || buckets.series.times.empty()) return {};
    for (const auto [time, length] : runtime.pauses) {
        double& longest = buckets.series.values[buckets.at(time)];
        longest = std::max(longest, length);
    }
    return std::move(buckets.series);
}

TimeSeries allocation_rates(const Runtime& runtime, std::size_t most_buckets) {
    TimeBuckets buckets(runtime, most_buckets);
    auto& [times, rates] = buckets.series;
    if (runtime.allocated.empty() || times.empty()) return {};
    // Each capability reports at the same collection, so readings within one stretch are taken together.
    Seconds from = runtime.start;
    double bytes = 0;
    for (auto reading = runtime.allocated.begin(); reading != runtime.allocated.end(); ++reading) {
        bytes += static_cast<double>(reading->bytes);
        const Seconds to = std::max(reading->time, from + buckets.length() * 1e-6);
        if (reading + 1 != runtime.allocated.end() && (reading + 1)->time - to < buckets.length() / 8 &&
            to - from < buckets.length())
            continue;
        for (std::size_t i = buckets.at(from); i <= buckets.at(to); ++i) {
            const Seconds overlap =
                std::min(to, times[i] + buckets.length() / 2) - std::max(from, times[i] - buckets.length() / 2);
            rates[i] += bytes * std::max(0.0, overlap) / (to - from) / buckets.length();
        }
        from = to;
        bytes = 0;
    }
    return std::move(buckets.series);
}

std::deque<Reading> before_exit(std::deque<Reading> live, const Runtime& runtime) {
    if (live.size() < 2) return live;
    const bool is_last_collection =
        runtime.collections.size() < 2 || live.back().time > runtime.collections[runtime.collections.size() - 2].time;
    if (is_last_collection && live.back().bytes < live[live.size() - 2].bytes / 2) live.pop_back();
    return live;
}

RuntimeFigures measure(const Runtime& runtime) {
    RuntimeFigures figures{.totals = runtime.stated};
    RuntimeTotals& totals = figures.totals;
    fill_in(totals.allocated, sum_of(runtime.allocated, &Reading::bytes));
    fill_in(totals.copied, sum_of(runtime.collections, &Collection::copied));
    fill_in(totals.max_live, highest_of(runtime.live));
    fill_in(totals.memory_in_use, highest_of(runtime.heap_size));
    fill_in(totals.major_count, sum_of(runtime.collections, &Collection::major));
    // The oldest eventlogs have pauses but no statistics of each collection.
    if (const std::size_t count = runtime.collections.empty() ? runtime.pauses.size() : runtime.collections.size();
        count > 0)
        fill_in(totals.gc_count, static_cast<double>(count));
    if (runtime.end > runtime.start) fill_in(totals.total_elapsed, runtime.end - runtime.start);
    add_pauses(figures, runtime.pauses, runtime.resolution);
    if (runtime.misses_returned_memory && !runtime.stated.memory_in_use && totals.memory_in_use)
        figures.most_memory_possible = *totals.memory_in_use + most_added_by_one_collection(runtime);

    figures.gc_share = ratio(totals.gc_elapsed, totals.total_elapsed);
    figures.gc_cpu_share = ratio(totals.gc_cpu, totals.total_cpu);
    figures.allocation_rate = ratio(totals.allocated, totals.total_elapsed);
    figures.max_blocks_size = highest_of(runtime.blocks_size);
    figures.concurrent_marking = sum_of(runtime.concurrent_marks, &Interval::length);
    add_collections(figures, runtime);
    return figures;
}

}  // namespace heapscope
