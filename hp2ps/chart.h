// Our heap chart on hp2ps's pages, and its .aux file.
#pragma once

#include "hp2ps/plan.h"
#include "render/chart/heap_chart.h"
#include "render/chart/painter.h"

namespace heapscope {

struct Hp2psOutput {
    Picture picture;
    std::string aux_file;
};

/// Throws for a file that hp2ps would refuse.
void require_samples(const Profile& profile);

/// Bands that an earlier run's .aux file shades keep that shade.
[[nodiscard]] Hp2psOutput chart_as_hp2ps(Profile profile, const Hp2psArguments& arguments,
                                         const std::optional<AuxFile>& previous, const MeasureText& measure);

}  // namespace heapscope
