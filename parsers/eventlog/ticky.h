// Adds up an eventlog's ticky counters.
#pragma once

#include <map>
#include <vector>

#include "parsers/eventlog/event.h"
#include "parsers/limits.h"
#include "parsers/model/profile.h"

namespace heapscope {

class TickyCollector {
public:
    void define(const Event& event) {
        Cursor fields = event.fields();
        TickyCounter& counter = counter_for(fields.u64());
        fields.u16();   // its arity
        fields.text();  // the kinds of its arguments
        counter.name = fields.text();
        counter.info_table = fields.u64();  // 0 from the first versions, which end before it
        limits::all_name_bytes.enforce(name_bytes_ += counter.name.size());
    }

    /// A sample holds the increase since the one before.
    void add(const Event& event) {
        Cursor fields = event.fields();
        TickyCounter& counter = counter_for(fields.u64());
        for (double* sum : {&counter.entries, &counter.allocated, &counter.allocated_as})
            *sum += static_cast<double>(fields.u64());
    }

    /// The counters that counted anything.
    [[nodiscard]] std::vector<TickyCounter> finish() {
        std::vector<TickyCounter> used;
        for (auto& [id, counter] : counters_) {
            if (counter.name.empty()) counter.name = "(undefined counter " + std::to_string(id) + ")";
            if (counter.entries + counter.allocated + counter.allocated_as > 0) used.push_back(std::move(counter));
        }
        return used;
    }

private:
    TickyCounter& counter_for(std::uint64_t id) {
        limits::ticky_counters.enforce(counters_.size());
        return counters_[id];
    }

    std::size_t name_bytes_ = 0;
    std::map<std::uint64_t, TickyCounter> counters_;
};

}  // namespace heapscope
