#include "analysis/source_lines.h"

#include <map>

#include "analysis/heap/grouping.h"
#include "analysis/retainers/censuses.h"
#include "analysis/tree/costs.h"

namespace heapscope {
namespace {

class LineCollector {
public:
    void add_costs(const CallTree& tree, const Filter& filter) {
        found_.totals[LineMetric::Time] = tree.total.ticks;
        found_.totals[LineMetric::Allocation] = tree.total.bytes;
        std::vector<CentreCost> costs = centre_costs(tree);
        rank_costs(costs, tree, Metric::Allocation);
        for (const CentreCost& cost : costs) {
            const CostCentre& centre = tree.centres[cost.centre];
            if (!passes(filter, centre)) continue;
            add(centre.source, centre.label, LineMetric::Time, cost.self.ticks);
            add(centre.source, centre.label, LineMetric::Allocation, cost.self.bytes);
        }
    }

    void add_counters(const std::vector<TickyCounter>& counters, const Filter& filter) {
        for (const TickyCounter& counter : counters) {
            found_.totals[LineMetric::Allocation] += counter.allocated;
            if (filter.passes({counter.name, counter.source.text()}))
                add(counter.source, "", LineMetric::Allocation, counter.allocated);
        }
    }

    void add_heap(const Heap& heap) {
        // The peaks of a line's bands do not add up, so the bands are summed first. The first sum has those with no
        // line.
        BandMapping by_line{.bands = {Band{}}};
        std::map<std::string, BandId> ids;
        for (const Band& band : heap.bands) {
            const auto [entry, is_new] = ids.try_emplace(band.source.line() ? band.source.file_and_line() : "", 0);
            if (is_new && band.source.line()) entry->second = by_line.bands.add({band.name, band.source});
            by_line.new_ids.push_back(entry->second);
        }
        const HeapFigures figures = measure(heap, by_line);
        for (const BandId id : by_line.bands.ids()) {
            const Band& sum = by_line.bands[id];
            add(sum.source, binding_of(sum.name), LineMetric::Live, static_cast<double>(figures.bands[id].peak));
            add(sum.source, "", LineMetric::Growth, figures.bands[id].fitted_growth);
        }
        found_.totals[LineMetric::Live] = static_cast<double>(figures.peak);
        if (heap.censuses.size() > 1) found_.totals[LineMetric::Growth] = static_cast<double>(figures.peak);
        found_.unplaced_live_share = figures.mean > 0 ? figures.bands.front().mean / figures.mean : 0;
    }

    void add_holders(const Holders& holders) {
        found_.totals[LineMetric::Kept] = static_cast<double>(holders.total);
        for (const Holder& holder : holders.holders) {
            if (const Step* const step = last_step_with_line(holder.path))
                add(step->source, step->name, LineMetric::Kept, static_cast<double>(holder.retained));
        }
    }

    SourceLines ranked(std::optional<LineMetric> by) && {
        for (auto& [place, line] : lines_) {
            line.hottest = by.value_or(std::ranges::max(
                line_metrics, {}, [&, &each = line](LineMetric metric) { return found_.share(each, metric); }));
            found_.lines.push_back(std::move(line));
        }
        std::ranges::stable_sort(found_.lines, std::greater{},
                                 [&](const SourceLine& line) { return found_.share(line, line.hottest); });
        return std::move(found_);
    }

private:
    void add(const SourceSpan& source, const std::string& name, LineMetric metric, double amount) {
        if (!source.line() || amount == 0) return;
        SourceLine& line = lines_[source.file_and_line()];
        if (source.last_line() > line.source.last_line()) line.source = source;
        if (line.name.empty()) line.name = name;
        line.amounts[metric] += amount;
    }

    SourceLines found_;
    std::map<std::string, SourceLine> lines_;
};

bool has_lines(const Heap& heap) {
    return std::ranges::any_of(heap.bands, [](const Band& band) { return band.source.line().has_value(); });
}

}  // namespace

std::string binding_of(const Name& band) {
    if (const auto* const stack = band.as<Name::Stack>()) return std::string(stack->frames.front());
    const auto* const info = band.as<Name::Info>();
    return info != nullptr && info->table ? info->table->label : "";
}

SourceLines source_lines_of(const Analysis& run, std::optional<LineMetric> by) {
    const Profile& profile = run.profile();
    const Filter& filter = run.selection().filter;
    LineCollector lines;
    if (profile.tree) lines.add_costs(*profile.tree, filter);
    if (!profile.tree || !profile.tree->has_allocation) lines.add_counters(profile.ticky, filter);
    if (profile.has_censuses() && (has_lines(*profile.heap) || profile.snapshots.empty())) {
        lines.add_heap(*profile.heap);
    } else if (!profile.snapshots.empty()) {
        Heap heap = heap_of_snapshots(profile.snapshots, Breakdown::Source);
        select_bands(heap, std::nullopt, filter);
        lines.add_heap(heap);
    }
    if (!profile.snapshots.empty() && filter.empty()) lines.add_holders(run.holders_by_size());
    return std::move(lines).ranked(by);
}

}  // namespace heapscope
