#include "capture/probe.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstddef>

#include "capture/heap/target.h"
#include "capture/pacer.h"
#include "parsers/error.h"
#include "parsers/executable/elf_file.h"
#include "parsers/input/decode.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr int no_seccomp = 126;  // an exit status

/// A build that ignores +RTS --info would go on to run the program. This ends it when it asks for a heap.
void forbid_a_heap() {
    const auto load = [](std::size_t offset) {
        return sock_filter{BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<std::uint32_t>(offset)};
    };
    constexpr std::size_t length = offsetof(seccomp_data, args) + 8;
    constexpr std::size_t protection = length + 8;
    std::array<sock_filter, 10> filter{{load(offsetof(seccomp_data, nr)),
                                        {BPF_JMP | BPF_JEQ, 0, 7, SYS_mmap},
                                        load(protection),
                                        {BPF_JMP | BPF_JEQ, 0, 5, PROT_NONE},
                                        load(length + 4),
                                        {BPF_JMP | BPF_JEQ, 0, 2, 0},
                                        load(length),
                                        {BPF_JMP | BPF_JGE, 0, 1, least_heap_reservation},
                                        {BPF_RET, 0, 0, SECCOMP_RET_KILL_PROCESS},
                                        {BPF_RET, 0, 0, SECCOMP_RET_ALLOW}}};
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    const sock_fprog program{filter.size(), filter.data()};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        _exit(no_seccomp);
    dup2(STDOUT_FILENO, STDERR_FILENO);
}

std::string ask(Command program, const std::vector<std::string>& arguments, const std::string& runtime_flags = "") {
    program.arguments.resize(1);
    program.arguments.insert(program.arguments.end(), arguments.begin(), arguments.end());
    program.variables = {"GHCRTS=" + runtime_flags};
    const Printed answer = run_for_output(program, forbid_a_heap);
    if (answer.text.empty() && WIFEXITED(answer.status) && WEXITSTATUS(answer.status) == no_seccomp)
        throw Error(
            "this system has no seccomp, without which it cannot be asked safely what it allows; run it with +RTS -hT "
            "yourself");
    return answer.text;
}

/// From a line such as `,("RTS way", "rts_thr")`.
std::string_view field_of(std::string_view info, std::string_view name) {
    const std::string start = fmt::format(R"(("{}", ")", name);
    if (!contains(info, start)) return "";
    info.remove_prefix(info.find(start) + start.size());
    return info.substr(0, info.find("\")"));
}

bool is_haskell(const std::string& path) {
    if (!looks_like_executable(Input(file_source(path, nullptr)).peek(4))) return false;
    const ElfFile file(path);
    return contains(file.bytes(), "libHSrts") || contains(file.bytes(), "RTS options are disabled");
}

std::string obstacle_to_snapshots(const std::string& executable) {
    try {
        require_readable_heap(executable);
        if (!can_pace()) throw tracing_refused(getpid());
        return "";
    } catch (const Error& error) {
        return error.what();
    }
}

}  // namespace

Build probe_build(const Command& program) {
    return with_context(program.arguments.front(), [&] {
        if (!is_haskell(program.path))
            throw Error(
                "this is not an executable that GHC built, so it was not run. If it is a script, name the program that "
                "it starts");
        Build build;
        std::string info = ask(program, {"+RTS", "-i1", "--info"});
        if (contains(info, "Most RTS options are disabled")) {
            build.access = FlagAccess::Safe;
            info = ask(program, {"+RTS", "--info"});
        } else if (field_of(info, "RTS way").empty()) {
            build.access = FlagAccess::Environment;
            if (contains(info, "error while loading")) throw Error("it cannot start: {}", trim(info));
            info = ask(program, {}, "--info");
        }
        const std::string way = std::string(field_of(info, "RTS way")) + "_";
        if (way == "_") build.access = FlagAccess::None;
        build.no_snapshots = obstacle_to_snapshots(program.path);
        build.ghc = GhcVersion::parse(field_of(info, "GHC version"));
        build.profiled = contains(way, "_p_");
        build.has_eventlog =
            build.profiled || contains(way, "_l_") || contains(way, "_debug_") || build.ghc >= GhcVersion{9, 4};
        build.has_fixed_addresses = !contains(way, "_dyn_") && !ElfFile(program.path).is_relocated();
        build.built_in_flags = field_of(info, "Flag -with-rtsopts");
        return build;
    });
}

}  // namespace heapscope
