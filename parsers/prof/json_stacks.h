// Reads the tree of a -pj report on all cores, where it is laid out just as GHC writes it.
#pragma once

#include <tsl/robin_map.h>

#include "parsers/input/input.h"
#include "parsers/model/call_tree.h"
#include "parsers/model/name_table.h"

namespace heapscope {

/// Our ids for the numbers that a report gives its cost centres.
class CentreIds {
public:
    explicit CentreIds(CallTree& tree) : tree_(tree) {}

    CentreId operator[](std::uint64_t number) {
        const auto [entry, added] = ids_.try_emplace(number, static_cast<CentreId>(tree_.centres.size()));
        if (added) tree_.centres.add(CostCentre::undefined(number));
        return entry->second;
    }

private:
    CallTree& tree_;
    tsl::robin_map<std::uint64_t, CentreId, MixedBits> ids_;
};

[[nodiscard]] bool starts_with_ghc_stack(std::string_view text);

/// What is left when the stacks stop.
struct AfterStacks {
    bool is_tree_whole = false;
    bool has_stray_ends = false;
    std::uint64_t offset = 0;
    std::string text;  // if the tree is not whole, only its start
};

/// Takes all of the input.
[[nodiscard]] AfterStacks read_ghc_stacks(Input& input, CallTree& tree, CentreIds& centres, std::size_t threads);

}  // namespace heapscope
