// A stream of bytes with look-ahead, which is all that a reader sees of a file.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "parsers/input/source.h"
#include "parsers/limits.h"

namespace heapscope {

/// Storage that is not cleared first, so that only the pages in use cost time and memory.
class Buffer {
public:
    /// Makes room for `size` bytes and moves `kept`, which may lie inside the buffer, to the front.
    char* reserve(std::size_t size, std::string_view kept = {});

private:
    std::unique_ptr<char[]> bytes_;
    std::size_t capacity_ = 0;
};

/// Views that it returns last until its next call.
class Input {
public:
    explicit Input(std::unique_ptr<Source> source) : source_(std::move(source)) {}

    /// The bytes ahead: at least `size` of them unless the input ends first, and often more.
    std::string_view peek(std::size_t size) {
        if (ahead_.size() < size) fill(size);
        return ahead_;
    }
    /// Passes bytes that `peek` has shown.
    void skip(std::size_t size) {
        ahead_.remove_prefix(size);
        offset_ += size;
    }
    /// Fills `into` unless the input ends first.
    std::size_t read(std::span<char> into);

    /// All that is left, for the small formats that a library parses whole.
    std::string_view read_all(const limits::Limit& limit) {
        while (!ended_) limit.enforce(peek(std::min(2 * ahead_.size(), limit.most) + 1).size());
        return ahead_;
    }

    /// The next line without its line end or trailing blanks.
    std::optional<std::string_view> next_line();
    /// Whole lines, a few hundred kilobytes of them, in `storage`. Only the input's last line can lack its line end,
    /// which is any one of `ends`.
    std::string_view next_lines(Buffer& storage, std::string_view ends = "\n");

    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    /// The number of the line that `next_line` gave last.
    [[nodiscard]] std::size_t line_number() const { return line_number_; }
    /// Whether that line ran into the end of the input, and so may be cut.
    [[nodiscard]] bool line_was_open() const { return line_was_open_; }
    [[nodiscard]] bool was_cut() const { return source_->was_cut(); }

private:
    void fill(std::size_t size);
    std::size_t read_source(std::span<char> into);

    std::unique_ptr<Source> source_;
    Buffer buffer_;
    std::string_view ahead_;
    std::uint64_t offset_ = 0;
    std::size_t line_number_ = 0;
    bool line_was_open_ = false;
    bool ended_ = false;  // a file that is still being written must not come back to life after its end was seen
};

}  // namespace heapscope
