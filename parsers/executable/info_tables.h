// The info tables in an executable, each of which describes one kind of object.
#pragma once

#include <optional>
#include <vector>

#include "parsers/executable/elf_file.h"
#include "parsers/model/name.h"

namespace heapscope {

/// The last two words of an info table.
struct StandardTable {
    std::uint32_t pointers;
    std::uint32_t other_words;
    std::uint32_t type;
    std::int32_t tag_or_references;
};

/// A table is known by the address at which it starts, as in +RTS -hi. Objects point to its end, where its code starts.
class ExecutableTables {
public:
    ExecutableTables(const ElfFile& file, bool is_profiled) : file_(file), size_(is_profiled ? 32 : 16) {}

    [[nodiscard]] std::uint64_t table_size() const { return size_; }
    [[nodiscard]] std::optional<StandardTable> standard_part(std::uint64_t start) const;
    /// As +RTS -hT prints it. The table must be a constructor's.
    [[nodiscard]] std::string_view constructor_name(std::uint64_t start) const;
    /// Whether this is the table of an object that can lie in the heap.
    [[nodiscard]] bool is_of_object(std::uint64_t start) const;
    /// As much as the table, the symbols and DWARF say.
    [[nodiscard]] InfoTable describe(std::uint64_t start);

private:
    const ElfFile& file_;
    std::uint64_t size_;
    std::optional<std::vector<Symbol>> code_symbols_;  // by address
};

}  // namespace heapscope
