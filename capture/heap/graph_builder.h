// Gathers the objects that a walk meets, and names their kinds.
#pragma once

#include <map>

#include "capture/heap/layouts.h"
#include "capture/heap/threads.h"

namespace heapscope {

struct HeapWalk {
    Snapshot snapshot;
    ObjectGraph graph;
};

class GraphBuilder {
public:
    /// There is room for the objects of a heap of this size.
    GraphBuilder(Target& target, Bytes heap_size);

    [[nodiscard]] KindId kind_of(Layout& layout) {
        return layout.kind != no_id ? layout.kind : layout.kind = add_kind(layout, layout.role);
    }
    [[nodiscard]] KindId kind_of_thread(const Layout& layout, const HaskellThread& thread);
    /// A kind of its own, for an object outside the heap.
    [[nodiscard]] KindId add_kind(const Layout& layout, Role role);
    [[nodiscard]] Role role_of(ObjectId object) const { return kinds_[graph.kinds[object]].role; }
    [[nodiscard]] const Layout& layout_of(ObjectId object) const { return *layouts_[graph.kinds[object]]; }

    ObjectId add(KindId kind, Word words) {
        graph.kinds.push_back(kind);
        graph.words.push_back(static_cast<std::uint32_t>(std::min<Word>(words, UINT32_MAX)));
        return graph.size() - 1;
    }

    [[nodiscard]] HeapWalk finish() &&;

    ObjectGraph graph;

private:
    Target& target_;
    ObjectKinds kinds_;
    std::vector<const Layout*> layouts_;  // by kind
    std::map<std::pair<std::string, std::string_view>, KindId> thread_kinds_;
};

}  // namespace heapscope
