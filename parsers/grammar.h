// Spirit X3 pieces that the text formats share. Include this from .cpp files only.
#pragma once

#include <boost/endian/conversion.hpp>
#include <boost/fusion/adapted/std_tuple.hpp>
#include <boost/spirit/home/x3.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "parsers/limits.h"

namespace heapscope::grammar {

namespace x3 = boost::spirit::x3;

/// Eight bytes of text, the first lowest.
inline std::uint64_t load_word(const char* text) {
    return boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(text));
}
constexpr std::uint64_t high_bits = 0x8080808080808080U;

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

/// X3's unsigned integer, but a short one is converted as one machine word. Large files hold millions of numbers,
/// and a loop over the digits costs a mispredicted branch for each.
struct Natural : x3::parser<Natural> {
    using attribute_type = std::uint64_t;

    template <class Context, class RuleContext, class Attribute>
    bool parse(const char*& first, const char* last, const Context& context, RuleContext& rule_context,
               Attribute& attribute) const {
        x3::skip_over(first, last, context);
        if (last - first >= 8) {
            std::uint64_t word = load_word(first) ^ 0x3030303030303030U;
            const std::uint64_t others = ((word + 0x7676767676767676U) | word) & high_bits;
            if (const auto digits = static_cast<unsigned>(std::countr_zero(others)) / 8; digits > 0 && digits < 8) {
                word <<= 64 - 8 * digits;
                word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FFU;
                word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFFU;
                x3::traits::move_to((word * 10'000 + (word >> 32U)) & 0xFFFFFFFFU, attribute);
                first += digits;
                return true;
            }
        }
        return x3::uint_parser<std::uint64_t>{}.parse(first, last, context, rule_context, attribute);
    }
};

constexpr Decimal decimal;
constexpr Natural natural;
/// A count that may be grouped, as in `1,000,000`, and is small enough to be true.
struct Grouped : x3::parser<Grouped> {
    using attribute_type = double;

    template <class Context, class RuleContext, class Attribute>
    bool parse(const char*& first, const char* last, const Context& context, RuleContext& /*unused*/,
               Attribute& attribute) const {
        x3::skip_over(first, last, context);
        const char* end = first;
        double value = 0;
        const auto append = [&value](auto& group) { value = 1000 * value + static_cast<double>(x3::_attr(group)); };
        if (!x3::parse(end, last, natural[append] >> *(',' >> x3::uint_parser<unsigned, 10, 3, 3>{}[append])) ||
            value > static_cast<double>(limits::plausible_bytes))
            return false;
        x3::traits::move_to(value, attribute);
        first = end;
        return true;
    }
};

constexpr Grouped grouped;
constexpr auto blank = x3::lit(' ') | '\t';
constexpr auto anything = x3::omit[*x3::char_];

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
