// Everything that is known about one run. A reader fills the parts that its format has.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "parsers/model/call_tree.h"
#include "parsers/model/heap.h"
#include "parsers/model/run.h"
#include "parsers/model/runtime.h"
#include "parsers/model/snapshot.h"

namespace heapscope {

/// In rising order of harm.
enum class Condition : std::uint8_t {
    Complete,
    Unfinished,  // the run was killed or goes on, but all that it wrote is whole
    Damaged,     // something that was written is lost
};

/// What users must be told about the input.
struct Diagnostics {
    Condition condition = Condition::Complete;
    std::vector<std::string> warnings;
    std::size_t unlisted = 0;  // warnings past those that anyone would read

    /// For one of a few remarks on the run as a whole, which is always listed.
    void note(std::string message) { warnings.push_back(std::move(message)); }
    /// For a place in a file, of which there may be any number.
    void warn(std::string message, Condition harm = Condition::Complete) {
        constexpr std::size_t most_listed = 8;
        condition = std::max(condition, harm);
        if (warnings.size() < most_listed) {
            warnings.push_back(std::move(message));
        } else {
            ++unlisted;
        }
    }
    void damage(std::string message) { warn(std::move(message), Condition::Damaged); }

    /// Adds all of `other`, however many warnings that makes.
    void append(const Diagnostics& other) {
        condition = std::max(condition, other.condition);
        warnings.insert(warnings.end(), other.warnings.begin(), other.warnings.end());
    }
    [[nodiscard]] bool complete() const { return condition == Condition::Complete; }
};

struct Marker {
    Seconds time = 0;
    std::string text;  // empty for a .hp file's MARK
};

struct TickyCounter {
    std::string name;
    std::uint64_t info_table = 0;  // its address
    SourceSpan source;
    double entries = 0;
    double allocated = 0;     // bytes, by its code
    double allocated_as = 0;  // bytes, as closures of it
};

/// When files are joined, a later kind's heap, tree or totals take the place of an earlier kind's.
enum class FileKind : std::uint8_t { Eventlog, Hp, Prof, Statistics, DebugCensus, Snapshot, Resident, Executable };

struct Profile {
    std::string file;
    FileKind format = FileKind::Hp;
    Run run;
    Diagnostics diagnostics;
    std::optional<Heap> heap;
    std::optional<CallTree> tree;
    std::optional<Runtime> runtime;
    std::map<std::uint32_t, RetainerSet> retainer_sets;  // of the last census, by id
    std::map<std::uint64_t, InfoTable> info_tables;      // those in use, by address
    std::vector<Resident> resident;
    std::vector<Snapshot> snapshots;  // oldest first
    std::vector<TickyCounter> ticky;
    std::vector<Marker> markers;  // in order of time

    [[nodiscard]] bool knows_memory_use() const { return runtime || !resident.empty(); }
    [[nodiscard]] bool has_censuses() const { return heap && !heap->censuses.empty(); }
};

}  // namespace heapscope
