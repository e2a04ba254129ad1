#include "capture/snapshot_shelf.h"

#include <algorithm>
#include <fstream>

#include "parsers/error.h"
#include "parsers/run_folder.h"

namespace heapscope {
namespace {

/// Warm-up is taken to be over by this share of the run.
constexpr double warm_up = 0.35;

bool is_well_above(Bytes size, Bytes other) {
    return static_cast<double>(size) >= new_height * static_cast<double>(other);
}

}  // namespace

bool SnapshotShelf::is_new_height(Bytes size) const {
    return std::ranges::all_of(entries_, [&](const Entry& entry) { return is_well_above(size, entry.size); });
}

/// The largest stays, and so does the last one from the warm-up, with all later ones.
void SnapshotShelf::add(Entry snapshot) {
    entries_.push_back(std::move(snapshot));
    const Bytes largest = std::ranges::max_element(entries_, {}, &Entry::size)->size;
    for (auto entry = entries_.begin(); entry + 1 != entries_.end() && entry[1].busy <= warm_up * entries_.back().busy;)
        entry = entry->size == largest && entry[1].size < largest ? entry + 1 : entries_.erase(entry);
}

void SnapshotShelf::write_to(const std::filesystem::path& folder) const {
    if (entries_.empty()) return;
    const Entry* const last = &entries_.back();
    const Entry* const largest = &*std::ranges::max_element(entries_, {}, &Entry::size);
    const Entry* early = entries_.data();
    while (early != last && early[1].busy <= warm_up * last->busy) ++early;
    int number = 0;
    for (const Entry& entry : entries_) {
        if (&entry != early && &entry != last && !(&entry == largest && is_well_above(entry.size, last->size)))
            continue;
        const std::filesystem::path path = folder / fmt::format("{}-{}{}", recorded_stem, ++number, snapshot_extension);
        if (std::ofstream(path, std::ios::binary) << entry.file << std::flush) continue;
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
        throw Error("{} cannot be written; the disk may be full", path.filename().string());
    }
}

}  // namespace heapscope
