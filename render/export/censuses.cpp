// The exports of a whole series of censuses.
#include <algorithm>
#include <set>

#include "parsers/hp/header.h"
#include "parsers/strings.h"
#include "parsers/unicode.h"
#include "render/document/writers.h"
#include "render/export/common.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

/// hp2ps ends a name at a blank, takes at most 4,999 bytes, and would read some names as keywords or numbers.
std::vector<std::string> hp_names(const Heap& heap) {
    constexpr std::size_t longest = 4900;
    std::set<std::string> taken{"JOB", "DATE", "SAMPLE_UNIT", "VALUE_UNIT", "MARK", "BEGIN_SAMPLE", "END_SAMPLE"};
    std::vector<std::string> names;
    for (const Band& band : heap.bands) {
        std::string name = printable(label_of(band.name).substr(0, longest)).substr(0, longest);
        std::ranges::replace(name, ' ', '_');
        if (name.empty() || name.starts_with('"')) name.insert(0, "_");
        if (!taken.insert(name).second) name += fmt::format("#{}", names.size());
        names.push_back(name + '\t');
    }
    return names;
}

}  // namespace

void write_heap_csv(const Heap& heap, std::span<const Census> censuses, const Sink& sink) {
    std::vector<std::string> names;
    for (const Band& band : heap.bands) names.push_back(csv_text(label_of(band.name)) + ",");
    Batched out(sink);
    out << "census,seconds,band,bytes\n";
    for (std::size_t i = 0; i < censuses.size(); ++i) {
        const std::string start =
            heap.clock == Clock::Sequence ? fmt::format("{},,", i + 1) : fmt::format("{},{},", i + 1, censuses[i].time);
        for (const auto [band, bytes] : censuses[i].sizes) out << start << names[band] << bytes << "\n";
    }
    out.flush();
}

void write_hp(const Profile& profile, std::span<const Census> censuses, const Sink& sink) {
    const Heap& heap = *profile.heap;
    const std::vector<std::string> names = hp_names(heap);
    Batched out(sink);
    out << write_hp_header(profile.run.command, profile.run.date, export_mark);
    const auto write_sample = [&](const Census& census) {
        const std::string time = fmt::format("{:.6f}\n", census.time);
        out << "BEGIN_SAMPLE " << time;
        for (const auto [band, bytes] : census.sizes) out << names[band] << bytes << "\n";
        out << "END_SAMPLE " << time;
    };
    write_sample({});
    auto marker = profile.markers.begin();
    for (const Census& census : censuses) {
        for (; marker != profile.markers.end() && marker->time <= census.time; ++marker)
            out << fmt::format("MARK {:.6f}\n", marker->time);
        write_sample(census);
    }
    // The closing sample says that the profile is complete, so an incomplete one does not get it.
    if (profile.diagnostics.complete())
        write_sample({.time = std::max(heap.closed.value_or(0), censuses.empty() ? 0 : censuses.back().time)});
    out.flush();
}

}  // namespace heapscope
