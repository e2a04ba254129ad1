#include "capture/heap/target.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "capture/proc.h"
#include "parsers/closure_types.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::string_view needed_symbols =
    "MainCapability capabilities n_capabilities generations oldest_gen major_gc sched_state mblock_address_space "
    "stable_ptr_table "
    "SPT_size rtsConfig getPageFaults stg_arg_bitmaps";
constexpr std::string_view optional_symbols =
    "sm_mutex CCS_MAIN dyn_caf_list revertible_caf_list threadLabels nonmoving_threads nonmoving_old_threads "
    "nonmoving_weak_ptr_list nonmoving_old_weak_ptr_list";

/// GHC signs each object file, and the linker gathers the signatures.
std::string ghc_version_of(const ElfFile& file) {
    for (std::string_view comments = file.section(".comment"); !comments.empty();) {
        if (const std::string_view comment = take_until(comments, '\0'); comment.starts_with("GHC "))
            return std::string(comment.substr(4));
    }
    return "";
}

std::map<std::string_view, AddressRange> runtime_symbols(const ElfFile& file) {
    if (!file.is_for_x86_64()) throw Error("snapshots work only on x86-64");
    const std::vector<Symbol> all = file.symbols();
    if (!contains(file.bytes(), "RTS options are disabled"))
        throw Error("{}", contains(file.bytes(), "libHSrts")
                              ? "it was linked with -dynamic; for snapshots, link it without that"
                              : "this is not a program that GHC built");
    if (all.empty())
        throw Error(
            "its executable is stripped; for snapshots, run the one that cabal build leaves, or install it with "
            "--disable-executable-stripping (for stack, --no-strip)");
    const std::string version = ghc_version_of(file);
    if (const GhcVersion ghc = GhcVersion::parse(version); ghc < GhcVersion{9, 0} || ghc > GhcVersion{9, 10})
        throw Error("it was built by {}, and snapshots know the heaps of GHC 9.0 to 9.10 only",
                    version.empty() ? "a GHC of unknown version" : "GHC " + version);

    const std::vector<std::string_view> needed = split_words(needed_symbols);
    std::map<std::string_view, AddressRange> found;
    for (const auto& names : {needed, split_words(optional_symbols)}) {
        for (const std::string_view name : names) found[name] = {};
    }
    // Global symbols come last in the table, so they take the place of a C library's local ones.
    for (const Symbol& symbol : all) {
        if (const auto entry = found.find(symbol.name); entry != found.end())
            entry->second = {symbol.address, symbol.size};
    }
    for (const std::string_view name : needed) {
        if (found[name].start == 0)
            throw Error("its executable lacks the runtime's symbol {}; for snapshots, link it without stripping any",
                        name);
    }
    return found;
}

std::string executable_of(pid_t process) {
    const std::string path = proc_path(process, "exe");
    if (access(path.c_str(), R_OK) == 0) return path;
    if (errno == EACCES) throw tracing_refused(process);
    throw Error("there is no such process");
}

Address entry_point_of(pid_t process) {
    std::ifstream vector(proc_path(process, "auxv"), std::ios::binary);
    Elf64_auxv_t entry{};
    while (vector.read(reinterpret_cast<char*>(&entry), sizeof entry) && entry.a_type != AT_ENTRY) {
    }
    return entry.a_un.a_val;
}

Seconds start_time_of(pid_t process) {
    constexpr int start_ticks = 22;
    return std::strtod(proc_stat(process, start_ticks).c_str(), nullptr) / static_cast<double>(sysconf(_SC_CLK_TCK));
}

[[noreturn]] void fail_to_reach_memory() { throw Error("its memory cannot be read, so it has probably ended"); }

}  // namespace

void require_readable_heap(const std::string& executable) { runtime_symbols(ElfFile(executable)); }

Error tracing_refused(pid_t process) {
    if (const std::string tracer = proc_status(process, "TracerPid"); !tracer.empty() && tracer != "0")
        return Error("process {} is tracing it already; wait for that to end, if it is another heapscope or a debugger",
                     tracer);
    if (geteuid() != 0 && !proc_status(process, "Uid").starts_with(fmt::format("{}\t", geteuid())))
        return Error("it belongs to another user; run heapscope as that user, or with sudo");
    if (const int scope = ptrace_scope(); scope > 0)
        return Error("kernel.yama.ptrace_scope is {}, which does not allow ptrace here; {}", scope,
                     scope == 1 ? "use sudo, or start the program with heapscope record" : "use sudo, or set it to 1");
    return Error("this system does not allow ptrace; in a container, add the capability SYS_PTRACE");
}

Target::Target(pid_t process)
    : process_(process),
      file_(executable_of(process)),
      symbols_(runtime_symbols(file_)),
      run_{.ghc_version = ghc_version_of(file_),
           .profiled = symbols_["CCS_MAIN"].start != 0,
           .threaded = symbols_["sm_mutex"].start != 0},
      tables_(file_, run_.profiled),
      load_offset_(entry_point_of(process) - file_.entry_point()),
      start_time_(start_time_of(process)) {
    std::string name;
    std::getline(std::ifstream(proc_path(process, "cmdline")), name, '\0');
    run_.program = std::filesystem::path(name).filename();
    // This file stays with the memory that the process has now, so nothing can be written to another program's.
    memory_ = open(proc_path(process, "mem").c_str(), O_RDWR | O_CLOEXEC);
    if (memory_ < 0) throw tracing_refused(process);
    // In the middle of an exec, these facts can be of two programs, or not there yet.
    std::array<char, 16> code{};
    const bool is_loaded = pread(memory_, code.data(), code.size(),
                                 static_cast<off_t>(file_.entry_point() + load_offset_)) == std::ssize(code) &&
                           file_.bytes_at(file_.entry_point()).starts_with({code.data(), code.size()});
    if (is_loaded && !name.empty()) return;
    close(memory_);
    throw Error("it is only just starting, or has ended");
}

Target::~Target() { close(memory_); }

std::string_view Target::type_behind(Address info) const {
    const auto table = tables_.standard_part(info - load_offset_ - tables_.table_size());
    return table ? closure_type_name(table->type) : "";
}

const InfoTable& Target::describe_table(Address start) {
    const auto [entry, is_new] = described_.try_emplace(start);
    if (is_new) entry->second = tables_.describe(start);
    return entry->second;
}

AddressRange Target::symbol(std::string_view name) const {
    const AddressRange range = symbols_.at(name);
    return {range.start == 0 ? 0 : range.start + load_offset_, range.size};
}

void Target::read_bytes(Address address, std::span<char> into) const {
    if (pread(memory_, into.data(), into.size(), static_cast<off_t>(address)) != std::ssize(into))
        fail_to_reach_memory();
}

void Target::write(Address address, Word word) const {
    if (pwrite(memory_, &word, sizeof word, static_cast<off_t>(address)) != sizeof word) fail_to_reach_memory();
}

void Target::copy(Address address, std::span<char> into) const {
    const iovec here{into.data(), into.size()};
    const iovec there = remote_range(address, into.size());
    if (process_vm_readv(process_, &here, 1, &there, 1, 0) != std::ssize(into)) fail_to_reach_memory();
}

bool Target::is_running_haskell() const {
    return variable("oldest_gen") != 0 && variable("stable_ptr_table") != 0 &&
           variable<std::uint32_t>("sched_state") == 0;
}

std::vector<Address> Target::capabilities() const {
    if (!*run_.threaded) return {symbol("MainCapability").start};
    // Some releases have an array of them, and others a pointer to one.
    const AddressRange table = symbol("capabilities");
    const Address first = table.size > sizeof(Address) ? table.start : read(table.start);
    std::vector<Address> all(variable<std::uint32_t>("n_capabilities"));
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = read(first + i * sizeof(Address));
    return all;
}

std::vector<Address> Target::generations() const {
    // Their size differs by version, but each starts with its number.
    const Address first = variable("generations");
    const Address oldest = variable("oldest_gen");
    const auto older = read<std::uint32_t>(oldest);
    std::vector<Address> all{first};
    for (std::uint32_t i = 1; i <= older; ++i) all.push_back(first + (oldest - first) / older * i);
    return all;
}

std::uint64_t Target::collections() const {
    constexpr Address collections_field = 128;
    std::uint64_t count = 0;
    for (const Address generation : generations()) count += read<std::uint32_t>(generation + collections_field);
    return count;
}

}  // namespace heapscope
