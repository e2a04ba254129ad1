// Our heap chart on hp2ps's pages, and its .aux file.
#pragma once

#include "hp2ps/plan.h"
#include "render/chart/heap_chart.h"
#include "render/chart/painter.h"

namespace heapscope {

/// Bands that an earlier run's .aux file shades keep that shade.
[[nodiscard]] std::vector<Fill> hp2ps_fills(const Hp2psPlan& plan, const Hp2psArguments& arguments,
                                            const std::optional<AuxFile>& previous);

[[nodiscard]] std::string write_aux_file(const Hp2psPlan& plan, const std::vector<Fill>& fills,
                                         const Hp2psArguments& arguments);

/// `chart` comes with its heading, fills and markers; the plan gives it the rest.
[[nodiscard]] Picture lay_out_hp2ps(HeapChart chart, Hp2psPlan plan, const Run& run, const Hp2psArguments& arguments,
                                    const MeasureText& measure);

}  // namespace heapscope
