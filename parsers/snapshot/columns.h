// An object graph as columns of small numbers, each packed with zstd.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "parsers/model/snapshot.h"

namespace heapscope {

[[nodiscard]] std::string pack_bytes(std::string_view bytes);
/// Throws if they would be more than `most`.
[[nodiscard]] std::string unpack_bytes(std::string_view packed, std::size_t most);

/// Kinds, sizes, numbers of edges, edges, roots, pinned arrays and slices.
using GraphColumns = std::array<std::string, 7>;

[[nodiscard]] GraphColumns pack_graph(const ObjectGraph& graph);

/// Throws unless it is a whole graph of just these objects.
[[nodiscard]] ObjectGraph unpack_graph(const GraphColumns& columns, const ObjectKinds& kinds);

[[noreturn]] void refuse_damaged_snapshot();

}  // namespace heapscope
