#include "analysis/compare/change.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "analysis/heap/live.h"

namespace heapscope {
namespace {

/// A report and the runtime count differently: only the runtime's figures include profiling headers and GC.
enum class Origin : std::uint8_t { Report, Runtime };

std::optional<double> figure_by(const Measurements& run, Figure figure, Origin origin) {
    if (figure == Figure::Peak || figure == Figure::Mean) {
        if (!run.heap || run.heap->censuses == 0) return std::nullopt;
        return figure == Figure::Peak ? run.heap->whole.peak : run.heap->whole.mean;
    }
    if (figure == Figure::LivePeak || figure == Figure::LiveMean) {
        if (!run.heap) return std::nullopt;
        return figure == Figure::LivePeak ? run.heap->live_peak : run.heap->live_mean;
    }
    if (origin == Origin::Report) {
        if (!run.costs) return std::nullopt;
        return figure == Figure::Allocation ? run.costs->bytes
               : figure == Figure::Time     ? std::optional(run.costs->time)
                                            : std::nullopt;
    }
    if (!run.runtime) return std::nullopt;
    const RuntimeMeasurements& runtime = *run.runtime;
    return figure == Figure::Allocation  ? runtime.allocated
           : figure == Figure::Residency ? runtime.max_live
           : figure == Figure::Memory    ? runtime.memory_in_use
                                         : runtime.elapsed;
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

std::vector<Contribution> causes_of(Figure figure, const std::vector<const Measurements*>& baselines,
                                    const Measurements& now, Origin origin) {
    std::map<std::string, Contribution> sums;
    for (const Measurements* before : baselines) {
        if (figure == Figure::Mean || figure == Figure::LiveMean) {
            add_causes(sums, before->heap->bands, now.heap->bands,
                       [](const BandMeasurements& a, const BandMeasurements& b) { return b.mean - a.mean; });
        } else if (figure == Figure::Allocation || figure == Figure::Time) {
            if (origin == Origin::Runtime) continue;
            add_causes(sums, before->costs->centres, now.costs->centres,
                       [figure](const CentreMeasurements& a, const CentreMeasurements& b) {
                           return figure == Figure::Time ? b.time - a.time : b.bytes - a.bytes;
                       });
        } else if (before->heap && now.heap) {
            add_causes(sums, before->heap->bands, now.heap->bands, peak_difference);
        }
    }
    std::vector<Contribution> causes;
    for (auto& [key, sum] : sums) {
        const bool is_part =
            sum.key.as<Name::Uncounted>() == nullptr || (figure != Figure::Peak && figure != Figure::Mean);
        if (sum.amount != 0 && is_part)
            causes.push_back({sum.key, std::move(sum.source), sum.amount / static_cast<double>(baselines.size())});
    }
    std::ranges::stable_sort(causes, std::greater{}, &Contribution::amount);
    return causes;
}

double peak_noise(const HeapMeasurements& before, const HeapMeasurements& now) {
    const bool rose = now.whole.peak > before.whole.peak;
    const HeapMeasurements& lower = rose ? before : now;
    const HeapMeasurements& higher = rose ? now : before;
    // A run that was sampled much less often can miss every tooth. That excuses up to twice its peak, and no more.
    const bool sparser = lower.duration * higher.censuses >= 2 * higher.duration * lower.censuses;
    const bool could_miss =
        sparser && higher.peak_censuses > 0 && higher.peak_censuses * lower.censuses < higher.censuses;
    return could_miss ? lower.whole.peak : lower.peak_noise;
}

double mean_noise(const HeapMeasurements& before, const HeapMeasurements& now) {
    // A few censuses can all miss the teeth, and so look steadier than the denser run shows the heap to be.
    const auto error = [](const HeapMeasurements& own, const HeapMeasurements& other) {
        return std::max(own.mean_noise, other.mean_noise * std::sqrt(other.censuses / own.censuses));
    };
    const double sampling = 2 * std::hypot(error(before, now), error(now, before));
    // The mean also moves when phases take other shares of the time, as in a longer run or with one slower step.
    // That leaves each band's own peak alone, and can do only so much for a given change in the run's length.
    const double sign = now.whole.mean < before.whole.mean ? -1 : 1;
    std::map<std::string, Contribution> bands;
    add_causes(bands, before.bands, now.bands, [sign](const BandMeasurements& a, const BandMeasurements& b) {
        const double higher = sign * (b.peak - a.peak);
        const double beyond_sampling = higher - 0.1 * a.peak;
        const double in_proportion = a.peak > 0 ? higher * a.mean / a.peak : 0;
        return std::max(0.0, std::min(sign * (b.mean - a.mean), std::max(beyond_sampling, in_proportion)));
    });
    // What is filtered out has no peak of its own to show otherwise, so its change counts in full.
    const auto unlisted = [](const HeapMeasurements& heap) {
        double mean = heap.whole.mean;
        for (const auto& [key, band] : heap.bands) mean -= band.mean;
        return mean;
    };
    double borne_out = std::max(0.0, sign * (unlisted(now) - unlisted(before)));
    for (const auto& [key, band] : bands) borne_out += band.amount;
    if (borne_out >= sign * (now.whole.mean - before.whole.mean) / 2) return sampling;

    const auto [shorter, longer] = std::minmax(before.duration, now.duration);
    const double stretch = shorter > 0 ? std::min(1.0, longer / shorter - 1) : 0;
    return sampling +
           stretch * (std::min(before.whole.peak, now.whole.peak) - std::min(before.whole.mean, now.whole.mean));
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

std::optional<Change> change_of(Figure figure, std::span<const Measurements> baselines, const Measurements& now) {
    for (const Origin origin : {Origin::Report, Origin::Runtime}) {
        const auto value = figure_by(now, figure, origin);
        std::vector<const Measurements*> measured;
        std::vector<double> values;
        for (const Measurements& baseline : baselines) {
            if (const auto old = figure_by(baseline, figure, origin)) {
                measured.push_back(&baseline);
                values.push_back(*old);
            }
        }
        if (!value || measured.empty()) continue;

        Change change{figure, std::reduce(values.begin(), values.end()) / static_cast<double>(values.size()), *value,
                      std::ranges::max(values) - std::ranges::min(values), causes_of(figure, measured, now, origin)};
        if (figure == Figure::Peak || figure == Figure::Mean || figure == Figure::LiveMean) {
            std::vector<double> sampling;
            for (const Measurements* baseline : measured)
                sampling.push_back((figure == Figure::Peak ? peak_noise : mean_noise)(*baseline->heap, *now.heap));
            change.noise = std::max(change.noise, std::ranges::min(sampling));
        }
        return change;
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
    return std::max({tolerance * change.before, change.noise, change.figure == Figure::Time ? 0 : floor_bytes});
}

}  // namespace heapscope
