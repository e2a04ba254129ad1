// A place in a source file, as GHC writes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace heapscope {

/// `src/A.hs:22:5-9`, `src/A.hs:(22,1)-(31,19)`, a bare file, or a note such as `<built-in>`.
class SourceSpan {
public:
    SourceSpan() = default;
    SourceSpan(std::string text);
    SourceSpan(const char* text) : SourceSpan(std::string(text)) {}

    [[nodiscard]] const std::string& text() const { return text_; }
    /// False for no text, `<built-in>`, `<entire-module>` and `<no location info>`.
    [[nodiscard]] bool known() const { return !text_.empty() && text_.front() != '<'; }
    [[nodiscard]] std::string_view file() const { return std::string_view(text_).substr(0, file_length_); }
    [[nodiscard]] std::optional<std::uint32_t> line() const { return line_ > 0 ? std::optional(line_) : std::nullopt; }
    /// The same as the first, unless the span says otherwise. 0 if there is no line.
    [[nodiscard]] std::uint32_t last_line() const;
    /// `src/A.hs:22`, which is all that a reader or an editor needs.
    [[nodiscard]] std::string file_and_line() const;

    bool operator==(const SourceSpan&) const = default;

private:
    std::string text_;
    std::uint32_t file_length_ = 0;
    std::uint32_t line_ = 0;
};

}  // namespace heapscope
