#include "analysis/compare/renames.h"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/compare/change.h"
#include "analysis/ranking.h"
#include "parsers/file_names.h"

namespace heapscope {
namespace {

/// What can stay the same through a refactoring.
struct Traits {
    std::string key;
    double size = 0;
    std::string own_name;  // without its module or callers; empty if it is no name of code
    std::string context;   // the rest of the key
    std::string file;
    std::optional<std::uint32_t> line;
    bool is_stack = false;
};

Traits traits_of(const Name& name, const SourceSpan& source, double size) {
    const std::string& key = name.text();
    Traits traits{
        key, size, "", "", source.known() ? std::string(file_name_of(std::string(source.file()))) : "", source.line()};
    std::string_view own;
    if (const auto* const stack = name.as<Name::Stack>()) {
        own = stack->frames.front();
        traits.is_stack = true;
    } else if (const auto* const closure = name.as<Name::Closure>()) {
        if (!closure->object.module.empty()) own = closure->object.name;
    } else if (const std::size_t dot = key.rfind('.', key.find(" (")); dot != std::string::npos) {
        own = std::string_view(key).substr(dot + 1, key.find(" (") - dot - 1);
    }
    traits.own_name = own;
    if (!own.empty())
        traits.context = std::string(key).erase(static_cast<std::size_t>(own.data() - key.data()), own.size());
    return traits;
}

Traits traits_of(const BandMeasurements& band) { return traits_of(band.name, band.source, band.mean); }
Traits traits_of(const CentreMeasurements& centre) {
    return traits_of(centre.name, centre.source, centre.bytes > 0 ? centre.bytes : centre.time);
}

/// 0 for strangers. The less that two have in common, the closer their sizes must be.
double likeness(const Traits& gone, const Traits& fresh, double same_size) {
    const double ratio = std::min(gone.size, fresh.size) / std::max(gone.size, fresh.size);
    const bool same_line = gone.line && gone.line == fresh.line && gone.file == fresh.file;
    if (gone.own_name == fresh.own_name && ratio > 0.2) return 2 + ratio;
    if (same_line && ratio > 0.5) return 1 + ratio;
    if (gone.context == fresh.context && ratio > same_size) return ratio;
    // A type can be renamed and moved at once. A stack with other callers too is other code.
    return !gone.is_stack && 1 - ratio < (1 - same_size) / 10 ? ratio / 2 : 0;
}

/// Pairs of an old key and a new one.
template <class Entry>
std::vector<std::pair<std::string, std::string>> find_renames(const std::map<std::string, Entry>& before,
                                                              const std::map<std::string, Entry>& now,
                                                              double same_size) {
    std::vector<Traits> gone;
    std::vector<Traits> fresh;
    for_each_pair(before, now, [&](const std::string& /*key*/, const Entry* old, const Entry* own) {
        if (old != nullptr && own != nullptr) return;
        Traits traits = traits_of(old != nullptr ? *old : *own);
        if (traits.size > 0 && !traits.own_name.empty()) (old != nullptr ? gone : fresh).push_back(std::move(traits));
    });
    constexpr std::size_t most_candidates = 300;  // each is tried against each, and smaller ones take no blame
    for (auto* side : {&gone, &fresh})
        keep_top(*side, most_candidates,
                 [](const Traits& a, const Traits& b) { return std::tie(b.size, a.key) < std::tie(a.size, b.key); });

    std::vector<std::tuple<double, const Traits*, const Traits*>> pairs;
    for (const Traits& old : gone) {
        for (const Traits& own : fresh) {
            if (const double score = likeness(old, own, same_size); score > 0) pairs.emplace_back(score, &old, &own);
        }
    }
    std::ranges::stable_sort(pairs, std::greater{}, [](const auto& pair) { return std::get<0>(pair); });
    std::vector<std::pair<std::string, std::string>> renames;
    std::set<const Traits*> taken;
    for (const auto& [score, old, own] : pairs) {
        if (taken.contains(old) || taken.contains(own)) continue;
        taken.insert({old, own});
        renames.emplace_back(old->key, own->key);
    }
    return renames;
}

template <class Entry>
void rename(std::map<std::string, Entry>& before, const std::map<std::string, Entry>& now,
            const std::vector<std::pair<std::string, std::string>>& renames) {
    for (const auto& [old_key, new_key] : renames) {
        Entry& entry = before[new_key] = before.extract(old_key).mapped();
        entry.former = std::exchange(entry.name, now.at(new_key).name);
    }
}

}  // namespace

std::shared_ptr<const Measurements> follow_renames(std::shared_ptr<const Measurements> before,
                                                   const Measurements& now) {
    // Allocation repeats exactly from run to run, and a band's mean does not.
    std::vector<std::pair<std::string, std::string>> bands;
    std::vector<std::pair<std::string, std::string>> centres;
    if (before->heap && now.heap) bands = find_renames(before->heap->bands, now.heap->bands, 0.8);
    if (before->costs && now.costs) centres = find_renames(before->costs->centres, now.costs->centres, 0.98);
    if (bands.empty() && centres.empty()) return before;

    auto renamed = std::make_shared<Measurements>(*before);
    if (!bands.empty()) rename(renamed->heap->bands, now.heap->bands, bands);
    if (!centres.empty()) rename(renamed->costs->centres, now.costs->centres, centres);
    return renamed;
}

}  // namespace heapscope
