// An ELF executable, through elfutils: its bytes by address, its symbols and its source lines.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parsers/model/source_span.h"

namespace heapscope {

[[nodiscard]] inline bool looks_like_executable(std::string_view start) { return start.starts_with("\177ELF"); }

struct Symbol {
    std::uint64_t address = 0;
    std::string_view name;
    std::uint64_t size = 0;
    bool is_code = false;
};

struct AddressRange {
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    [[nodiscard]] std::uint64_t end() const { return start + size; }
    [[nodiscard]] bool holds(std::uint64_t address) const { return address - start < size; }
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
    [[nodiscard]] bool is_for_x86_64() const;
    [[nodiscard]] std::uint64_t entry_point() const;
    /// The segments that the program can write to.
    [[nodiscard]] std::vector<AddressRange> data_segments() const;
    /// Empty if it has none of this name.
    [[nodiscard]] std::string_view section(std::string_view name) const;
    /// None if it is stripped.
    [[nodiscard]] std::vector<Symbol> symbols() const;

    /// Nothing if the file does not load all of it.
    template <class Value>
    [[nodiscard]] std::optional<Value> value_at(std::uint64_t address) const {
        const std::string_view found = bytes_at(address);
        if (found.size() < sizeof(Value)) return std::nullopt;
        Value value{};
        std::memcpy(&value, found.data(), sizeof(Value));
        return value;
    }

    [[nodiscard]] SourceCode source_at(std::uint64_t address) const;

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

}  // namespace heapscope
