// hp2ps's command line, which no option library can parse: values are attached, and flags end at the file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace heapscope {

struct Hp2psArguments {
    enum class NameOrder : std::uint8_t { None, GreatestOnTop, SmallestOnTop };

    bool big_title = false;           // -b
    bool small_title = false;         // -s
    bool colour = false;              // -c
    bool by_deviation = false;        // -d
    std::optional<double> eps_width;  // -e, in points
    bool upright = false;             // -g
    NameOrder by_name = NameOrder::None;
    bool key_pages = false;       // -M
    std::size_t most_bands = 20;  // -m; 0 is no limit
    bool use_previous = false;    // -p
    double trace_percent = 1;     // -t
    bool marks = true;            // -y

    std::optional<std::string> stem;  // the file without `.hp`; none in filter mode
    std::vector<std::string> ignored;
};

/// Throws an Error that names the argument at fault.
[[nodiscard]] Hp2psArguments parse_hp2ps_arguments(const std::vector<std::string>& arguments);

}  // namespace heapscope
