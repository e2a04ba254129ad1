#include "parsers/prof/retainer_log.h"

#include <boost/algorithm/string/finder.hpp>
#include <boost/algorithm/string/iter_find.hpp>

#include "parsers/band_names.h"
#include "parsers/grammar.h"
#include "parsers/strings.h"

namespace heapscope {

bool read_retainer_line(std::string_view line, Profile& profile) {
    using namespace grammar;
    line = trim(line);
    for (const std::string_view start :
         {"Retainer Profiling:", "Max auxiliary stack size", "Average number of visits", "Retainer sets created"}) {
        if (line.starts_with(start)) return true;
    }
    std::uint32_t id = 0;
    std::string text;
    if (!matches(line, "SET" >> x3::uint32 >> '=' >> x3::lexeme["{<" >> *(x3::char_ - (">}" >> x3::eoi)) >> ">}"], id,
                 text))
        return false;

    std::vector<std::string> members;
    boost::iter_split(members, text, boost::first_finder(">, <"));  // operators can hold < and >
    RetainerSet& set = profile.retainer_sets[id];
    for (std::string_view member : members) {
        auto& stack = set.emplace_back();
        while (!member.empty()) stack.push_back(parse_cost_centre(take_until(member, ',')));
    }
    return true;
}

}  // namespace heapscope
