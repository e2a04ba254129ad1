#include "render/describe/summary.h"

#include <future>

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

Section describe_tree(const Analysis& run, const SummaryRequest& request) {
    const CallTree& tree = *run.profile().tree;
    Section section = describe_totals(run);
    const Metric metric = request.query.metric.value_or(leading_metric(tree));
    if (request.query.metric) require_metric(tree, metric);

    if (request.calls.empty() && !request.tree) {
        // Each of these two goes through the whole tree.
        std::future<std::vector<Frame>> path;
        if (tree.has_stacks) path = std::async(std::launch::async, [&] { return hottest_path(run.stacks(), metric); });
        const TreeSummary summary = summarise_tree(tree, request.query, run.selection().filter);
        add_hotspots(section, tree, summary, centre_noun(run.selection().by));
        add_caveats(section, tree, summary);
        if (path.valid()) add_hottest_path(section, run.stacks(), path.get(), metric);
        if (const auto& heap = run.profile().heap)
            add_retention(section, retention_by_centre(*heap, tree, request.query.top.value_or(10)));
    }
    if (!request.calls.empty()) add_calls(section, run.stacks(), calls_of(run.stacks(), request.calls, metric));
    if (request.tree)
        add_frames(section, run.stacks(), frames_of(run.stacks(), metric, *request.tree, {request.least_share}), metric,
                   *request.tree);
    return section;
}

}  // namespace

Document describe_summary(const Analysis& run, const SummaryRequest& request) {
    const Profile& profile = run.profile();
    const TreeQuery& query = request.query;
    if (request.tree || !request.calls.empty()) require_tree(profile);

    Document document = start_document(profile, "summary");
    std::vector<Section>& sections = document.sections;
    if (request.phases) sections.push_back(describe_phases(phases_of(profile, query.top.value_or(25))));
    if (profile.heap)
        sections.push_back(
            describe_heap(run, summarise_heap(*profile.heap, run.heap_figures(), query.top, query.pareto_target)));
    if (profile.tree) sections.push_back(describe_tree(run, request));
    if (profile.knows_memory_use()) sections.push_back(describe_runtime(run));
    if (!profile.ticky.empty())
        sections.push_back(describe_ticky(rank_counters(profile.ticky, query.metric == Metric::Entries,
                                                        query.top.value_or(15), run.selection().filter)));
    return document;
}

}  // namespace heapscope
