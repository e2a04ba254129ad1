#include "analysis/heap/deltas.h"

#include <algorithm>
#include <utility>

namespace heapscope {
namespace {

/// A census costs as much room as this many changes: its total and its times.
constexpr std::size_t changes_for_census = 4;
constexpr std::size_t fewest_bands = 15;
constexpr std::size_t fewest_censuses = 8;

/// The first, the last, and the largest of each stretch between them.
std::vector<std::size_t> one_in(std::size_t stretch, const std::vector<Census>& censuses) {
    std::vector<std::size_t> kept{0};
    const auto last = censuses.end() - 1;
    for (auto first = censuses.begin() + 1; first < last;) {
        const auto end = first + std::min(static_cast<std::ptrdiff_t>(stretch), last - first);
        kept.push_back(
            static_cast<std::size_t>(std::ranges::max_element(first, end, {}, &Census::total) - censuses.begin()));
        first = end;
    }
    if (censuses.size() > 1) kept.push_back(censuses.size() - 1);
    return kept;
}

/// False as soon as there are too many.
bool find_changes(BandDeltas& deltas, const Heap& heap, std::size_t most) {
    struct State {
        Bytes size = 0;
        std::uint32_t row = no_id;
        std::uint32_t seen = no_id;
    };
    std::vector<State> states(heap.bands.size());
    for (std::uint32_t row = 0; row < deltas.bands.size(); ++row) states[deltas.bands[row]].row = row;
    deltas.changes.assign(deltas.bands.size(), {});
    std::size_t count = changes_for_census * deltas.censuses.size();
    for (std::uint32_t i = 0; i < deltas.censuses.size() && count <= most; ++i) {
        const auto set = [&](State& state, Bytes size) {
            if (size == state.size || state.row == no_id) return;
            deltas.changes[state.row].push_back({i, size - std::exchange(state.size, size)});
            ++count;
        };
        for (const auto [band, bytes] : heap.censuses[deltas.censuses[i]].sizes) {
            set(states[band], bytes);
            states[band].seen = i;
        }
        if (i == 0) continue;
        for (const auto [band, bytes] : heap.censuses[deltas.censuses[i - 1]].sizes) {
            if (states[band].seen != i) set(states[band], 0);
        }
    }
    return count <= most;
}

}  // namespace

BandDeltas band_deltas_of(const Heap& heap, std::vector<BandId> bands, std::size_t most_changes) {
    most_changes = std::max(most_changes, 4 * fewest_censuses * (fewest_bands + changes_for_census));
    std::size_t stretch = 1;
    BandDeltas deltas{std::move(bands), one_in(stretch, heap.censuses)};
    while (!find_changes(deltas, heap, most_changes)) {
        if (deltas.bands.size() > std::max(fewest_bands, deltas.censuses.size())) {
            deltas.bands.resize(std::max(fewest_bands, deltas.bands.size() / 2));
        } else {
            deltas.censuses = one_in(stretch *= 2, heap.censuses);
        }
    }
    return deltas;
}

}  // namespace heapscope
