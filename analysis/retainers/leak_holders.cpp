#include "analysis/retainers/leak_holders.h"

#include <algorithm>

namespace heapscope {
namespace {

/// The snapshots span only a part of the run, and a leak's bands may have other holders too.
constexpr double least_explained = 0.05;

/// Nothing if the band's name does not say what its objects are.
std::optional<bool> is_of_band(const Content& content, const Band& band, Breakdown breakdown) {
    if (band.name.as<Name::Uncounted>() != nullptr)
        return content.band == pinned_waste_band || content.band == "ARR_WORDS";
    if (const auto* const info = band.name.as<Name::Info>())
        return std::ranges::count(content.info_tables, info->address) > 0;
    if (breakdown != Breakdown::ClosureType && breakdown != Breakdown::InfoTable) return std::nullopt;
    const std::string& text = band.name.text();
    return text == content.band || text == content.band + "_CLEAN" || text == content.band + "_DIRTY";
}

double explained_by(const Holder& holder, const Leak& leak, const Heap& heap) {
    double bytes = 0;
    for (const Content& content : holder.contents) {
        const bool is_suspect = std::ranges::any_of(leak.suspects, [&](const Suspect& suspect) {
            return is_of_band(content, heap.bands[suspect.band], heap.breakdown).value_or(true);
        });
        if (is_suspect) bytes += static_cast<double>(holder.growth ? content.growth : content.bytes);
    }
    return bytes;
}

}  // namespace

const Holder* holder_for(const Leak& leak, const Heap& heap, const HoldersSource& holders) {
    const bool is_pile = leak.kind == LeakKind::BuildUp;
    for (const bool up_to_the_largest : {is_pile, !is_pile}) {
        const Holder* best = nullptr;
        double best_fit = 0;
        for (const Holder& holder : holders(up_to_the_largest).holders) {
            // One that grew far more than the leak did belongs to another.
            const double explained = explained_by(holder, leak, heap) / leak.growth;
            const double fit = explained <= 1.5 ? explained : 1.5 * 1.5 / explained;
            if (fit > std::max(best_fit, least_explained)) std::tie(best, best_fit) = std::pair(&holder, fit);
        }
        if (best != nullptr) return best;
    }
    return nullptr;
}

}  // namespace heapscope
