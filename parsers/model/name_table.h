// Stores each distinct string once and numbers them in order of arrival.
#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "parsers/model/id.h"

namespace heapscope {

/// The same on every machine and in every run.
[[nodiscard]] std::uint64_t stable_hash(std::string_view text);

/// A hash for integer keys, whose low bits alone may all be alike.
struct MixedBits {
    std::size_t operator()(std::uint64_t key) const {
        key = (key ^ (key >> 32U)) * 0x9E3779B97F4A7C15U;
        return key ^ (key >> 32U);
    }
};

class NameTable {
public:
    std::uint32_t intern(std::string_view name);
    /// `no_id` if it is not there.
    [[nodiscard]] std::uint32_t find(std::string_view name) const {
        const auto known = ids_.find(name);
        return known == ids_.end() ? no_id : known->second;
    }

    /// The view stays valid as long as the table lives.
    [[nodiscard]] std::string_view operator[](std::uint32_t id) const { return names_[id]; }
    [[nodiscard]] const std::vector<std::string_view>& all() const { return names_; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(names_.size()); }

private:
    struct Hash {
        std::size_t operator()(std::string_view name) const { return stable_hash(name); }
    };
    using Entry = std::pair<std::string_view, std::uint32_t>;

    std::unique_ptr<std::pmr::monotonic_buffer_resource> text_ =
        std::make_unique<std::pmr::monotonic_buffer_resource>();
    std::size_t bytes_ = 0;
    std::vector<std::string_view> names_;
    tsl::robin_map<std::string_view, std::uint32_t, Hash, std::equal_to<>, std::allocator<Entry>, true> ids_;
};

}  // namespace heapscope
