#include "parsers/input/input.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::size_t read_size = 128 << 10;  // small enough to stay in a core's own cache

}  // namespace

char* Buffer::reserve(std::size_t size, std::string_view kept) {
    std::unique_ptr<char[]> old;
    if (size > capacity_) {
        capacity_ = std::max(size, 2 * capacity_);
        old = std::exchange(bytes_, std::make_unique_for_overwrite<char[]>(capacity_));
    }
    if (!kept.empty()) std::memmove(bytes_.get(), kept.data(), kept.size());
    return bytes_.get();
}

std::size_t Input::read_source(std::span<char> into) {
    const std::size_t count = ended_ ? 0 : source_->read(into);
    ended_ = count == 0;
    return count;
}

void Input::fill(std::size_t size) {
    if (ended_) return;
    const std::size_t room = std::max(size, ahead_.size() + read_size);
    char* const start = buffer_.reserve(room, ahead_);
    std::size_t held = ahead_.size();
    while (held < size && !ended_) held += read_source({start + held, room - held});
    ahead_ = {start, held};
}

std::size_t Input::read(std::span<char> into) {
    std::size_t count = ahead_.copy(into.data(), into.size());
    ahead_.remove_prefix(count);
    while (count < into.size() && !ended_) count += read_source(into.subspan(count));
    offset_ += count;
    return count;
}

std::optional<std::string_view> Input::next_line() {
    std::size_t end = ahead_.find('\n');
    while (end == std::string_view::npos && !ended_) {
        const std::size_t searched = ahead_.size();
        limits::line_bytes.enforce(searched);
        end = peek(2 * searched + 1).find('\n', searched);
    }
    if (ahead_.empty()) return std::nullopt;
    const std::string_view line = ahead_.substr(0, end);
    line_was_open_ = end == std::string_view::npos;
    skip(std::min(line.size() + 1, ahead_.size()));
    ++line_number_;
    return trim_end(line);
}

std::string_view Input::next_lines(Buffer& storage, std::string_view ends) {
    std::string_view text;
    for (std::size_t size = ahead_.size() + 2 * read_size;; size *= 2) {
        char* const start = storage.reserve(size, text);
        text = {start, text.size() + read({start + text.size(), size - text.size()})};
        if (text.size() < size) return text;
        if (const std::size_t end = text.find_last_of(ends); end != std::string_view::npos) {
            const std::string_view open_line = text.substr(end + 1);
            ahead_ = {buffer_.reserve(open_line.size() + 1, open_line), open_line.size()};
            offset_ -= open_line.size();
            return text.substr(0, end + 1);
        }
        limits::line_bytes.enforce(text.size());
    }
}

}  // namespace heapscope
