// How the collector was set up for a run, from its events and its flags.
#pragma once

#include "analysis/runtime/figures.h"
#include "parsers/model/profile.h"

namespace heapscope {

struct CollectorSettings {
    std::optional<Bytes> nursery;  // of one capability
    std::uint32_t capabilities = 1;
    double factor = 2;  // -F: how far old data may grow before the next major collection
    bool compacts = false;
    bool is_nonmoving = false;
    bool has_suggested_size = false;  // -H, which grows the nursery
    bool takes_censuses = false;      // each of which is a major collection that the run would not have had

    [[nodiscard]] std::optional<Bytes> all_nurseries() const {
        return nursery ? std::optional(*nursery * capabilities) : std::nullopt;
    }
};

[[nodiscard]] CollectorSettings settings_of(const Profile& run, const RuntimeFigures& figures);

}  // namespace heapscope
