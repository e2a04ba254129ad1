// The largest input that is accepted. docs/performance.md lists these for users.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "parsers/error.h"

namespace heapscope::limits {

struct Limit {
    std::size_t most;
    std::string_view of;

    void enforce(std::size_t count) const {
        if (count > most) throw Error("more than {} {}, which is past heapscope's limit", most, of);
    }
};

constexpr Limit line_bytes{16 << 20, "bytes in one line"};
constexpr Limit name_bytes{1 << 20, "bytes in one name"};
constexpr Limit all_name_bytes{256 << 20, "bytes in all names together"};
constexpr Limit json_text_bytes{256 << 20, "bytes before or after the tree of a JSON report"};
constexpr Limit baseline_bytes{64 << 20, "bytes in a baseline"};
constexpr Limit config_bytes{1 << 20, "bytes in a configuration"};
constexpr Limit config_dots{10'000,
                            "dots outside quotes in a configuration"};  // each nests a table, and toml++ recurses
constexpr Limit source_bytes{16 << 20, "bytes in a source or project file"};
constexpr Limit folder_files{1000, "lines in the index of a run folder"};
constexpr Limit scenarios{1000, "scenarios"};
constexpr Limit bands{2'000'000, "bands"};
constexpr Limit censuses{5'000'000, "censuses"};
constexpr Limit band_sizes{100'000'000, "sizes of bands in all censuses together"};
constexpr Limit readings{20'000'000, "collections, time samples or readings of memory of one kind"};
constexpr Limit threads{20'000'000, "threads at once"};
constexpr Limit markers{5'000'000, "markers"};
constexpr Limit ticky_counters{5'000'000, "ticky counters"};
constexpr Limit snapshot_bytes{4ULL << 30, "bytes in a snapshot"};
constexpr Limit objects{500'000'000, "objects in a snapshot"};
constexpr Limit pointers{2'000'000'000, "pointers in a snapshot"};
constexpr Limit tree_depth{1'000'000, "levels in the call tree"};
constexpr Limit tree_nodes{20'000'000, "stacks in the call tree"};

/// Packed input may grow to this size whatever its ratio, and past it at no more than `unpack_ratio` to one.
constexpr std::uint64_t unpack_allowance = 1ULL << 30;
constexpr std::uint64_t unpack_ratio = 1000;

/// Larger sizes are damage, not data: GHC prints a negative difference as nearly 2^64.
/// Up to here a size is also exact as a double, and so in JSON.
constexpr std::int64_t plausible_bytes = std::int64_t{1} << 53;
constexpr double plausible_seconds = 1e10;

}  // namespace heapscope::limits
