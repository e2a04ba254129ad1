#include "parsers/model/heap.h"

#include "parsers/limits.h"
#include "parsers/model/name_table.h"

namespace heapscope {

Band Heap::band_of_stack(std::vector<CentreId> stack, bool is_cut, std::size_t& spelt) const {
    std::vector<std::string> frames;
    for (const CentreId centre : stack) {
        frames.push_back(centres[centre].name());
        limits::all_name_bytes.enforce(spelt += frames.back().size() + sizeof(std::string_view));
    }
    if (stack.empty()) frames.emplace_back("MAIN");
    if (is_cut) frames.emplace_back("...");
    const bool has_source = !stack.empty() && centres[stack.front()].source.known();
    return {Name::of_stack(frames), has_source ? centres[stack.front()].source : SourceSpan(), std::move(stack)};
}

void Heap::number_namesakes() {
    NameTable labels;
    std::vector<std::uint32_t> label_of;
    std::vector<std::uint32_t> uses(bands.size());
    for (const Band& band : bands) ++uses[label_of.emplace_back(labels.intern(band.name.label()))];
    std::vector<std::uint32_t> numbered(bands.size());
    for (const BandId id : bands.ids()) {
        if (uses[label_of[id]] > 1) bands[id].name = bands[id].name.numbered(++numbered[label_of[id]]);
    }
}

std::set<std::uint64_t> Heap::addresses() const {
    std::set<std::uint64_t> found;
    for (const Band& band : bands) {
        if (const auto* const info = band.name.as<Name::Info>()) found.insert(info->address);
    }
    return found;
}

}  // namespace heapscope
