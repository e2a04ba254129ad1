#include "hp2ps/aux_file.h"

#include "parsers/error.h"
#include "parsers/grammar.h"
#include "parsers/strings.h"

namespace heapscope {

AuxFile read_aux_file(Input input) {
    using namespace grammar;
    AuxFile aux;
    while (const auto next = input.next_line()) {
        const std::string_view line = trim(*next);
        if (line.empty() || matches(line, "X_RANGE" >> decimal, aux.x_range) ||
            matches(line, "Y_RANGE" >> decimal, aux.y_range))
            continue;

        // Names can hold blanks, so the number is taken from the right.
        constexpr std::size_t keyword_length = 5;
        const std::size_t gap = line.find_last_of(" \t");
        if (gap != std::string_view::npos && gap > keyword_length) {
            const std::string name(trim(line.substr(keyword_length, gap - keyword_length)));
            if (line.starts_with("ORDER") && matches(line.substr(gap), natural, aux.order[name])) continue;
            if (line.starts_with("SHADE") && matches(line.substr(gap), decimal, aux.shades[name])) continue;
        }
        throw Error(
            "line {}: expected X_RANGE, Y_RANGE, ORDER or SHADE and a number; run without -p to write the file anew",
            input.line_number());
    }
    return aux;
}

}  // namespace heapscope
