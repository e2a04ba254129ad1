#include "parsers/model/source_span.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace heapscope {

SourceSpan::SourceSpan(std::string text) : text_(std::move(text)) {
    // The span is the longest tail of digits and punctuation, which spares a Windows drive's colon.
    const std::size_t span = std::min(text_.find(':', text_.find_last_not_of("0123456789:,()-") + 1), text_.size());
    file_length_ = static_cast<std::uint32_t>(span);
    if (const std::size_t digits = text_.find_first_of("0123456789", span); digits != std::string::npos)
        std::from_chars(text_.data() + digits, text_.data() + text_.size(), line_);
}

std::uint32_t SourceSpan::last_line() const {
    std::uint32_t last = line_;
    if (const std::size_t end = text_.find(")-(", file_length_); end != std::string::npos)
        std::from_chars(text_.data() + end + 3, text_.data() + text_.size(), last);
    return std::max(last, line_);
}

std::string SourceSpan::file_and_line() const { return line() ? fmt::format("{}:{}", file(), line_) : text_; }

}  // namespace heapscope
