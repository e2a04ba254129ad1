// What keeps memory alive, as a programmer would say it.
#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "parsers/model/snapshot.h"

namespace heapscope {

/// One step of a path, which can stand for many objects.
struct Step {
    Role role = Role::Runtime;
    std::string name;  // a constructor, a binding, a thread's label or a word such as IORef; it can be empty
    std::string module;
    SourceSpan source;
    std::int64_t count = 1;
    bool is_collection = false;          // its objects are the nodes of one structure, or of a few
    bool is_library_collection = false;  // a list, a map or the like, which is then its name
    std::int64_t structures = 1;
    std::optional<std::uint32_t> field;  // the pointer field, from 1, by which the path goes on
    std::string state;                   // of threads
    // What most of a collection's elements are, and how many of those it has.
    std::string element;
    std::int64_t elements = 0;
    bool is_bare = false;     // the next step is its elements, so it need not tell of them
    bool is_mixed = false;    // most of its elements are of other kinds, and all are counted
    std::size_t omitted = 0;  // if not 0, it only stands for so many steps that are left out
};

using Path = std::vector<Step>;

/// The step nearest to the holder that has a source line, or null.
[[nodiscard]] inline const Step* last_step_with_line(const Path& path) {
    for (const Step& step : std::views::reverse(path))
        if (step.source.line()) return &step;
    return nullptr;
}

struct Content {
    Name name;
    SourceSpan source;
    std::int64_t count = 0;
    Bytes bytes = 0;
    std::int64_t count_growth = 0;
    Bytes growth = 0;
    std::vector<std::uint64_t> info_tables;  // their addresses
    std::string band;                        // under +RTS -hT
};

/// The usual way in which such a holder comes to keep too much.
enum class Cause : std::uint8_t {
    Data,
    Collection,
    GlobalVariable,
    Constant,
    Channel,
    ThunkChain,
    Closures,
    Slices,
    PinnedBlocks,
    BlockedThreads,
    FinishedThreads,
    DeepStack,
    WeakPointers,
    StablePointers,
};

struct Holder {
    Path path;                      // from a root, in at most a dozen steps
    std::vector<Content> contents;  // largest first
    Bytes retained = 0;
    std::optional<Bytes> growth;  // since an earlier snapshot
    Bytes shared = 0;             // of what it retains, what it does not dominate
    Path sharer;                  // the holder that has most references to that
    Bytes sliced = 0;             // what its ByteStrings and Texts use of their arrays
    Bytes sliced_arrays = 0;      // the size of those
    std::int64_t matches = 0;     // of the objects that were asked for
    Cause cause = Cause::Data;

    /// What holders are ranked by: the growth if that is known, or else the size.
    [[nodiscard]] Bytes weight() const { return growth.value_or(retained); }
    [[nodiscard]] Bytes weight_of(const Content& content) const { return growth ? content.growth : content.bytes; }
};

struct Holders {
    std::vector<Holder> holders;  // worst first
    std::size_t others = 0;       // that are not listed
    Bytes total = 0;              // of the heap with its pinned blocks, or of the objects that were asked for
    Bytes scattered = 0;          // of that, what lies in no accumulation
    std::int64_t objects = 0;
    std::optional<Bytes> growth;
    Seconds time = 0;
    std::optional<Seconds> earlier_time;

    [[nodiscard]] bool is_minor(const Holder& holder) const { return 50 * holder.weight() < holders.front().weight(); }

    /// Leaves out the holders with less than a thousandth of the size, or of the growth, of the first.
    void omit_trifles() {
        const Bytes least = holders.empty() ? 0 : holders.front().weight() / 1000;
        others += std::erase_if(holders, [&](const Holder& holder) { return holder.weight() < least; });
    }
};

}  // namespace heapscope
