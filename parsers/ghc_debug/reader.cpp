#include "parsers/ghc_debug/reader.h"

#include <algorithm>
#include <cmath>

#include "parsers/band_names.h"
#include "parsers/grammar.h"
#include "parsers/model/census_builder.h"
#include "parsers/model/name_table.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

using namespace grammar;

struct DebugCensusRow {
    std::string_view key;
    std::uint64_t total = 0;
    std::uint64_t count = 0;
    std::uint64_t largest = 0;
};

/// Keys hold separators of their own, so the four numbers are taken from the right.
std::optional<DebugCensusRow> parse_debug_census_row(std::string_view line, char separator) {
    std::size_t cut = line.size();
    for (int field = 0; field < 4; ++field) {
        cut = line.substr(0, cut).rfind(separator);
        if (cut == std::string_view::npos || cut == 0) return std::nullopt;
    }
    DebugCensusRow row{.key = line.substr(0, cut)};
    double mean = 0;
    const auto next = x3::lit(separator);
    if (!matches(line.substr(cut), next >> natural >> next >> natural >> next >> natural >> next >> x3::double_,
                 row.total, row.count, row.largest, mean))
        return std::nullopt;
    // The mean repeats what the other numbers say, and so shows whether they are whole.
    const auto total = static_cast<double>(row.total);
    const bool agrees = row.count <= row.total && row.largest <= row.total &&
                        std::abs(mean * static_cast<double>(row.count) - total) <= 0.01 * total;
    return agrees ? std::optional(row) : std::nullopt;
}

}  // namespace

bool looks_like_debug_census(std::string_view start) {
    start = trim(start);
    const auto comma = x3::omit[x3::char_(",;")];
    return matches(trim(take_until(start, '\n')),
                   "key" >> comma >> "total" >> comma >> "count" >> comma >> "max" >> comma >> "avg");
}

Profile read_debug_census(Input& input) {
    Profile profile{.format = FileKind::DebugCensus,
                    .heap = Heap{.breakdown = Breakdown::ClosureType, .clock = Clock::Sequence}};
    Heap& heap = *profile.heap;
    std::optional<char> separator;
    NameTable keys;
    CensusBuilder census;
    while (const auto next = input.next_line()) {
        const std::string_view line = trim(*next);
        if (line.empty()) continue;
        if (!separator) {
            separator = contains(line, ";") ? ';' : ':';  // the old header's commas are not its rows' separator
            continue;
        }
        if (line.starts_with("key") && looks_like_debug_census(line))
            throw Error("line {}: a second census starts here; keep each in a file of its own", input.line_number());
        const auto row = parse_debug_census_row(line, *separator);
        if (!row || !census.add(BandId(std::min(keys.find(row->key), keys.size())), row->total)) {
            profile.diagnostics.damage(
                fmt::format("line {}: this is not a key with its total, count, largest and mean size, and is left out",
                            input.line_number()));
            continue;
        }
        const BandId id(keys.intern(row->key));
        if (id == heap.bands.size()) heap.bands.push_back({parse_name(row->key, heap.breakdown)});
        limits::bands.enforce(heap.bands.size());
        heap.bands[id].objects += {static_cast<std::int64_t>(row->count), static_cast<Bytes>(row->largest)};
    }
    if (heap.bands.empty()) throw Error("this ghc-debug census has no whole row");
    heap.censuses.push_back(census.take(1));
    return profile;
}

}  // namespace heapscope
