// A running Haskell program: its executable, the symbols of its runtime, and its memory.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "parsers/error.h"
#include "parsers/executable/info_tables.h"
#include "parsers/model/ghc_version.h"
#include "parsers/model/run.h"
#include "parsers/model/units.h"

namespace heapscope {

using Address = std::uint64_t;
using Word = std::uint64_t;

class Target {
public:
    /// Throws, with the cause and the way out, if its heap cannot be read.
    explicit Target(pid_t process);
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    ~Target();

    [[nodiscard]] pid_t process() const { return process_; }
    [[nodiscard]] const Run& run() const { return run_; }
    [[nodiscard]] GhcVersion ghc() const { return ghc_; }
    [[nodiscard]] const ElfFile& file() const { return file_; }
    /// What is added to the addresses in its file.
    [[nodiscard]] Address load_offset() const { return load_offset_; }
    [[nodiscard]] const ExecutableTables& tables() const { return tables_; }
    /// The closure type of an info pointer, or nothing if it is none.
    [[nodiscard]] std::string_view type_behind(Address info) const;
    /// Of the table that starts here in the file.
    [[nodiscard]] const InfoTable& describe_table(Address start);
    /// Since the machine started.
    [[nodiscard]] Seconds start_time() const { return start_time_; }

    /// One of the runtime's own. It starts at 0 if this runtime lacks it.
    [[nodiscard]] AddressRange symbol(std::string_view name) const;

    /// These two throw if the program has ended, or has replaced itself with another.
    template <class Value = Word>
    [[nodiscard]] Value read(Address address) const {
        Value value{};
        read_bytes(address, {reinterpret_cast<char*>(&value), sizeof value});
        return value;
    }
    void write(Address address, Word word) const;
    template <class Value = Word>
    [[nodiscard]] Value variable(std::string_view name) const {
        return read<Value>(symbol(name).start);
    }
    /// Quicker for much memory.
    void copy(Address address, std::span<char> into) const;

    /// Whether the runtime has started, and has not begun to shut down.
    [[nodiscard]] bool is_running_haskell() const;
    [[nodiscard]] std::vector<Address> capabilities() const;
    [[nodiscard]] std::vector<Address> generations() const;
    [[nodiscard]] std::uint64_t collections() const;

private:
    void read_bytes(Address address, std::span<char> into) const;

    pid_t process_;
    ElfFile file_;
    std::map<std::string_view, AddressRange> symbols_;
    Run run_;
    GhcVersion ghc_ = GhcVersion::parse(run_.ghc_version);
    ExecutableTables tables_;
    std::map<Address, InfoTable> described_;
    Address load_offset_ = 0;
    Seconds start_time_;
    int memory_ = -1;
};

/// Throws, with the cause and the way out, if no process of this executable could have its heap read.
void require_readable_heap(const std::string& executable);

/// Why the system does not let us trace this process, and what to do about it.
[[nodiscard]] Error tracing_refused(pid_t process);

}  // namespace heapscope
