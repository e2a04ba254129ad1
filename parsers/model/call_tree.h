// Costs by call stack, from a .prof report or an eventlog's time samples.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "parsers/model/cost_centre.h"
#include "parsers/model/id.h"
#include "parsers/model/units.h"

namespace heapscope {

enum class Metric : std::uint8_t { Time, Allocation, Entries };

/// Whole numbers, unless they were estimated from percentages.
struct Cost {
    double ticks = 0;
    double bytes = 0;
    double entries = 0;

    double& operator[](Metric metric) { return this->*member_for(metric); }
    double operator[](Metric metric) const { return this->*member_for(metric); }
    Cost& operator+=(const Cost& other) {
        ticks += other.ticks;
        bytes += other.bytes;
        entries += other.entries;
        return *this;
    }
    Cost& operator-=(const Cost& other) { return *this += {-other.ticks, -other.bytes, -other.entries}; }
    bool operator==(const Cost&) const = default;

private:
    static double Cost::* member_for(Metric metric) {
        constexpr std::array members{&Cost::ticks, &Cost::bytes, &Cost::entries};
        return members[static_cast<std::size_t>(metric)];
    }
};

/// One stack: its innermost cost centre, and the stack that it was called from.
struct Node {
    NodeId parent;
    CentreId centre;
    std::uint32_t number = no_id;  // the `no.` of a text report, which -hc bands refer to
    Cost self;
};

constexpr NodeId root_node(0);

struct TimeSample {
    Seconds time = 0;
    NodeId node;
    std::uint32_t capability = 0;
};

struct CallTree {
    Indexed<std::vector<CostCentre>> centres;
    /// In pre-order under one root, so a subtree is one run of nodes. A deque grows without a second copy.
    Indexed<std::deque<Node>> nodes;
    Cost total;  // ticks and bytes as the file states them
    Seconds tick = 0;
    bool has_allocation = true;  // and entries; time samples have neither
    bool has_stacks = true;      // false if only the report's first table was there

    std::deque<TimeSample> samples;  // of an eventlog, if they were asked for

    /// Plain -p rounds every cost to 0.1% of the total. Then each node's printed inherited cost is kept too,
    /// because it is more exact than a sum of rounded rows.
    bool rounded = false;
    std::deque<Cost> printed_inherited;
    /// Individual costs from the report's first table, where they are more exact than the tree's.
    std::map<CentreId, Cost> listed;
};

/// The members of a retainer set, each a stack, innermost first. MAIN's is empty.
using RetainerSet = std::vector<std::vector<CostCentre>>;

}  // namespace heapscope
