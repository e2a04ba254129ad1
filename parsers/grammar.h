// Spirit X3 pieces that the text formats share. Include this from .cpp files only.
#pragma once

#include <boost/fusion/adapted/std_tuple.hpp>
#include <boost/spirit/home/x3.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>

namespace heapscope::grammar {

namespace x3 = boost::spirit::x3;

/// `12`, `0.25`, or `0,25` from a program that called setlocale. No sign, exponent, NaN or infinity.
struct Decimal : x3::parser<Decimal> {
    using attribute_type = double;

    template <class Context, class RuleContext, class Attribute>
    bool parse(const char*& first, const char* last, const Context& context, RuleContext& /*unused*/,
               Attribute& attribute) const {
        x3::skip_over(first, last, context);
        const char* end = first;
        const auto digits = +x3::char_('0', '9');
        std::array<char, 40> text{};
        if (!x3::parse(end, last, digits >> -(x3::char_(".,") >> digits)) || end - first > std::ssize(text))
            return false;
        const char* const text_end = std::replace_copy(first, end, text.data(), ',', '.');
        double value = 0;
        std::from_chars(text.data(), text_end, value);  // rounds correctly, which X3's own reals do not
        x3::traits::move_to(value, attribute);
        first = end;
        return true;
    }
};

constexpr Decimal decimal;
constexpr x3::uint_parser<std::uint64_t> natural;
constexpr auto blank = x3::lit(' ') | '\t';

/// Whether `parser` matches all of `text`, with blanks allowed between its parts.
template <class Parser, class... Attributes>
bool matches(std::string_view text, const Parser& parser, Attributes&... attributes) {
    const char* first = text.data();
    const char* const last = first + text.size();
    if constexpr (sizeof...(Attributes) <= 1) {
        return x3::phrase_parse(first, last, parser, blank, attributes...) && first == last;
    } else {
        auto fields = std::tie(attributes...);
        return x3::phrase_parse(first, last, parser, blank, fields) && first == last;
    }
}

}  // namespace heapscope::grammar
