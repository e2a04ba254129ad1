#include "analysis/join/naming.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "parsers/model/band_name.h"
#include "parsers/model/name_table.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// GHC puts no slash after a CAF, so slashes are not compared.
bool is_start_of(std::string_view cut_name, std::string whole) {
    const bool cut = cut_name.ends_with("...");
    std::string start(cut_name.substr(0, cut_name.size() - (cut ? 3 : 0)));
    std::erase(start, '/');
    std::erase(whole, '/');
    return cut ? whole.starts_with(start) : whole == start;
}

std::string innermost(const std::vector<std::string>& stack) {
    return stack.empty() ? "MAIN" : stack.front() == "SYSTEM.SYSTEM" ? "SYSTEM" : stack.front();
}

}  // namespace

bool name_stacks(Heap& heap, const CallTree& tree) {
    std::map<std::uint32_t, std::vector<BandId>> numbered;
    for (BandId band = 0; band < heap.bands.size(); ++band) {
        if (const auto number = split_id(heap.bands[band].name).id) numbered[*number].push_back(band);
    }
    if (numbered.empty() || !heap.centres.empty()) return true;
    heap.centres = tree.centres;
    std::size_t agreeing = 0;
    std::size_t differing = 0;
    for (NodeId id = 1; id < tree.nodes.size(); ++id) {
        const auto bands = numbered.find(tree.nodes[id].number);
        if (bands == numbered.end()) continue;
        Band whole;
        for (NodeId node = id; node != 0; node = tree.nodes[node].parent)
            whole.stack.push_back(tree.nodes[node].centre);
        heap.name_by_stack(whole);
        for (const BandId band : bands->second) {
            if (!is_start_of(split_id(heap.bands[band].name).text, whole.name)) {
                ++differing;
                continue;
            }
            ++agreeing;
            heap.bands[band] = whole;
            heap.bands[band].name = fmt::format("({}){}", bands->first, whole.name);
        }
    }
    return differing <= agreeing / 10;
}

void name_info_tables(Heap& heap, const std::map<std::uint64_t, InfoTable>& tables) {
    for (Band& band : heap.bands) {
        const auto address = parse_address(band.name);
        const auto found = address ? tables.find(*address) : tables.end();
        if (found == tables.end()) continue;
        const InfoTable& table = heap.info_tables.emplace_back(found->second);
        band.info_table = static_cast<std::uint32_t>(heap.info_tables.size() - 1);
        band.source = table.source;
        band.name = trim(fmt::format("{} ({}{}{}) {}", table.label.empty() ? table.name : table.label, table.type,
                                     table.type.empty() ? "" : ", ", table.closure_type,
                                     table.source.empty() ? table.module : table.source));
    }
    number_namesakes(heap.bands);
}

void name_retainers(Heap& heap, const std::map<std::uint32_t, RetainerSet>& sets) {
    if (heap.censuses.empty() || !heap.closed) return;
    NameTable texts;
    std::vector<std::uint32_t> text_of;
    for (const Band& band : heap.bands) text_of.push_back(texts.intern(split_id(band.name).text));
    std::vector<const Census*> last_seen(texts.size());
    std::vector<bool> ambiguous(texts.size());
    for (const Census& census : heap.censuses) {
        for (const BandSize& size : census.sizes) {
            if (std::exchange(last_seen[text_of[size.band]], &census) == &census) ambiguous[text_of[size.band]] = true;
        }
    }

    std::map<std::uint32_t, std::string> new_names;
    for (const auto [band, bytes] : heap.censuses.back().sizes) {
        const auto [id, text] = split_id(heap.bands[band].name);
        const auto set = id ? sets.find(*id) : sets.end();
        if (set == sets.end()) continue;
        std::vector<std::string> members;
        std::vector<std::string> stacks;
        std::string labels;
        for (const auto& stack : set->second) {
            members.push_back(innermost(stack));
            stacks.push_back(stack.empty() ? "MAIN" : fmt::format("{}", fmt::join(stack, "/")));
            labels.append(split_qualified(members.back()).name).append(",");
        }
        if (!labels.starts_with(text)) continue;
        heap.last_retainers.emplace_back(fmt::format("{}", fmt::join(stacks, ", ")), bytes);
        // Every module has a CAF, so that label may have meant another module's in an earlier census.
        if (!ambiguous[text_of[band]] && !contains("," + labels, ",CAF,"))
            new_names[text_of[band]] = fmt::format("{}", fmt::join(members, ","));
    }
    for (BandId band = 0; band < heap.bands.size(); ++band) {
        if (const auto name = new_names.find(text_of[band]); name != new_names.end())
            heap.bands[band].name = name->second;
    }
    std::ranges::stable_sort(heap.last_retainers, std::greater{}, &std::pair<std::string, Bytes>::second);
}

}  // namespace heapscope
