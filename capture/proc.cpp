#include "capture/proc.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

#include "parsers/strings.h"

namespace heapscope {

std::string proc_path(pid_t process, std::string_view file) { return fmt::format("/proc/{}/{}", process, file); }

std::string proc_stat(pid_t process, int field, std::string_view file) {
    std::string text;
    std::getline(std::ifstream(proc_path(process, file)), text, '\0');
    // The second field is the program's name, which can hold anything.
    std::istringstream fields(text.substr(text.rfind(')') + 1));
    std::string value;
    for (int number = 3; number <= field; ++number) fields >> value;
    return value;
}

std::string proc_status(pid_t process, std::string_view name) {
    std::ifstream status(proc_path(process, "status"));
    for (std::string line; std::getline(status, line);) {
        if (std::string_view value = line; take_until(value, ':') == name) return std::string(trim(value));
    }
    return "";
}

std::vector<pid_t> threads_of(pid_t process) {
    std::vector<pid_t> threads;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(proc_path(process, "task"), error); !error && entry != end(entry);
         entry.increment(error))
        threads.push_back(std::stoi(entry->path().filename()));
    return threads;
}

std::vector<Mapping> mappings_of(pid_t process, bool with_sizes) {
    std::vector<Mapping> mappings;
    std::ifstream maps(proc_path(process, with_sizes ? "smaps" : "maps"));
    for (std::string line; std::getline(maps, line);) {
        if (line.starts_with("Anonymous:"))
            mappings.back().anonymous = 1024 * std::stoll(line.substr(line.find(':') + 1));
        if (is_upper(line.front())) continue;  // any other figure of the last mapping
        Mapping& mapping = mappings.emplace_back();
        char dash = 0;
        std::string permissions;
        std::string unused;
        std::istringstream(line) >> std::hex >> mapping.start >> dash >> mapping.end >> permissions >> unused >>
            unused >> unused >> mapping.name;
        mapping.is_writable = permissions == "rw-p";
        // One that grows while the file is read is listed again.
        while (mappings.size() > 1 && mappings.end()[-2].end > mappings.back().start)
            mappings.erase(mappings.end() - 2);
    }
    return mappings;
}

Usage usage_of(pid_t process) {
    Bytes size = 0;
    Bytes resident = 0;
    Bytes shared = 0;
    std::ifstream(proc_path(process, "statm")) >> size >> resident >> shared;
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
    const Bytes page = sysconf(_SC_PAGESIZE);
    return {static_cast<Seconds>(time.tv_sec) + static_cast<Seconds>(time.tv_nsec) * 1e-9, resident * page,
            (resident - shared) * page};
}

Resident resident_memory_of(pid_t process) {
    // The runtime reserves its heap here, far from all else.
    constexpr std::uint64_t heap_start = 0x42'0000'0000;
    constexpr std::uint64_t heap_space = std::uint64_t{1} << 44U;
    Resident resident;
    for (const Mapping& mapping : mappings_of(process, true))
        (mapping.start - heap_start < heap_space ? resident.heap : resident.outside) += mapping.anonymous;
    return resident;
}

Bytes available_memory() {
    const auto figure_in = [](const std::string& path, std::string_view name) -> std::optional<Bytes> {
        std::ifstream file(path);
        for (std::string word; !name.empty() && file >> word && word != name;) {
        }
        Bytes figure = 0;
        return file >> figure ? std::optional(figure) : std::nullopt;
    };
    Bytes available = 1024 * figure_in("/proc/meminfo", "MemAvailable:").value_or(INT32_MAX);
    std::string group;
    std::getline(std::ifstream("/proc/self/cgroup"), group);
    for (std::filesystem::path path = group.starts_with("0::") ? group.substr(3) : "/";; path = path.parent_path()) {
        const std::string folder = "/sys/fs/cgroup" + path.string();
        if (const auto most = figure_in(folder + "/memory.max", ""))
            available = std::min(available, *most - figure_in(folder + "/memory.stat", "anon").value_or(0));
        if (!path.has_relative_path()) return available;
    }
}

int ptrace_scope() {
    int scope = 0;
    std::ifstream("/proc/sys/kernel/yama/ptrace_scope") >> scope;
    return scope;
}

iovec remote_range(std::uint64_t address, std::size_t size) {
    return {reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr): it is another process's
}

}  // namespace heapscope
