#include "parsers/eventlog/framing.h"

#include <algorithm>
#include <cstdint>

#include "parsers/limits.h"

namespace heapscope {
namespace {

/// GHC 9.6 and later declare every IPE event one byte longer than they write it.
std::size_t info_table_length(std::string_view from_payload, std::size_t declared) {
    Cursor fields(from_payload.substr(0, declared));
    const std::size_t available = fields.left();
    fields.u64();
    for (int i = 0; i < 6; ++i) fields.text();
    if (fields.overran()) return SIZE_MAX;
    const std::size_t written = available - fields.left();
    return declared == written + 1 ? written : declared;
}

/// Events may grow at their end in later versions, so a surplus is allowed in all but the stacks, whose lengths
/// are the only sign of some of the damage that GHC does.
bool payload_agrees(const Event& event) {
    Cursor fields = event.fields();
    switch (event.tag) {
        case Tag::StackBand:
        case Tag::TimeSample: {
            fields.bytes(event.tag == Tag::StackBand ? 9 : 12);
            const std::size_t depth = fields.u8();
            return !fields.overran() && fields.left() == 4 * depth;
        }
        case Tag::NamedBand:
            fields.bytes(9);
            fields.text();
            return !fields.overran();
        default: return true;
    }
}

[[noreturn]] void refuse_header(std::uint64_t offset) {
    throw Error("byte {}: the eventlog's header is damaged; was the file copied as text?", offset);
}

}  // namespace

EventTypes::EventTypes(Input& input) {
    const auto take = [&](std::size_t count) {
        if (count > longest_event) refuse_header(input.offset());
        const std::string_view bytes = input.peek(count).substr(0, count);
        if (bytes.size() < count)
            throw Error(
                "byte {}: the eventlog ends inside its header, so nothing can be read from it; the program may have "
                "only just started",
                input.offset() + bytes.size());
        input.skip(count);
        return bytes;
    };
    const auto expect = [&](std::string_view magic) {
        if (take(magic.size()) != magic) refuse_header(input.offset() - magic.size());
    };
    using namespace std::string_view_literals;
    expect("hdrbhetb");
    while (input.peek(4).starts_with("etb\0"sv)) {
        Cursor entry(take(12).substr(4));
        const std::size_t tag = entry.u16();
        sizes_.resize(std::max(sizes_.size(), tag + 1), absent);
        sizes_[tag] = entry.u16();
        take(entry.u32());            // the description
        take(Cursor(take(4)).u32());  // room for extensions
        expect("ete\0"sv);
    }
    expect("hetehdredatb");
}

std::optional<std::size_t> EventTypes::fixed_size(Tag tag) const {
    const std::uint32_t size = size_of(tag);
    return size == absent || size == variable ? std::nullopt : std::optional(size);
}

std::size_t EventTypes::frame(std::string_view bytes, Event& event) const {
    Cursor cursor(bytes);
    event.tag = Tag{cursor.u16()};
    event.nanoseconds = cursor.u64();
    std::size_t size = size_of(event.tag);
    if (size == absent) return 0;
    if (size == variable) {
        size = cursor.u16();
        if (event.tag == Tag::InfoTable) size = info_table_length(Cursor(cursor).rest(), size);
    }
    event.payload = cursor.bytes(size);
    return cursor.overran() || !payload_agrees(event) ? 0 : bytes.size() - cursor.left();
}

}  // namespace heapscope
