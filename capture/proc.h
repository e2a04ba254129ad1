// What Linux says of another process.
#pragma once

#include <sys/types.h>
#include <sys/uio.h>

#include <cstdint>
#include <string>
#include <vector>

#include "parsers/model/units.h"

namespace heapscope {

[[nodiscard]] std::string proc_path(pid_t process, std::string_view file);

/// A field of its `stat` file, as proc(5) numbers them, from the third on. Empty if it has ended.
[[nodiscard]] std::string proc_stat(pid_t process, int field);

/// A line of its `status` file.
[[nodiscard]] std::string proc_status(pid_t process, std::string_view name);

[[nodiscard]] std::vector<pid_t> threads_of(pid_t process);

struct Mapping {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    bool is_writable = false;  // and private
    std::string name;          // a file's path, a name in brackets, or nothing
};

[[nodiscard]] std::vector<Mapping> mappings_of(pid_t process);

struct Usage {
    Seconds cpu = 0;
    Bytes resident = 0;
    Bytes anonymous = 0;  // of that, what no file backs
};

[[nodiscard]] Usage usage_of(pid_t process);

/// How far Yama restricts ptrace: 1 to descendants, and more to root or nobody.
[[nodiscard]] int ptrace_scope();

[[nodiscard]] iovec remote_range(std::uint64_t address, std::size_t size);

}  // namespace heapscope
