#include "parsers/snapshot/columns.h"

#include <zstd.h>
#include <protozero/varint.hpp>

#include <algorithm>
#include <future>
#include <memory>

#include "parsers/error.h"
#include "parsers/large_vector.h"
#include "parsers/limits.h"

namespace heapscope {
namespace {

enum Column : std::uint8_t { KindColumn, SizeColumn, DegreeColumn, EdgeColumn, RootColumn, PinnedColumn, SliceColumn };

constexpr std::size_t longest_varint = 5;

/// `fill(add)` gives the numbers.
template <class Fill>
std::string pack_numbers(Fill fill) {
    std::string bytes;
    fill([&](std::uint32_t number) { protozero::write_varint(std::back_inserter(bytes), number); });
    return pack_bytes(bytes);
}

/// Calls `take` with each of at most `most` numbers.
template <class Take>
void unpack_numbers(std::string_view packed, std::size_t most, Take take) {
    const std::string bytes = unpack_bytes(packed, most * longest_varint);
    const char* const end = bytes.data() + bytes.size();
    for (const char* next = bytes.data(); next != end;) {
        const std::uint64_t number = protozero::decode_varint(&next, end);
        if (most-- == 0 || number > UINT32_MAX) refuse_damaged_snapshot();
        take(static_cast<std::uint32_t>(number));
    }
}

std::vector<std::uint32_t> unpack_list(std::string_view packed, std::size_t most) {
    std::vector<std::uint32_t> numbers;
    unpack_numbers(packed, most, [&](std::uint32_t number) { numbers.push_back(number); });
    return numbers;
}

/// Most edges lead to the first object that the walk has not met yet. Those are stored as 0, which packs to nothing.
class Frontier {
public:
    explicit Frontier(std::span<const ObjectId> roots) : roots_(roots) { pass_roots(); }
    [[nodiscard]] ObjectId next() const { return next_; }
    ObjectId take() {
        const ObjectId taken = next_++;
        pass_roots();
        return taken;
    }

private:
    void pass_roots() {
        for (; !roots_.empty() && roots_.front() == next_; ++next_) roots_ = roots_.subspan(1);
    }

    std::span<const ObjectId> roots_;
    ObjectId next_ = 0;
};

std::string pack_notes(std::span<const ObjectNote> notes) {
    return pack_numbers([&](auto add) {
        for (const auto [object, number] : notes) {
            add(object);
            add(number);
        }
    });
}

std::vector<ObjectNote> unpack_notes(std::string_view packed, std::size_t objects) {
    const std::vector<std::uint32_t> numbers = unpack_list(packed, 2 * objects);
    std::vector<ObjectNote> notes;
    for (std::size_t i = 0; i < numbers.size(); i += 2) {
        if (i + 1 == numbers.size() || numbers[i] >= objects) refuse_damaged_snapshot();
        notes.push_back({numbers[i], numbers[i + 1]});
    }
    return notes;
}

void unpack_objects(ObjectGraph& graph, const GraphColumns& columns, const ObjectKinds& kinds, std::size_t count) {
    reserve_large(graph.kinds, count);
    unpack_numbers(columns[KindColumn], count, [&](std::uint32_t kind) {
        if (kind >= kinds.size()) refuse_damaged_snapshot();
        graph.kinds.emplace_back(kind);
    });
    reserve_large(graph.words, count);
    unpack_numbers(columns[SizeColumn], count, [&](std::uint32_t words) { graph.words.push_back(words); });
    if (graph.kinds.size() != count || graph.words.size() != count) refuse_damaged_snapshot();
}

void unpack_edges(ObjectGraph& graph, const GraphColumns& columns, std::size_t count) {
    std::size_t total = 0;
    reserve_large(graph.first_edge, count + 1);
    unpack_numbers(columns[DegreeColumn], count, [&](std::uint32_t degree) {
        limits::pointers.enforce(total += degree);
        graph.first_edge.push_back(static_cast<std::uint32_t>(total));
    });
    graph.roots = unpack_list(columns[RootColumn], count);
    if (graph.first_edge.size() != count + 1 || (!graph.roots.empty() && graph.roots.back() >= count) ||
        std::ranges::adjacent_find(graph.roots, std::greater_equal{}) != graph.roots.end())
        refuse_damaged_snapshot();

    // Each edge takes at least a byte, so a damaged count cannot make this much too large.
    reserve_large(graph.edges, std::min<std::size_t>(total, ZSTD_getFrameContentSize(columns[EdgeColumn].data(),
                                                                                     columns[EdgeColumn].size())));
    Frontier frontier(graph.roots);
    unpack_numbers(columns[EdgeColumn], total, [&](std::uint32_t code) {
        const ObjectId target = code == 0 ? frontier.take() : code - 1;
        if (target >= count || (code == 0 && graph.edges.size() >= graph.first_edge[target])) refuse_damaged_snapshot();
        graph.edges.push_back(target);
    });
    if (graph.edges.size() != total || frontier.next() != count) refuse_damaged_snapshot();
}

}  // namespace

void refuse_damaged_snapshot() { throw Error("this snapshot is cut short or damaged, and no part of it can be used"); }

std::string pack_bytes(std::string_view bytes) {
    const std::size_t room = ZSTD_compressBound(bytes.size());
    const auto packed = std::make_unique_for_overwrite<char[]>(room);
    return {packed.get(), ZSTD_compress(packed.get(), room, bytes.data(), bytes.size(), 1)};
}

std::string unpack_bytes(std::string_view packed, std::size_t most) {
    const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    // A block of zstd takes at least four bytes, and gives at most 128 KiB.
    if (size > std::min(most, packed.size() << 15U)) refuse_damaged_snapshot();
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) != size) refuse_damaged_snapshot();
    return bytes;
}

GraphColumns pack_graph(const ObjectGraph& graph) {
    GraphColumns columns;
    columns[KindColumn] = pack_numbers([&](auto add) { std::ranges::for_each(graph.kinds, add); });
    columns[SizeColumn] = pack_numbers([&](auto add) { std::ranges::for_each(graph.words, add); });
    columns[DegreeColumn] = pack_numbers([&](auto add) {
        for (ObjectId object = 0; object < graph.size(); ++object)
            add(graph.first_edge[object + 1] - graph.first_edge[object]);
    });
    columns[EdgeColumn] = pack_numbers([&](auto add) {
        Frontier frontier(graph.roots);
        for (const ObjectId target : graph.edges) {
            const bool is_new = target == frontier.next();
            if (is_new) frontier.take();
            add(is_new ? 0 : target + 1);
        }
    });
    columns[RootColumn] = pack_numbers([&](auto add) { std::ranges::for_each(graph.roots, add); });
    columns[PinnedColumn] = pack_notes(graph.pinned);
    columns[SliceColumn] = pack_notes(graph.slices);
    return columns;
}

ObjectGraph unpack_graph(const GraphColumns& columns, const ObjectKinds& kinds) {
    std::size_t count = 0;
    for (const ObjectKind& kind : kinds) count += static_cast<std::size_t>(kind.objects.count);
    if (ZSTD_getFrameContentSize(columns[KindColumn].data(), columns[KindColumn].size()) < count)
        refuse_damaged_snapshot();
    ObjectGraph graph;
    try {
        auto objects = std::async(std::launch::async, [&] { unpack_objects(graph, columns, kinds, count); });
        unpack_edges(graph, columns, count);
        graph.pinned = unpack_notes(columns[PinnedColumn], count);
        graph.slices = unpack_notes(columns[SliceColumn], count);
        objects.get();
    } catch (const protozero::exception&) {
        refuse_damaged_snapshot();
    }
    return graph;
}

}  // namespace heapscope
