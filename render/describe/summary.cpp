#include "render/describe/summary.h"

#include "analysis/tree/filter.h"
#include "parsers/error.h"
#include "render/describe/costs.h"
#include "render/describe/events.h"
#include "render/describe/heap.h"
#include "render/describe/hotspots.h"
#include "render/describe/retention.h"
#include "render/describe/run.h"
#include "render/describe/runtime.h"
#include "render/describe/stacks.h"
#include "render/text/cost_words.h"

namespace heapscope {
namespace {

Section describe_tree(CallTree& tree, const std::optional<Heap>& heap, const SummaryRequest& request) {
    const Cost stated = tree.total;
    const std::vector<Overhead> overheads = set_aside_overheads(tree);
    Section section = describe_totals(tree, stated, overheads);
    const Metric metric = request.query.metric.value_or(leading_metric(tree));
    if (request.query.metric) require_metric(tree, metric);

    if (request.calls.empty() && !request.tree) {
        const TreeSummary summary = summarise_tree(tree, request.query);
        add_hotspots(section, tree, summary, centre_noun(request.by));
        add_caveats(section, tree, summary);
        add_hottest_path(section, tree, summary.hottest_path, metric);
        if (heap) add_retention(section, retention_by_centre(*heap, tree), request.query.top.value_or(10));
        return section;
    }
    filter_stacks(tree, request.query.filter);
    if (!request.calls.empty()) add_calls(section, tree, calls_of(tree, request.calls, metric));
    if (request.tree)
        add_frames(section, tree, frames_of(tree, metric, *request.tree, {request.least_share}), metric, *request.tree);
    return section;
}

}  // namespace

Document describe_summary(Profile profile, const SummaryRequest& request) {
    if (!profile.tree && (request.tree || !request.calls.empty()))
        throw Error("{}: this has no time profile, so it has no stacks to show; +RTS -p gives one", profile.file);
    Document document = start_document(profile, "summary");
    const bool censused = profile.heap && !profile.heap->censuses.empty();
    const auto time = profile.tree ? std::optional(describe_tree(*profile.tree, profile.heap, request)) : std::nullopt;
    const auto phases = request.phases
                            ? std::optional(describe_phases(phases_of(profile, request.query.top.value_or(25))))
                            : std::nullopt;
    if (phases) document.sections.push_back(*phases);
    if (profile.heap)
        document.sections.push_back(
            describe_heap(summarise_heap(std::move(*profile.heap), request.query.top, request.query.pareto_target)));
    if (time) document.sections.push_back(*time);
    if (profile.runtime) document.sections.push_back(describe_runtime(measure(*profile.runtime, censused), censused));
    if (!profile.ticky.empty()) {
        document.sections.push_back(
            describe_ticky(rank_counters(std::move(profile.ticky), request.query.metric == Metric::Entries,
                                         request.query.top.value_or(15), request.query.filter)));
    }
    return document;
}

}  // namespace heapscope
