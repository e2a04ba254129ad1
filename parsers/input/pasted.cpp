#include "parsers/input/pasted.h"

#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::string_view colour_code = "\x1b[";
constexpr std::string_view no_break_space = "\u00A0";

/// The length of the start of `line` that is like `prefix`. 0 if none is.
std::size_t prefix_length(std::string_view line, std::string_view prefix) {
    const auto take_run = [](std::string_view& text) {
        const char first = text.front();
        const auto same_kind = [first](char c) { return is_digit(first) ? is_digit(c) : first == ' ' && c == ' '; };
        text.remove_prefix(1);
        while (!text.empty() && same_kind(text.front())) text.remove_prefix(1);
        return is_digit(first) ? '0' : first;
    };
    std::string_view rest = line;
    while (!prefix.empty()) {
        if (rest.empty() || take_run(rest) != take_run(prefix)) return 0;
    }
    return line.size() - rest.size();
}

class PlainText final : public Source {
public:
    PlainText(Input decorated, std::string_view prefix) : decorated_(std::move(decorated)), prefix_(trim_end(prefix)) {}

    std::size_t read(std::span<char> into) override {
        while (ready_.size() < into.size()) {
            const auto next = decorated_.next_line();
            if (!next) break;
            const std::string line = plain_line(*next);
            ready_.append(line, prefix_length(line, prefix_)).append(decorated_.line_was_open() ? "" : "\n");
        }
        const std::size_t count = ready_.copy(into.data(), into.size());
        ready_.erase(0, count);
        return count;
    }

    [[nodiscard]] bool was_cut() const override { return decorated_.was_cut(); }

private:
    Input decorated_;
    std::string prefix_;
    std::string ready_;
};

}  // namespace

bool is_plain_text(std::string_view text) { return !contains(text, colour_code) && !contains(text, no_break_space); }

std::string plain_line(std::string_view line) {
    std::string plain;
    for (std::size_t at = 0; (at = line.find_first_of("\x1b\xC2")) != npos;) {
        plain += line.substr(0, at);
        line.remove_prefix(at);
        if (line.starts_with(colour_code)) {
            line.remove_prefix(std::min(line.size() - 1, line.find_first_not_of("0123456789;?", colour_code.size())) +
                               1);
        } else {
            const bool is_space = line.starts_with(no_break_space);
            plain += is_space ? ' ' : line.front();
            line.remove_prefix(is_space ? no_break_space.size() : 1);
        }
    }
    return plain.append(line);
}

Input without_decoration(Input input, std::string_view prefix) {
    return Input(std::make_unique<PlainText>(std::move(input), prefix));
}

}  // namespace heapscope
