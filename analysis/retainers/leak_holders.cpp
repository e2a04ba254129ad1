#include "analysis/retainers/leak_holders.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace heapscope {
namespace {

/// The snapshots span only a part of the run, and a leak's bands may have other holders too.
constexpr double least_explained = 0.05;
constexpr std::size_t most_holders = 4;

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

double explained_by(const Holder& holder, std::span<const Suspect> suspects, const Heap& heap) {
    double bytes = 0;
    for (const Content& content : holder.contents) {
        const bool is_suspect = std::ranges::any_of(suspects, [&](const Suspect& suspect) {
            return is_of_band(content, heap.bands[suspect.band], heap.breakdown).value_or(true);
        });
        if (is_suspect) bytes += static_cast<double>(holder.weight_of(content));
    }
    return bytes;
}

/// Those that explain a fair part of these bands' growth, best first.
std::vector<const Holder*> ranked_for(std::span<const Suspect> suspects, const Holders& all, const Heap& heap) {
    double growth = 0;
    for (const Suspect& suspect : suspects) growth += suspect.growth;
    const bool are_kinds_known = is_of_band({}, heap.bands[suspects.front().band], heap.breakdown).has_value();
    std::multimap<double, const Holder*, std::greater<>> by_fit;
    for (const Holder& holder : all.holders) {
        // One that grew far more than the leak did is a worse fit. If only its size speaks for it, it is another's.
        const double explained = explained_by(holder, suspects, heap) / growth;
        const double fit = explained <= 1.5 ? explained : 1.5 * 1.5 / explained;
        if ((are_kinds_known ? explained : fit) > least_explained) by_fit.emplace(fit, &holder);
    }
    const auto holders = by_fit | std::views::values;
    return {holders.begin(), holders.end()};
}

}  // namespace

std::vector<const Holder*> holders_of_band(BandId band, double least_bytes, const Heap& heap,
                                           const HoldersSource& holders) {
    if (!is_of_band({}, heap.bands[band], heap.breakdown)) return {};
    const std::array suspects{Suspect{band}};
    std::multimap<double, const Holder*, std::greater<>> by_bytes;
    using enum SnapshotChoice;
    for (const SnapshotChoice choice : {SizeOfLast, SizeOfLargest, SizeOfFirst}) {
        for (const Holder& holder : holders(choice).holders) {
            if (const double bytes = explained_by(holder, suspects, heap); bytes > least_bytes)
                by_bytes.emplace(bytes, &holder);
        }
        if (!by_bytes.empty()) break;
    }
    const auto found = by_bytes | std::views::values;
    return {found.begin(), found.end()};
}

std::vector<const Holder*> holders_for(const Leak& leak, const Heap& heap, const HoldersSource& holders) {
    using enum SnapshotChoice;
    const bool is_build_up = leak.kind == LeakKind::BuildUp;
    for (const SnapshotChoice choice :
         {is_build_up ? GrowthToLargest : GrowthToLast, is_build_up ? GrowthToLast : GrowthToLargest, SizeOfFirst}) {
        std::vector<const Holder*> found = ranked_for(leak.suspects, holders(choice), heap);
        if (found.empty()) continue;
        if (const auto leading = ranked_for(std::span(leak.suspects).first(1), holders(choice), heap);
            !leading.empty()) {
            std::erase(found, leading.front());
            found.insert(found.begin(), leading.front());
        }
        // By size, a large table of the same kinds would take the blame. So the band must be gone from the last
        // snapshot.
        if (choice == SizeOfFirst && !ranked_for(leak.suspects, holders(SizeOfLast), heap).empty()) return {};
        found.resize(std::min(found.size(), choice == SizeOfFirst ? 1 : most_holders));
        return found;
    }
    return {};
}

}  // namespace heapscope
