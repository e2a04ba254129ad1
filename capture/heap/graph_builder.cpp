#include "capture/heap/graph_builder.h"

#include <algorithm>

#include "parsers/large_vector.h"
#include "parsers/limits.h"

namespace heapscope {

GraphBuilder::GraphBuilder(Target& target, Bytes heap_size) : target_(target) {
    const auto objects = static_cast<std::size_t>(heap_size / (3 * word_bytes));
    reserve_large(graph.kinds, objects);
    reserve_large(graph.words, objects);
    reserve_large(graph.first_edge, objects);
    reserve_large(graph.edges, 2 * objects);
}

KindId GraphBuilder::add_kind(const Layout& layout, Role role) {
    layouts_.push_back(&layout);
    if (layout.table == 0) return kinds_.add({role});
    const std::string_view band =
        layout.role == Role::Constructor ? target_.tables().constructor_name(layout.table) : layout.type;
    return kinds_.add({role, std::string(band), layout.table, target_.describe_table(layout.table)});
}

KindId GraphBuilder::kind_of_thread(const Layout& layout, const HaskellThread& thread) {
    const auto [entry, is_new] = thread_kinds_.try_emplace({thread.label, thread.state});
    if (is_new) {
        entry->second = add_kind(layout, Role::Thread);
        kinds_.back().table.label = thread.label;
        kinds_.back().state = thread.state;
    }
    return entry->second;
}

HeapWalk GraphBuilder::finish() && {
    limits::objects.enforce(graph.kinds.size());
    limits::pointers.enforce(graph.edges.size());
    for (ObjectId object = 0; object < graph.size(); ++object) {
        ObjectKind& kind = kinds_[graph.kinds[object]];
        kind.objects += {1, graph.bytes_of(object)};
        kind.bytes += graph.bytes_of(object);
    }
    Snapshot snapshot{.kinds = std::move(kinds_)};
    std::ranges::stable_sort(graph.pinned, {}, &ObjectNote::number);
    graph.for_each_pinned_block([&](auto /*objects*/, Bytes waste) { snapshot.pinned_waste += waste; });
    return {std::move(snapshot), std::move(graph)};
}

}  // namespace heapscope
