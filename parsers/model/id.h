// Indices into the model's tables, with a type for each table so that one cannot be passed for another.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <utility>

namespace heapscope {

/// The index that refers to nothing.
constexpr std::uint32_t no_id = UINT32_MAX;

/// Dense and our own, not the number that GHC prints. It reads as a plain index, but only explicitly is one made.
template <class Item>
class Id {
public:
    /// Refers to nothing.
    constexpr Id() = default;
    constexpr explicit Id(std::size_t index) : index_(static_cast<std::uint32_t>(index)) {}
    template <class Other>
    Id(Id<Other>) = delete;

    constexpr operator std::uint32_t() const { return index_; }
    template <class Other>
        requires(!std::same_as<Item, Other>)
    bool operator==(Id<Other>) const = delete;

private:
    std::uint32_t index_ = no_id;
};

using BandId = Id<struct Band>;
using CentreId = Id<struct CostCentre>;
using NodeId = Id<struct Node>;

/// A vector or deque that only the ids of its own items can index.
template <class Container>
class Indexed : public Container {
public:
    using Item = Container::value_type;
    using Container::Container;

    Item& operator[](Id<Item> id) { return Container::operator[](id); }
    const Item& operator[](Id<Item> id) const { return Container::operator[](id); }

    Id<Item> add(Item item) {
        this->push_back(std::move(item));
        return Id<Item>(this->size() - 1);
    }

    [[nodiscard]] auto ids() const {
        return std::views::iota(std::size_t{0}, this->size()) |
               std::views::transform([](std::size_t index) { return Id<Item>(index); });
    }
};

}  // namespace heapscope
