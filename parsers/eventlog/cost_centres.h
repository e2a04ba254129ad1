// The cost centres that an eventlog defines. They are looked up at the end, since a definition can come after its use.
#pragma once

#include <map>
#include <vector>

#include "parsers/eventlog/event.h"
#include "parsers/limits.h"
#include "parsers/model/cost_centre.h"
#include "parsers/model/id.h"
#include "parsers/model/name_table.h"

namespace heapscope {

class CostCentreTable {
public:
    void define(const Event& event) {
        Cursor fields = event.fields();
        const std::uint32_t id = fields.u32();
        CostCentre centre{std::string(fields.text()), std::string(fields.text()), std::string(fields.text())};
        limits::all_name_bytes.enforce(bytes_ += sizeof(CostCentre) + event.payload.size());
        if (!fields.overran()) defined_[id] = std::move(centre);
    }

    /// Turns stacks of GHC's ids into stacks of a list of its own, which holds only the cost centres that they use.
    class Resolver {
    public:
        Resolver(const CostCentreTable& table, std::vector<CostCentre>& used) : table_(table), used_(used) {}

        [[nodiscard]] std::vector<CentreId> operator()(std::string_view ids) {
            std::vector<CentreId> stack;
            for (Cursor cursor(ids); cursor.left() >= 4;) {
                const std::uint32_t id = cursor.u32();
                const auto [place, added] = ids_.try_emplace(id, static_cast<CentreId>(used_.size()));
                if (added)
                    used_.push_back(table_.defined_.contains(id) ? table_.defined_.at(id) : CostCentre::undefined(id));
                stack.push_back(place->second);
            }
            return stack;
        }

    private:
        const CostCentreTable& table_;
        std::vector<CostCentre>& used_;
        tsl::robin_map<std::uint32_t, CentreId, MixedBits> ids_;
    };

private:
    std::map<std::uint32_t, CostCentre> defined_;
    std::size_t bytes_ = 0;
};

}  // namespace heapscope
