#include "analysis/retainers/paths.h"

#include <fmt/format.h>

#include <algorithm>

#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::size_t most_steps = 12;

bool is_closure_or_frame(Role role) { return role == Role::Frame || role == Role::Function || role == Role::Thunk; }

std::vector<PartId> parts_up_to(const Structure& structure, PartId part) {
    std::vector<PartId> parts;
    for (; part != root_part; part = structure.parts[part].parent) parts.push_back(part);
    std::ranges::reverse(parts);
    return parts;
}

std::string word_of(const Structure& structure, KindId kind) {
    const Meaning& meaning = structure.meanings[kind];
    if (meaning.collection != nullptr) return std::string(meaning.collection->name);
    const std::string& band = (*structure.kinds)[kind].band;
    switch ((*structure.kinds)[kind].role) {
        case Role::Thunk: return "thunk";
        case Role::Function: return "closure";
        case Role::Thread: return "thread";
        case Role::Static: return band.starts_with("FUN") || band.starts_with("THUNK") ? "" : std::string(meaning.word);
        case Role::TopLevel: return "";
        default: return std::string(meaning.word);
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
    if (is_closure_or_frame(role)) step.source = (*structure.kinds)[kind].table.source;
}

Step step_of(const Structure& structure, PartId id) {
    const Part& part = structure.parts[id];
    const ObjectKind& kind = structure.kind_of(id);
    const Meaning& meaning = structure.meaning_of(id);
    Step step{.role = kind.role,
              .name = std::string(meaning.collection != nullptr ? meaning.collection->name : meaning.word),
              .module = kind.table.module,
              .source = kind.table.source,
              .count = part.objects,
              .is_collection =
                  meaning.collection != nullptr || (part.objects > 2 * part.entries && kind.role != Role::Thread),
              .is_library_collection = meaning.collection != nullptr,
              .structures = part.entries,
              .state = kind.state};
    if (kind.role == Role::Thread && part.frame != no_id) step.source = (*structure.kinds)[part.frame].table.source;
    if (kind.role == Role::Thread && step.count > 1) std::ranges::replace_if(step.name, is_digit, '#');
    if (meaning.collection != nullptr || kind.role == Role::Array) add_elements(step, structure, part);
    return step;
}

/// The runtime's links, the boxes around cells and the code of libraries say nothing to a reader.
bool is_worth_a_step(const Structure& structure, PartId part) {
    const Meaning& meaning = structure.meaning_of(part);
    const ObjectKind& kind = structure.kind_of(part);
    if (is_closure_or_frame(kind.role)) return meaning.is_own && (kind.table.source.known() || !meaning.word.empty());
    // atomicModifyIORef leaves the new value in a pair for a moment.
    const PartId parent = structure.parts[part].parent;
    if (meaning.word == "(,)" && parent != root_part && structure.kind_of(parent).band == "BLACKHOLE") return false;
    return !meaning.is_wrapper && (kind.role != Role::Runtime || !meaning.word.empty());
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
        if (is_closure_or_frame(step.role) && !path.empty() && is_closure_or_frame(path.back().role) &&
            !(is_last && ends_here))
            path.pop_back();
        // A channel's box and its two ends are parts of the channel.
        const CollectionType* const collection = structure.meaning_of(parts[i]).collection;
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
        if (is_closure_or_frame(step.role) && !path.empty() && path.back().role == Role::Thread)
            path.back().source = {};
        path.push_back(std::move(step));
    }
}

const Content* content_named(const Holder& holder, std::string_view band) {
    const auto found = std::ranges::find(holder.contents, band, &Content::band);
    return found != holder.contents.end() ? &*found : nullptr;
}

/// Whether these contents make up most of the growth, or else of the size.
template <class Test>
bool is_mostly(const Holder& holder, Test test) {
    Bytes sum = 0;
    for (const Content& content : holder.contents)
        sum += test(content.band) ? (holder.growth ? content.growth : content.bytes) : 0;
    return sum > 0 && 2 * sum >= holder.growth.value_or(holder.retained);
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
        if (id != part && (is_closure_or_frame(kind.role) || !is_worth_a_step(structure, id))) continue;
        const PartId parent = structure.parts[id].parent;
        const bool is_field = parent != root_part && structure.kind_of(parent).role == Role::Constructor;
        std::string word = kind.role == Role::Thread ? kind.table.label : word_of(structure, structure.parts[id].kind);
        if (kind.role == Role::Thread) std::erase_if(word, is_digit);
        key += fmt::format("{}:{}:{}/", is_field ? structure.parts[id].field : 0, word,
                           kind.role == Role::TopLevel ? kind.address : 0);
    }
    return key;
}

Cause cause_of(const Holder& holder) {
    const Step& last = holder.path.back();
    const auto has_step = [&](Role role) { return std::ranges::count(holder.path, role, &Step::role) > 0; };
    const auto is_mostly_of = [&](std::string_view start) {
        return is_mostly(holder, [&](std::string_view band) { return band.starts_with(start); });
    };
    const bool are_many_threads = last.role == Role::Thread && last.count > 1;
    if (are_many_threads && last.state == finished_state) return Cause::FinishedThreads;
    if (are_many_threads && is_mostly_of("STACK")) return Cause::BlockedThreads;
    if (last.role == Role::Frame || last.role == Role::Thread)
        return are_many_threads ? Cause::BlockedThreads : Cause::DeepStack;
    if (is_mostly_of(pinned_waste_band)) return Cause::PinnedBlocks;
    if (is_mostly_of("ARR_WORDS") && holder.sliced > 0 && 4 * holder.sliced < content_named(holder, "ARR_WORDS")->bytes)
        return Cause::Slices;
    if (last.role == Role::Thunk || last.element == "thunk" || is_mostly_of("THUNK")) return Cause::ThunkChain;
    if (last.role == Role::Function || last.element == "closure") return Cause::Closures;
    if (last.name.ends_with("Chan") ||
        std::ranges::any_of(holder.path, [](const Step& step) { return step.name.ends_with("Queue"); }))
        return Cause::Channel;
    if (holder.path.front().role == Role::StablePointers && holder.path.size() == 2 && !last.is_collection)
        return Cause::StablePointers;
    if (holder.path.front().role == Role::TopLevel)
        return has_step(Role::Cell) ? Cause::GlobalVariable : Cause::Constant;
    return last.is_collection || last.role == Role::Array ? Cause::Collection : Cause::Data;
}

}  // namespace heapscope
