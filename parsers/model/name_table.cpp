#include "parsers/model/name_table.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "parsers/limits.h"

namespace heapscope {

std::uint64_t stable_hash(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::uint32_t NameTable::intern(std::string_view name) {
    if (const std::uint32_t known = find(name); known != no_id) return known;
    limits::name_bytes.enforce(name.size());
    limits::all_name_bytes.enforce(bytes_ += name.size());
    auto* const copy = static_cast<char*>(text_->allocate(name.size() + 1, 1));
    name.copy(copy, name.size());
    const std::uint32_t id = size();
    ids_.emplace(names_.emplace_back(copy, name.size()), id);
    return id;
}

}  // namespace heapscope
