// Lets each thread of a Pipeline intern names without a lock.
#pragma once

#include <string_view>
#include <vector>

#include "parsers/model/name_table.h"

namespace heapscope {

/// A scanner numbers names in its own table. Each batch carries the names that were new in it, and the consumer
/// gives those their final ids in the order of the input.
class ScannerNames {
public:
    struct Update {
        std::vector<std::string_view> names;
        std::vector<std::uint32_t>* final_ids = nullptr;  // by the scanner's id; only the consumer touches it

        template <class Intern>
        [[nodiscard]] const std::vector<std::uint32_t>& apply(Intern intern) const {
            for (const std::string_view name : names) final_ids->push_back(intern(name));
            return *final_ids;
        }
    };

    NameTable table;

    [[nodiscard]] Update take_update() {
        Update update{.final_ids = &final_ids_};
        for (; reported_ < table.size(); ++reported_) update.names.push_back(table[reported_]);
        return update;
    }

private:
    std::uint32_t reported_ = 0;
    // On a cache line of its own, since another thread may be using it.
    alignas(64) std::vector<std::uint32_t> final_ids_;
};

}  // namespace heapscope
