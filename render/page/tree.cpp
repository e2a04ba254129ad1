// The page's data on stacks and cost centres.
#include <array>
#include <cmath>
#include <future>
#include <utility>

#include "analysis/heap/stacks.h"
#include "analysis/tree/outline.h"
#include "render/chart/flame.h"
#include "render/describe/hotspots.h"
#include "render/page/parts.h"
#include "render/text/cost_words.h"

namespace heapscope {
namespace {

constexpr std::size_t most_stacks = 800'000;
constexpr std::size_t most_centres = 30'000;
constexpr std::size_t most_calls = 60'000;
constexpr std::size_t longest_centre_name = 300;

/// One of a tree's costs, as the page offers it.
struct ShownCost {
    Metric metric;
    std::string_view key;
    std::string_view label;
    std::string headline;
};

class TreeWriter {
public:
    /// `stacks` is `tree` with the filter applied to whole stacks.
    TreeWriter(CompactJson& json, const CallTree& tree, const CallTree& stacks, const Filter& filter,
               Allowance allowance)
        : json_(json),
          tree_(tree),
          stacks_(stacks),
          filter_(filter),
          room_(allowance),
          costs_(centre_costs(tree)),
          rows_(stacks.centres.size(), no_id) {
        keep_top(costs_, allowance.of(most_centres), [&](const CentreCost& a, const CentreCost& b) {
            return std::tuple(weight(a.self), weight(a.inherited), b.centre) >
                   std::tuple(weight(b.self), weight(b.inherited), a.centre);
        });
        unlisted_ = centre_count_ - costs_.size();
        for (const CentreId id : stacks.centres.ids()) {
            if (stacks.centres[id].is_remainder) costs_.push_back({id});
        }
        for (std::uint32_t row = 0; row < costs_.size(); ++row) rows_[costs_[row].centre] = row;
    }

    void write(const std::vector<ShownCost>& shown) {
        auto graph = std::async(std::launch::async, [&] { return CallGraph(tree_); });
        const Outline outline = outline_of(stacks_, room_.of(most_stacks));
        json_.object([&] {
            json_.key("hasEntries").flag(tree_.total.entries > 0 && tree_.has_stacks);
            json_.key("hasStacks").flag(tree_.has_stacks);
            json_.key("unlisted").number(static_cast<double>(unlisted_));
            write_centres(json_.key("centres"));
            json_.key("stackCentres").array(outline.centres, [&](CentreId id) { json_.integer(row_of(id)); });
            std::int64_t last = 0;
            json_.key("depthSteps").array(outline.depths, [&](std::int64_t depth) {
                json_.integer(depth - std::exchange(last, depth));
            });
            const std::vector<CallGraph::Edge> calls = heaviest_calls(graph.get());
            json_.key("calls").array(calls, [&](const CallGraph::Edge& call) {
                json_.numbers(std::array<double, 3>{static_cast<double>(row_of(call.caller)),
                                                    static_cast<double>(row_of(call.callee)), call.for_callee.entries});
            });
            json_.key("costs").array(shown, [&](const ShownCost& cost) { write_cost(cost, outline, calls); });
        });
    }

private:
    [[nodiscard]] double weight(const Cost& cost) const {
        return cost.ticks / std::max(tree_.total.ticks, 1.0) + cost.bytes / std::max(tree_.total.bytes, 1.0) +
               cost.entries / std::max(tree_.total.entries, 1.0);
    }

    [[nodiscard]] std::int64_t row_of(CentreId id) const {
        return id == no_id || rows_[id] == no_id ? -1 : std::int64_t{rows_[id]};
    }

    [[nodiscard]] std::vector<CallGraph::Edge> heaviest_calls(const CallGraph& graph) const {
        std::vector<CallGraph::Edge> calls = graph.edges();
        std::erase_if(calls,
                      [&](const CallGraph::Edge& call) { return row_of(call.caller) < 0 || row_of(call.callee) < 0; });
        keep_top(calls, room_.of(most_calls), [&](const CallGraph::Edge& a, const CallGraph::Edge& b) {
            return std::tuple(weight(a.for_callee) + weight(a.for_caller), b.caller, b.callee) >
                   std::tuple(weight(b.for_callee) + weight(b.for_caller), a.caller, a.callee);
        });
        return calls;
    }

    void write_centres(CompactJson& json) const {
        std::map<std::string, double> module_sizes;
        for (const CentreCost& cost : costs_)
            module_sizes[stacks_.centres[cost.centre].module] += weight({cost.inherited.ticks, cost.inherited.bytes});
        const FrameColours colours(module_sizes, Palette::Colour);
        json.array(costs_, [&](const CentreCost& cost) {
            const CostCentre& centre = stacks_.centres[cost.centre];
            json.array([&] {
                json.text(centre.name().substr(0, longest_centre_name))
                    .text(centre.module.substr(0, longest_centre_name));
                json.text(centre.source.known() ? centre.source.file_and_line().substr(0, longest_centre_name) : "");
                write_colour(json, colours.of(centre));
                json.number(cost.self.entries);
                json.flag(!centre.is_remainder && passes(filter_, centre));
            });
        });
    }

    void write_cost(const ShownCost& cost, const Outline& outline, const std::vector<CallGraph::Edge>& calls) {
        const Metric metric = cost.metric;
        // Costs that were estimated from percentages are not whole.
        const double parts = tree_.rounded && metric == Metric::Time ? 1000 : 1;
        const auto write_amount = [&](double amount) { json_.integer(std::llround(amount * parts)); };
        json_.object([&] {
            json_.key("key").text(cost.key).key("label").text(cost.label).key("headline").text(cost.headline);
            json_.key("unit").text(metric == Metric::Time ? "seconds" : "bytes");
            json_.key("scale").number((metric == Metric::Time ? tree_.tick : 1) / parts);
            json_.key("total").number(tree_.total[metric] * parts);
            json_.key("ofStacks").array(metric == Metric::Time ? outline.ticks : outline.bytes, write_amount);
            json_.key("own").array(costs_, [&](const CentreCost& each) { write_amount(each.self[metric]); });
            json_.key("inherited").array(costs_, [&](const CentreCost& each) { write_amount(each.inherited[metric]); });
            json_.key("forCallee").array(calls, [&](const CallGraph::Edge& call) {
                write_amount(call.for_callee[metric]);
            });
            json_.key("forCaller").array(calls, [&](const CallGraph::Edge& call) {
                write_amount(call.for_caller[metric]);
            });
        });
    }

    CompactJson& json_;
    const CallTree& tree_;
    const CallTree& stacks_;
    const Filter& filter_;
    Allowance room_;
    std::vector<CentreCost> costs_;  // a row for each cost centre of the page
    std::size_t centre_count_ = costs_.size();
    std::size_t unlisted_ = 0;
    std::vector<std::uint32_t> rows_;  // by cost centre
};

}  // namespace

void write_trees(CompactJson& json, const Analysis& run, Allowance allowance) {
    const Profile& profile = run.profile();
    const Filter& filter = run.selection().filter;
    json.array([&] {
        std::vector<ShownCost> costs;
        for (const Hotspots& hotspots :
             profile.tree ? summarise_tree(*profile.tree, {}, filter).rankings : std::vector<Hotspots>{}) {
            const bool is_time = hotspots.metric == Metric::Time;
            costs.push_back({hotspots.metric, is_time ? "time" : "alloc", is_time ? "Time" : "Allocation",
                             pareto_sentence(hotspots, centre_noun(run.selection().by))});
        }
        if (!costs.empty()) TreeWriter(json, *profile.tree, run.stacks(), filter, allowance).write(costs);

        if (!profile.has_censuses() || profile.heap->breakdown != Breakdown::Stack) return;
        const CallTree peak = tree_of_census(*profile.heap, census_at(*profile.heap, std::nullopt));
        if (peak.total.bytes > 0)
            TreeWriter(json, peak, peak, {}, allowance)
                .write({{Metric::Allocation, "heap", "Heap at its peak",
                         "What each cost centre made of the heap at its peak"}});
    });
}

}  // namespace heapscope
