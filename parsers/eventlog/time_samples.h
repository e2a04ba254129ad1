// Turns an eventlog's time samples into a call tree.
#pragma once

#include <optional>

#include "parsers/eventlog/cost_centres.h"
#include "parsers/model/call_tree.h"

namespace heapscope {

class TimeSampleCollector {
public:
    /// Without `keep_each`, only a count for each stack is kept, however long the run.
    explicit TimeSampleCollector(bool keep_each) : keep_each_(keep_each) {}

    void begin_profile(const Event& event) { tree_.tick = from_nanoseconds(event.fields().u64()); }
    void add(const Event& event);

    /// Nothing if there were no samples.
    [[nodiscard]] std::optional<CallTree> finish(const CostCentreTable& centres);

private:
    bool keep_each_;
    CallTree tree_{.has_allocation = false};
    NameTable stacks_;
    std::vector<double> counts_;  // by stack
};

}  // namespace heapscope
