#include "analysis/join/naming.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "parsers/model/name_table.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// Either may be cut. GHC puts no slash after a CAF, so slashes are not compared.
bool are_one_stack(const Name& a, const Name& b) {
    const auto is_cut = [](const Name& name) { return name.text().ends_with("..."); };
    const auto letters = [&](const Name& name) {
        std::string text = name.text().substr(0, name.text().size() - (is_cut(name) ? 3 : 0));
        std::erase(text, '/');
        return text;
    };
    const std::string first = letters(a);
    const std::string second = letters(b);
    return first == second || (is_cut(a) && second.starts_with(first)) || (is_cut(b) && first.starts_with(second));
}

CostCentre innermost(const std::vector<CostCentre>& stack) {
    return stack.empty() ? CostCentre{"MAIN"} : stack.front();
}

std::string text_of_stack(const std::vector<CostCentre>& stack) {
    std::string text;
    for (const CostCentre& centre : stack) text += (text.empty() ? "" : "/") + centre.qualified();
    return stack.empty() ? "MAIN" : text;
}

}  // namespace

bool name_stacks(Heap& heap, const CallTree& tree) {
    std::map<std::uint32_t, std::vector<BandId>> numbered;
    for (const BandId band : heap.bands.ids()) {
        if (const auto number = heap.bands[band].name.number()) numbered[*number].push_back(band);
    }
    if (numbered.empty() || !heap.centres.empty()) return true;
    heap.centres = tree.centres;
    std::size_t spelt = 0;
    std::size_t agreeing = 0;
    std::size_t differing = 0;
    for (const NodeId id : tree.nodes.ids() | std::views::drop(1)) {
        const auto bands = numbered.find(tree.nodes[id].number);
        if (bands == numbered.end()) continue;
        std::vector<CentreId> stack;
        NodeId node = id;
        for (; node != root_node && stack.size() < deepest_stack; node = tree.nodes[node].parent)
            stack.push_back(tree.nodes[node].centre);
        Band whole = heap.band_of_stack(std::move(stack), node != root_node, spelt);
        whole.name = whole.name.numbered(bands->first);
        for (const BandId band : bands->second) {
            if (!are_one_stack(heap.bands[band].name, whole.name)) {
                ++differing;
                continue;
            }
            ++agreeing;
            heap.bands[band] = whole;
        }
    }
    return differing <= agreeing / 10;
}

void name_info_tables(Heap& heap, const std::map<std::uint64_t, InfoTable>& tables) {
    for (Band& band : heap.bands) {
        const auto* const info = band.name.as<Name::Info>();
        const auto found = info != nullptr ? tables.find(info->address) : tables.end();
        if (found != tables.end()) band = {Name::of_info_table(found->first, found->second), found->second.source};
    }
    heap.number_namesakes();
}

void name_kinds(std::vector<Snapshot>& snapshots, const std::map<std::uint64_t, InfoTable>& tables) {
    for (Snapshot& snapshot : snapshots) {
        for (ObjectKind& kind : snapshot.kinds) {
            const auto found = tables.find(kind.address);
            if (found == tables.end() || !found->second.source.known() || kind.role == Role::Thread) continue;
            kind.table.source = found->second.source;
            kind.table.type = found->second.type;
            // A constructor keeps its own name, and not that of the binding that made it.
            if (kind.role == Role::Constructor || kind.role == Role::Static) continue;
            kind.table.module = found->second.module;
            if (!found->second.label.empty()) kind.table.label = found->second.label;
        }
    }
}

void name_retainers(Heap& heap, const std::map<std::uint32_t, RetainerSet>& sets) {
    if (heap.censuses.empty() || !heap.closed) return;
    NameTable texts;
    std::vector<std::uint32_t> text_of;
    for (const Band& band : heap.bands) text_of.push_back(texts.intern(band.name.text()));
    std::vector<const Census*> last_seen(texts.size());
    std::vector<bool> ambiguous(texts.size());
    for (const Census& census : heap.censuses) {
        for (const BandSize& size : census.sizes) {
            if (std::exchange(last_seen[text_of[size.band]], &census) == &census) ambiguous[text_of[size.band]] = true;
        }
    }

    std::map<std::uint32_t, std::string> new_names;
    for (const auto [band, bytes] : heap.censuses.back().sizes) {
        const auto id = heap.bands[band].name.number();
        const auto set = id ? sets.find(*id) : sets.end();
        if (set == sets.end()) continue;
        std::vector<std::string> members;
        std::vector<std::string> stacks;
        std::string labels;
        for (const auto& stack : set->second) {
            members.push_back(innermost(stack).qualified());
            stacks.push_back(text_of_stack(stack));
            labels.append(innermost(stack).label).append(",");
        }
        if (!labels.starts_with(heap.bands[band].name.text())) continue;
        heap.last_retainers.emplace_back(fmt::format("{}", fmt::join(stacks, ", ")), bytes);
        // Every module has a CAF, so that label may have meant another module's in an earlier census.
        if (!ambiguous[text_of[band]] && !contains("," + labels, ",CAF,"))
            new_names[text_of[band]] = fmt::format("{}", fmt::join(members, ","));
    }
    for (const BandId band : heap.bands.ids()) {
        if (const auto name = new_names.find(text_of[band]); name != new_names.end())
            heap.bands[band].name = name->second;
    }
    std::ranges::stable_sort(heap.last_retainers, std::greater{}, &std::pair<std::string, Bytes>::second);
}

}  // namespace heapscope
