#include "parsers/eventlog/time_samples.h"

#include "parsers/limits.h"
#include "parsers/model/tree_builder.h"

namespace heapscope {

void TimeSampleCollector::add(const Event& event) {
    Cursor fields = event.fields();
    const std::uint32_t capability = fields.u32();
    fields.bytes(9);  // the tick's number, which is not a weight, and the depth
    const std::uint32_t stack = stacks_.intern(fields.rest());
    if (stack == counts_.size()) counts_.push_back(0);
    ++counts_[stack];
    if (keep_each_) tree_.samples.push_back({event.time(), NodeId(stack), capability});
    limits::readings.enforce(std::max(tree_.samples.size(), counts_.size()));
}

std::optional<CallTree> TimeSampleCollector::finish(const CostCentreTable& centres) {
    if (counts_.empty()) return std::nullopt;
    TreeBuilder builder(tree_.centres.add({"MAIN", "MAIN", "<built-in>"}));
    CostCentreTable::Resolver resolve(centres, tree_.centres);
    std::vector<NodeId> nodes;
    for (std::uint32_t stack = 0; stack < stacks_.size(); ++stack) {
        builder.self(nodes.emplace_back(builder.descend(resolve(stacks_[stack])))).ticks += counts_[stack];
        tree_.total.ticks += counts_[stack];
    }
    const std::vector<NodeId> new_ids = builder.finish(tree_);
    for (TimeSample& sample : tree_.samples) sample.node = new_ids[nodes[sample.node]];
    return std::move(tree_);
}

}  // namespace heapscope
