// An ELF executable, through elfutils: its bytes by address, its symbols and its source lines.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/model/source_span.h"

namespace heapscope {

[[nodiscard]] inline bool looks_like_executable(std::string_view start) { return start.starts_with("\177ELF"); }

struct Symbol {
    std::uint64_t address = 0;
    std::string_view name;
};

/// What DWARF says of one address. A part that it lacks is empty.
struct SourceCode {
    std::string function;
    SourceSpan source;
};

/// The views that it gives last as long as it does.
class ElfFile {
public:
    /// Throws unless it is a whole executable for a 64-bit, little-endian machine.
    explicit ElfFile(const std::string& path);
    ElfFile(const ElfFile&) = delete;
    ElfFile& operator=(const ElfFile&) = delete;
    ~ElfFile();

    [[nodiscard]] std::string_view bytes() const;
    /// From this address to the end of its segment. Empty if the file loads nothing there.
    [[nodiscard]] std::string_view bytes_at(std::uint64_t address) const;
    /// Whether its addresses are only known once it runs.
    [[nodiscard]] bool is_relocated() const;
    /// Those of its code, by address. None if it is stripped.
    [[nodiscard]] std::vector<Symbol> code_symbols() const;
    [[nodiscard]] SourceCode source_at(std::uint64_t address) const;

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

}  // namespace heapscope
