#include "analysis/compare/change.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/heap/live.h"
#include "analysis/statistics.h"

namespace heapscope {
namespace {

/// A report and the runtime count differently: only the runtime's figures include profiling headers and GC.
enum class Origin : std::uint8_t { Report, Runtime };

std::optional<double> figure_in(const CostMeasurements& costs, Figure figure) {
    if (figure == Figure::Allocation) return costs.bytes;
    return figure == Figure::Time ? std::optional(costs.time) : std::nullopt;
}

std::optional<double> figure_in(const RuntimeMeasurements& runtime, Figure figure) {
    switch (figure) {
        case Figure::Allocation: return runtime.allocated;
        case Figure::Residency: return runtime.max_live;
        case Figure::Memory: return runtime.memory_in_use;
        case Figure::Pause: return runtime.max_pause;
        case Figure::GcShare:
            return runtime.gc_time && runtime.elapsed > 0 ? std::optional(100 * *runtime.gc_time / *runtime.elapsed)
                                                          : std::nullopt;
        default: return runtime.elapsed;
    }
}

std::optional<double> figure_by(const Measurements& run, Figure figure, Origin origin) {
    if (figure == Figure::Peak || figure == Figure::Mean) {
        if (!run.heap || run.heap->censuses == 0) return std::nullopt;
        return figure == Figure::Peak ? run.heap->whole.peak : run.heap->whole.mean;
    }
    if (figure == Figure::LivePeak || figure == Figure::LiveMean) {
        if (!run.heap) return std::nullopt;
        return figure == Figure::LivePeak ? run.heap->live_peak : run.heap->live_mean;
    }
    if (origin == Origin::Report) return run.costs ? figure_in(*run.costs, figure) : std::nullopt;
    return run.runtime ? figure_in(*run.runtime, figure) : std::nullopt;
}

template <class Entry, class Difference>
void add_causes(std::map<std::string, Contribution>& causes, const std::map<std::string, Entry>& before,
                const std::map<std::string, Entry>& now, Difference difference) {
    const Entry none{};
    for_each_pair(before, now, [&](const std::string& key, const Entry* a, const Entry* b) {
        const double amount = difference(a != nullptr ? *a : none, b != nullptr ? *b : none);
        if (amount == 0) return;
        Contribution& cause = causes.try_emplace(causes.end(), key)->second;
        cause.amount += amount;
        cause.key = (b != nullptr ? b : a)->name;
        if (b != nullptr) cause.source = b->source;
    });
}

/// A band is to blame for a higher peak only as far as it is both larger there and larger than it ever was.
/// That clears a sawtooth which one run happened to catch at a higher point.
double peak_difference(const BandMeasurements& before, const BandMeasurements& now) {
    const double there = now.at_heap_peak - before.at_heap_peak;
    const double ever = now.peak - before.peak;
    return there > 0 ? std::clamp(ever, 0.01 * there, there) : std::clamp(ever, there, 0.01 * there);
}

std::vector<Contribution> causes_of(Figure figure, const Measurements& before, const Measurements& now, Origin origin) {
    std::map<std::string, Contribution> sums;
    if (figure == Figure::Mean || figure == Figure::LiveMean) {
        add_causes(sums, before.heap->bands, now.heap->bands,
                   [](const BandMeasurements& a, const BandMeasurements& b) { return b.mean - a.mean; });
    } else if (figure == Figure::Allocation || figure == Figure::Time) {
        if (origin == Origin::Runtime) return {};
        add_causes(sums, before.costs->centres, now.costs->centres,
                   [figure](const CentreMeasurements& a, const CentreMeasurements& b) {
                       return figure == Figure::Time ? b.time - a.time : b.bytes - a.bytes;
                   });
    } else if (before.heap && now.heap && dimension_of(figure) == Dimension::Size) {
        add_causes(sums, before.heap->bands, now.heap->bands, peak_difference);
    }
    std::vector<Contribution> causes;
    for (auto& [key, sum] : sums) {
        const bool is_part =
            sum.key.as<Name::Uncounted>() == nullptr || (figure != Figure::Peak && figure != Figure::Mean);
        if (sum.amount != 0 && is_part) causes.push_back(std::move(sum));
    }
    std::ranges::stable_sort(causes, std::greater{}, &Contribution::amount);
    return causes;
}

}  // namespace

std::optional<double> figure_of(const Measurements& run, Figure figure) {
    const auto reported = figure_by(run, figure, Origin::Report);
    return reported ? reported : figure_by(run, figure, Origin::Runtime);
}

bool says_more(Figure figure, const Measurements& run) {
    if (figure != Figure::LivePeak && figure != Figure::LiveMean) return true;
    const auto live = figure_of(run, figure);
    const double counted = figure_of(run, figure == Figure::LivePeak ? Figure::Peak : Figure::Mean).value_or(0);
    return live && is_much_beyond(*live - counted, counted);
}

std::optional<Change> change_of(Figure figure, const MeasuredRuns& baselines, const MeasuredRuns& runs) {
    const Measurements& now = *runs.front();
    for (const Origin origin : {Origin::Report, Origin::Runtime}) {
        if (!figure_by(now, figure, origin)) continue;
        std::vector<const Measurements*> measured;
        std::vector<double> old_values;
        std::vector<double> sampling;
        for (const auto& baseline : baselines) {
            if (const auto value = figure_by(*baseline, figure, origin)) {
                measured.push_back(baseline.get());
                old_values.push_back(*value);
                sampling.push_back(sampling_noise(figure, *baseline, now));
            }
        }
        if (measured.empty()) continue;
        std::vector<const Measurements*> measured_runs;
        std::vector<double> new_values;
        for (const auto& run : runs) {
            if (const auto value = figure_by(*run, figure, origin)) {
                measured_runs.push_back(run.get());
                new_values.push_back(*value);
            }
        }
        return Change{{old_values, new_values, median_of(sampling)},
                      figure,
                      causes_of(figure, *measured[index_of_median(old_values)],
                                *measured_runs[index_of_median(new_values)], origin)};
    }
    return std::nullopt;
}

std::optional<double> usual_tolerance(Figure figure) {
    switch (figure) {
        case Figure::Peak: return 0.15;
        case Figure::Mean:
        case Figure::LiveMean: return 0.10;
        case Figure::Allocation: return 0.02;
        case Figure::LivePeak:
        case Figure::Residency: return 0.20;  // sampled only at major collections
        default: return std::nullopt;
    }
}

double margin_of(const Change& change, double tolerance, double floor_bytes) {
    return std::max(tolerance * change.before, dimension_of(change.figure) == Dimension::Size ? floor_bytes : 0);
}

bool is_notable(const Change& change, double tolerance, double floor_bytes) {
    return std::abs(change.amount()) > std::max(margin_of(change, tolerance, floor_bytes), change.noise());
}

}  // namespace heapscope
