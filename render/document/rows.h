// A table's rows.
#pragma once

#include <functional>
#include <ranges>
#include <vector>

#include "render/document/value.h"

namespace heapscope {

using Row = std::vector<Value>;

class Rows {
public:
    Rows() = default;
    Rows(std::initializer_list<Row> rows) : stored_(rows) {}

    /// One for each item, made only while it is written, since a row is many times the size of its item.
    template <class Item, class MakeRow>
    [[nodiscard]] static Rows of(std::vector<Item> items, MakeRow make_row) {
        Rows rows;
        rows.count_made_ = items.size();
        rows.make_ = [shared = std::make_shared<const std::vector<Item>>(std::move(items)), make_row](std::size_t i) {
            return make_row((*shared)[i]);
        };
        return rows;
    }

    void push_back(Row row) { stored_.push_back(std::move(row)); }

    [[nodiscard]] std::size_t size() const { return count_made_ + stored_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] Row operator[](std::size_t i) const { return i < count_made_ ? make_(i) : stored_[i - count_made_]; }
    [[nodiscard]] auto all() const {
        return std::views::iota(std::size_t{0}, size()) |
               std::views::transform([this](std::size_t i) { return (*this)[i]; });
    }

private:
    std::size_t count_made_ = 0;
    std::function<Row(std::size_t)> make_;
    std::vector<Row> stored_;
};

}  // namespace heapscope
