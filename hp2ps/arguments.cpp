#include "hp2ps/arguments.h"

#include <cstdlib>

#include "parsers/error.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// Like hp2ps, this takes the number at the start of a value, and 0 if there is none.
double leading_number(std::string_view value) { return std::strtod(std::string(value).c_str(), nullptr); }

double eps_width(std::string_view value) {
    double points_per_unit = 1;
    if (value.ends_with("in")) points_per_unit = 72;
    if (value.ends_with("mm")) points_per_unit = 2.834646;
    const double width = leading_number(value) * points_per_unit;
    if (!(width > 144 && width <= 14400))
        throw Error("-e{}: the width must be over 2in and at most 200in, as in -e5in", value);
    return width;
}

void apply_flags(std::string_view flags, Hp2psArguments& parsed) {
    using NameOrder = Hp2psArguments::NameOrder;
    while (!flags.empty()) {
        const char letter = flags.front();
        flags.remove_prefix(1);
        switch (letter) {
            case 'b': parsed.big_title = true; break;
            case 'c': parsed.colour = true; break;
            case 'd': parsed.by_deviation = true; break;
            case 'g': parsed.upright = true; break;
            case 'M': parsed.key_pages = true; break;
            case 'p': parsed.use_previous = true; break;
            case 's': parsed.small_title = true; break;
            case 'y': parsed.marks = false; break;
            case 'i':
                parsed.by_name = flags.starts_with('-') ? NameOrder::SmallestOnTop : NameOrder::GreatestOnTop;
                if (flags.starts_with('-') || flags.starts_with('+')) flags.remove_prefix(1);
                break;
            case 'e': parsed.eps_width = eps_width(flags); return;
            case 'm': {
                const double count = leading_number(flags);
                if (!(count >= 0 && count < 1e9)) throw Error("-m{}: the number of bands must be 0 or more", flags);
                parsed.most_bands = static_cast<std::size_t>(count);
                parsed.key_pages = parsed.key_pages || parsed.most_bands > 20;
                return;
            }
            case 't':
                parsed.trace_percent = leading_number(flags);
                if (!(parsed.trace_percent >= 0 && parsed.trace_percent <= 5))
                    throw Error("-t{}: the threshold must be from 0 to 5", flags);
                return;
            default: throw Error("-{}{}: there is no such flag", letter, flags);
        }
    }
}

}  // namespace

Hp2psArguments parse_hp2ps_arguments(const std::vector<std::string>& arguments) {
    Hp2psArguments parsed;
    for (const std::string_view argument : arguments) {
        if (parsed.stem) {
            parsed.ignored.emplace_back(argument);
        } else if (argument.starts_with('-')) {
            apply_flags(argument.substr(1), parsed);
        } else {
            parsed.stem = argument.substr(0, argument.size() - (argument.ends_with(".hp") ? 3 : 0));
        }
    }
    return parsed;
}

}  // namespace heapscope
