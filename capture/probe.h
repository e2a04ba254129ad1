// Finds out what a program's build allows, without running any of its Haskell code.
#pragma once

#include <compare>
#include <cstdint>

#include "capture/process.h"
#include "parsers/model/ghc_version.h"

namespace heapscope {

/// Which RTS flags it takes, as -rtsopts chose.
enum class FlagAccess : std::uint8_t {
    All,
    Safe,         // the default: no census unless it is profiled, and no -i
    Environment,  // all, but only from GHCRTS
    None,
};

struct Build {
    FlagAccess access = FlagAccess::All;
    GhcVersion ghc;
    bool profiled = false;
    bool has_eventlog = false;
    bool has_fixed_addresses = false;  // so that its executable can name the bands of -hi
    std::string no_snapshots;          // why its heap cannot be read, if it cannot
    std::string built_in_flags;        // from -with-rtsopts
};

/// Throws if it is no Haskell program.
[[nodiscard]] Build probe_build(const Command& program);

/// The runtime reserves its heap with an inaccessible mapping of at least this size. That comes after it has read its
/// flags, and before any Haskell code can run.
constexpr std::uint32_t least_heap_reservation = 64 << 20;

}  // namespace heapscope
