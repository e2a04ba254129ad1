// Finds the places in a heap's structure where objects accumulate.
#pragma once

#include <map>

#include "analysis/retainers/holder.h"
#include "analysis/retainers/structure.h"

namespace heapscope {

/// By the text of the contents' names.
using Inventory = std::map<std::string_view, Amount>;

[[nodiscard]] Bytes bytes_in(const Inventory& inventory);

/// A heap divided among its accumulation points.
class Accumulations {
public:
    /// The structure must outlive it.
    explicit Accumulations(const Structure& structure);

    [[nodiscard]] const Structure& structure() const { return structure_; }
    /// Largest first.
    [[nodiscard]] const std::vector<PartId>& points() const { return points_; }
    /// The accumulation point that a part belongs to, or the root.
    [[nodiscard]] PartId point_of(PartId part) const { return point_of_[part]; }
    /// The same, but the part itself in place of the root.
    [[nodiscard]] PartId holder_of(PartId part) const { return point_of_[part] != root_part ? point_of_[part] : part; }
    /// A part and those below it that belong to the same point.
    [[nodiscard]] std::vector<PartId> parts_from(PartId part) const;
    [[nodiscard]] Inventory inventory_of(PartId part) const;

    /// With its path and its contents, but without its cause.
    [[nodiscard]] Holder holder_at(PartId part, const Inventory& inventory) const;

private:
    const Structure& structure_;
    std::vector<PartId> points_;
    std::vector<PartId> point_of_;
    std::map<std::string_view, Content> blank_contents_;
};

/// So many like objects are an accumulation, however small they are.
constexpr std::int64_t many_objects = 16;

}  // namespace heapscope
