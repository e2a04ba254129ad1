#include "analysis/retainers/paths.h"

#include <fmt/format.h>

#include <algorithm>

#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::size_t most_steps = 12;

std::vector<PartId> parts_up_to(const Structure& structure, PartId part) {
    std::vector<PartId> parts;
    for (; part != root_part; part = structure.parts[part].parent) parts.push_back(part);
    std::ranges::reverse(parts);
    return parts;
}

std::string word_of(const Structure& structure, KindId kind) {
    const KindInfo& info = structure.infos[kind];
    if (info.collection != nullptr) return std::string(info.collection->name);
    const std::string& band = (*structure.kinds)[kind].band;
    switch ((*structure.kinds)[kind].role) {
        case Role::Thunk: return std::string(thunk_name);
        case Role::Function: return std::string(function_name);
        case Role::Thread: return "thread";
        case Role::Static: return band.starts_with("FUN") || band.starts_with("THUNK") ? "" : std::string(info.word);
        case Role::TopLevel: return "";
        default: return std::string(info.word);
    }
}

void add_elements(Step& step, const Structure& structure, const Part& part) {
    auto [kind, count] = part.borrowed;
    Bytes size = 0;
    for (const PartId id : part.children) {
        const Part& child = structure.parts[id];
        // A list's lazy tail may hold much, but it is no element. Nor is what only a few nodes have.
        const bool is_element = (step.name != list_name || child.field == 0) && 16 * child.entries >= part.objects &&
                                2 * child.entries >= part.borrowed.second;
        if (is_element && child.total > size)
            std::tie(kind, count, size) = std::tuple(child.kind, child.entries, child.total);
    }
    if (count == 0 || 16 * count < part.objects) return;
    step.element = word_of(structure, kind);
    step.is_mixed = step.name == list_name && 3 * count < 2 * part.objects;
    step.elements = step.is_mixed ? part.objects : count;
    const Role role = (*structure.kinds)[kind].role;
    if (is_code(role)) step.source = (*structure.kinds)[kind].table.source;
}

Step step_of(const Structure& structure, PartId id) {
    const Part& part = structure.parts[id];
    const ObjectKind& kind = structure.kind_of(id);
    const KindInfo& info = structure.info_of(id);
    Step step{
        .role = kind.role,
        .name = std::string(info.collection != nullptr ? info.collection->name : info.word),
        .module = kind.table.module,
        .source = kind.table.source,
        .count = part.objects,
        .is_collection = info.collection != nullptr || (part.objects > 2 * part.entries && kind.role != Role::Thread),
        .is_library_collection = info.collection != nullptr,
        .structures = part.entries,
        .state = kind.state};
    if (kind.role == Role::Thread && part.frame != no_id) step.source = (*structure.kinds)[part.frame].table.source;
    if (kind.role == Role::Thread && step.count > 1) step.name = label_pattern(step.name);
    if (info.collection != nullptr || kind.role == Role::Array) add_elements(step, structure, part);
    return step;
}

/// atomicModifyIORef stores a selector of a pair. The pair goes when that is forced, or at the next collection.
bool is_passing_pair(const Structure& structure, PartId part) {
    const PartId parent = structure.parts[part].parent;
    if (structure.info_of(part).word != "(,)" || parent == root_part) return false;
    return structure.kind_of(parent).band == "THUNK_SELECTOR" || structure.kind_of(parent).band == "BLACKHOLE";
}

/// The runtime's links, the boxes around cells and the code of libraries say nothing to a reader.
bool is_worth_a_step(const Structure& structure, PartId part) {
    const KindInfo& info = structure.info_of(part);
    const ObjectKind& kind = structure.kind_of(part);
    if (is_code(kind.role)) return info.is_own && (kind.table.source.known() || !info.word.empty());
    return !is_passing_pair(structure, part) && !info.is_wrapper && (kind.role != Role::Runtime || !info.word.empty());
}

void add_steps(Path& path, const Structure& structure, const std::vector<PartId>& parts, bool ends_here) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const bool is_last = i + 1 == parts.size();
        if (!(is_last && ends_here) && i > 0 && !is_worth_a_step(structure, parts[i])) continue;
        Step step = step_of(structure, parts[i]);
        if (!is_last && step.role == Role::Constructor && !step.is_collection &&
            structure.parts[parts[i + 1]].has_siblings)
            step.field = structure.parts[parts[i + 1]].field + 1;
        // Of code that holds code, the last says most.
        if (is_code(step.role) && !path.empty() && is_code(path.back().role) && !(is_last && ends_here))
            path.pop_back();
        // A channel's box and its two ends are parts of the channel.
        const CollectionType* const collection = structure.info_of(parts[i]).collection;
        if (collection != nullptr && collection->name.ends_with("Chan")) {
            const auto box = std::ranges::find(path, collection->name, &Step::name);
            if (path.end() - box <= 4 && box != path.begin()) path.erase(box, path.end());
        }
        if (!path.empty() && path.back().element == word_of(structure, structure.parts[parts[i]].kind) &&
            !path.back().element.empty()) {
            path.back().is_bare = true;
            path.back().source = {};
        }
        // Where a thread is matters only if no code follows.
        if (is_code(step.role) && !path.empty() && path.back().role == Role::Thread) path.back().source = {};
        path.push_back(std::move(step));
    }
}

}  // namespace

Path path_to(const Structure& structure, PartId part) {
    Path path;
    // When threads are what piles up, it matters what keeps them.
    if (const Part& threads = structure.parts[part]; threads.keeper != no_id && threads.objects > 1)
        add_steps(path, structure, parts_up_to(structure, threads.keeper), false);
    add_steps(path, structure, parts_up_to(structure, part), true);
    if (path.size() > most_steps) {
        const auto gap = path.begin() + 4;
        const std::size_t omitted = path.size() - most_steps + 1;
        *gap = {.omitted = omitted};
        path.erase(gap + 1, gap + static_cast<std::ptrdiff_t>(omitted));
    }
    return path;
}

std::string lasting_key(const Structure& structure, PartId part) {
    std::string key;
    for (const PartId id : parts_up_to(structure, part)) {
        const ObjectKind& kind = structure.kind_of(id);
        if (id != part && (is_code(kind.role) || !is_worth_a_step(structure, id))) continue;
        const PartId parent = structure.parts[id].parent;
        const bool is_field = parent != root_part && structure.kind_of(parent).role == Role::Constructor;
        const std::string word =
            kind.role == Role::Thread ? label_pattern(kind.table.label) : word_of(structure, structure.parts[id].kind);

        key += fmt::format("{}:{}:{}/", is_field ? structure.parts[id].field : 0, word,
                           kind.role == Role::TopLevel ? kind.address : 0);
    }
    return key;
}

}  // namespace heapscope
