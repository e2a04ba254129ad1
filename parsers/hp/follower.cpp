#include "parsers/hp/follower.h"

#include <fstream>
#include <utility>

#include "parsers/error.h"
#include "parsers/hp/reader.h"
#include "parsers/read.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

std::string read_at(std::ifstream& file, std::streamoff offset, std::size_t most) {
    file.clear();
    const std::streamoff size = file.seekg(0, std::ios::end).tellg();
    std::string text(std::min(most, static_cast<std::size_t>(std::max<std::streamoff>(0, size - offset))), '\0');
    file.seekg(offset).read(text.data(), std::ssize(text));
    text.resize(static_cast<std::size_t>(file.gcount()));
    return text;
}

/// How much of this ends with the line that closes a census.
std::size_t whole_length(std::string_view text) {
    text = text.substr(0, text.rfind('\n') + 1);
    const std::size_t last = text.rfind("\nEND_SAMPLE ");
    return last == npos ? 0 : text.find('\n', last + 1) + 1;
}

}  // namespace

bool HpFollower::read_more() {
    std::ifstream file(path_, std::ios::binary);
    if (!file) return false;
    if (read_at(file, 0, run_.header.size()) != run_.header ||
        read_at(file, run_.offset - std::ssize(run_.tail), run_.tail.size()) != run_.tail)
        run_ = {};

    constexpr std::size_t piece = 64 << 20;  // more than any census
    for (bool has_read = false;; has_read = true) {
        std::string text = read_at(file, run_.offset, piece);
        if (run_.offset == 0 && text.size() > 8 && !looks_like_hp(text))
            throw Error("{}: only a .hp file can be watched, since the runtime writes the others late", path_);
        text.resize(whole_length(text));
        if (text.empty()) return has_read;
        run_.tail = text.substr(text.size() - std::min<std::size_t>(text.size(), 256));
        if (std::exchange(run_.offset, run_.offset + std::ssize(text)) == 0) {
            run_.header = text.substr(0, text.find("BEGIN_SAMPLE "));
        } else {
            text.insert(0, run_.header);
        }
        add(read_profile(path_, memory_source(text)));
    }
}

void HpFollower::add(Profile part) {
    if (!run_.profile.heap)
        run_.profile = {.file = part.file, .run = part.run, .heap = Heap{.clock = part.heap->clock}};
    if (part.diagnostics.condition == Condition::Damaged) run_.profile.diagnostics.condition = Condition::Damaged;
    Heap& heap = *run_.profile.heap;
    Heap& more = *part.heap;
    if (heap.breakdown == Breakdown::Unknown) heap.breakdown = more.breakdown;
    // An empty sample after any other is the one that GHC writes at exit.
    heap.closed = more.closed;
    if (!more.closed && run_.censuses > 0 && more.censuses.empty()) heap.closed = more.opened;

    std::vector<BandId> ids;
    for (Band& band : more.bands) {
        if (ids.emplace_back(run_.names.intern(band.name.label())) == heap.bands.size())
            heap.bands.add(std::move(band));
    }
    constexpr std::size_t most_kept = 256;
    for (Census& census : more.censuses) {
        run_.peak = std::max(run_.peak, census.total);
        for (BandSize& size : census.sizes) size.band = ids[size.band];
        if (run_.censuses > 0 && (run_.censuses - 1) % run_.stride != 0) heap.censuses.pop_back();
        heap.censuses.push_back(std::move(census));
        ++run_.censuses;
        if (heap.censuses.size() <= most_kept || (run_.censuses - 1) % run_.stride != 0) continue;
        std::size_t index = 0;
        std::erase_if(heap.censuses, [&](const Census& /*kept*/) { return index++ % 2 == 1; });
        run_.stride *= 2;
    }
}

}  // namespace heapscope
