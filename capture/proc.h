// What Linux says of another process.
#pragma once

#include <sys/types.h>
#include <sys/uio.h>

#include <cstdint>
#include <string>
#include <vector>

#include "parsers/model/runtime.h"
#include "parsers/model/units.h"

namespace heapscope {

[[nodiscard]] std::string proc_path(pid_t process, std::string_view file);

/// A field of its `stat` file, as proc(5) numbers them, from the third on. Empty if it has ended.
[[nodiscard]] std::string proc_stat(pid_t process, int field, std::string_view file = "stat");

/// A line of its `status` file.
[[nodiscard]] std::string proc_status(pid_t process, std::string_view name);

[[nodiscard]] std::vector<pid_t> threads_of(pid_t process);

struct Mapping {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    bool is_writable = false;  // and private
    Bytes anonymous = 0;       // resident, and backed by no file
    std::string name;          // a file's path, a name in brackets, or nothing
};

[[nodiscard]] std::vector<Mapping> mappings_of(pid_t process, bool with_sizes = false);

struct Usage {
    Seconds cpu = 0;
    Bytes resident = 0;
    Bytes anonymous = 0;  // of that, what no file backs
};

[[nodiscard]] Usage usage_of(pid_t process);

/// Without its time. It reads the process's page tables, which takes some milliseconds for each gigabyte.
[[nodiscard]] Resident resident_memory_of(pid_t process);

/// What we can take before the machine, or our container, runs out.
[[nodiscard]] Bytes available_memory();

/// How far Yama restricts ptrace: 1 to descendants, and more to root or nobody.
[[nodiscard]] int ptrace_scope();

[[nodiscard]] iovec remote_range(std::uint64_t address, std::size_t size);

}  // namespace heapscope
