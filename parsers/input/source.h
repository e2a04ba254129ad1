// Where an input's bytes come from.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace heapscope {

/// How far reading has come, for another thread to show.
struct Progress {
    std::atomic<std::uint64_t> done = 0;
    std::atomic<std::uint64_t> total = 0;  // of the regular files opened so far
};

class Source {
public:
    virtual ~Source() = default;

    /// Gives at least one byte, or none at the end.
    virtual std::size_t read(std::span<char> into) = 0;
    /// Whether the end came in the middle of packed data.
    [[nodiscard]] virtual bool was_cut() const { return false; }
};

/// `-` is standard input.
[[nodiscard]] std::unique_ptr<Source> file_source(const std::string& path, Progress* progress = nullptr);
[[nodiscard]] std::unique_ptr<Source> memory_source(std::string bytes);

}  // namespace heapscope
