#include "parsers/executable/elf_file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "parsers/error.h"

namespace heapscope {

struct ElfFile::Handles {
    int descriptor = -1;
    Elf* elf = nullptr;
    Dwarf* dwarf = nullptr;  // null without -g
    GElf_Ehdr header{};
    std::vector<GElf_Phdr> segments;

    Handles() = default;
    Handles(const Handles&) = delete;
    Handles& operator=(const Handles&) = delete;
    ~Handles() {
        dwarf_end(dwarf);
        elf_end(elf);
        if (descriptor >= 0) close(descriptor);
    }
};

ElfFile::ElfFile(const std::string& path) : handles_(std::make_unique<Handles>()) {
    auto& [descriptor, elf, dwarf, header, segments] = *handles_;
    descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) throw Error("an executable must be a plain file: {}", std::generic_category().message(errno));
    elf_version(EV_CURRENT);
    elf = elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
    std::size_t count = 0;
    if (elf == nullptr || gelf_getehdr(elf, &header) == nullptr || elf_getphdrnum(elf, &count) != 0 || count == 0)
        throw Error("this is not a whole executable in a plain file; unpack it, or link it again");
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
        throw Error("this executable is not for a 64-bit, little-endian machine, and no other is supported");
    for (std::size_t i = 0; i < count; ++i) {
        GElf_Phdr segment{};
        if (gelf_getphdr(elf, static_cast<int>(i), &segment) == nullptr || segment.p_type != PT_LOAD) continue;
        if (segment.p_offset > bytes().size() || segment.p_filesz > bytes().size() - segment.p_offset)
            throw Error("this executable is cut short");
        segments.push_back(segment);
    }
    dwarf = dwarf_begin_elf(elf, DWARF_C_READ, nullptr);
}

ElfFile::~ElfFile() = default;

std::string_view ElfFile::bytes() const {
    std::size_t size = 0;
    const char* const start = elf_rawfile(handles_->elf, &size);
    return {start, size};
}

std::string_view ElfFile::bytes_at(std::uint64_t address) const {
    for (const GElf_Phdr& segment : handles_->segments) {
        if (address - segment.p_vaddr < segment.p_filesz)
            return bytes().substr(segment.p_offset, segment.p_filesz).substr(address - segment.p_vaddr);
    }
    return {};
}

bool ElfFile::is_relocated() const { return handles_->header.e_type == ET_DYN; }

bool ElfFile::is_for_x86_64() const { return handles_->header.e_machine == EM_X86_64; }

std::uint64_t ElfFile::entry_point() const { return handles_->header.e_entry; }

std::vector<AddressRange> ElfFile::data_segments() const {
    std::vector<AddressRange> ranges;
    for (const GElf_Phdr& segment : handles_->segments) {
        if ((segment.p_flags & PF_W) != 0) ranges.push_back({segment.p_vaddr, segment.p_memsz});
    }
    return ranges;
}

std::string_view ElfFile::section(std::string_view name) const {
    Elf* const elf = handles_->elf;
    std::size_t names = 0;
    if (elf_getshdrstrndx(elf, &names) != 0) return {};
    for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
        GElf_Shdr header{};
        const char* const found =
            gelf_getshdr(section, &header) != nullptr ? elf_strptr(elf, names, header.sh_name) : nullptr;
        if (found != nullptr && found == name && header.sh_offset <= bytes().size())
            return bytes().substr(header.sh_offset, header.sh_size);
    }
    return {};
}

std::vector<Symbol> ElfFile::symbols() const {
    Elf* const elf = handles_->elf;
    std::vector<bool> holds_code{false};  // by section
    Elf_Scn* table = nullptr;
    GElf_Shdr header{};
    for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
        const bool is_whole = gelf_getshdr(section, &header) != nullptr;
        holds_code.push_back(is_whole && (header.sh_flags & SHF_EXECINSTR) != 0);
        if (is_whole && header.sh_type == SHT_SYMTAB) table = section;
    }
    std::vector<Symbol> symbols;
    if (table == nullptr || gelf_getshdr(table, &header) == nullptr) return symbols;
    Elf_Data* const data = elf_getdata(table, nullptr);
    GElf_Sym symbol{};
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
        if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= holds_code.size()) continue;
        if (const char* const name = elf_strptr(elf, header.sh_link, symbol.st_name))
            symbols.push_back({symbol.st_value, name, symbol.st_size, holds_code[symbol.st_shndx]});
    }
    return symbols;
}

SourceCode ElfFile::source_at(std::uint64_t address) const {
    Dwarf_Die unit{};
    if (dwarf_addrdie(handles_->dwarf, address, &unit) == nullptr) return {};
    SourceCode code;
    Dwarf_Die child{};
    for (int end = dwarf_child(&unit, &child); end == 0 && code.function.empty();
         end = dwarf_siblingof(&child, &child)) {
        const bool holds_it = dwarf_tag(&child) == DW_TAG_subprogram && dwarf_haspc(&child, address) == 1;
        if (const char* const name = holds_it ? dwarf_diename(&child) : nullptr) code.function = name;
    }
    Dwarf_Line* const row = dwarf_getsrc_die(&unit, address);
    const char* const path = dwarf_linesrc(row, nullptr, nullptr);
    int line = 0;
    int column = 0;
    if (path == nullptr || dwarf_lineno(row, &line) != 0 || dwarf_linecol(row, &column) != 0 || line <= 0) return code;

    // As in GHC's own spans, the path is from the folder that it was compiled in, whose name can be private.
    std::string_view file = path;
    Dwarf_Attribute attribute{};
    if (const char* const folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
        folder != nullptr && file.starts_with(folder)) {
        file.remove_prefix(std::string_view(folder).size());
        file.remove_prefix(std::min(file.size(), file.find_first_not_of('/')));
    }
    code.source = fmt::format("{}:{}:{}", file, line, std::max(1, column));
    return code;
}

}  // namespace heapscope
