#include <csignal>
#include <filesystem>

#include <unistd.h>

#include "capture/heap/pause.h"
#include "capture/heap/snapshot.h"
#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/output_paths.h"
#include "cli/options/choice.h"
#include "parsers/quantity.h"
#include "parsers/run_folder.h"
#include "parsers/snapshot/file.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

struct SnapshotCommand {
    pid_t process = 0;
    std::string output;
    Seconds patience = 30;

    /// A new name each time, so that two calls give two files to compare.
    [[nodiscard]] static std::string free_name(const std::string& program) {
        for (int number = 1;; ++number) {
            std::string name = fmt::format("{}-{}{}", program, number, snapshot_extension);
            if (!std::filesystem::exists(name)) return name;
        }
    }

    void run() {
        if (output == "-" && isatty(STDOUT_FILENO) != 0) throw Error("a snapshot is binary; give a file with -o");
        if (!output.empty()) refuse_overwriting(output, {});
        std::signal(SIGTSTP, SIG_IGN);  // the program would stand still for as long as we did
        const std::string subject = fmt::format("process {}", process);
        const auto target = with_context(subject, [&] { return std::make_unique<Target>(process); });
        if (output.empty()) output = free_name(target->run().program);
        OutputFile file(output);
        const auto capture = with_context(subject, [&] { return take_snapshot(*target, patience); });
        if (!capture && has_own_hook(*target))
            throw Error(
                "{}: it has a gcDoneHook of its own, so it must be idle for a snapshot, and for {} it never was",
                subject, format_seconds(patience));
        if (!capture)
            throw Error(
                "{}: for {} it was never idle and never collected garbage, as in a long foreign call or a loop that "
                "does not allocate; --wait waits longer",
                subject, format_seconds(patience));
        const auto& [snapshot, graph] = capture->walk;
        file.write(write_snapshot(target->run(), snapshot, graph));
        file.commit();
        print_message(fmt::format(
            "wrote {}: {} in {}; the program stood still for {}", output, format_bytes(snapshot.bytes()),
            count_of(static_cast<std::size_t>(snapshot.objects()), "object"), format_seconds(capture->pause)));
    }
};

}  // namespace

void define_snapshot(CLI::App& command) {
    const auto snapshot = std::make_shared<SnapshotCommand>();
    command.add_option("process", snapshot->process, "The program's process id")
        ->type_name("PID")
        ->check(CLI::PositiveNumber.description(""))
        ->required();
    command
        .add_option("-o,--output", snapshot->output, "The file to write (default: <program>-<number>.snapshot here)")
        ->type_name("FILE");
    add_parsed(command, "--wait", snapshot->patience, parse_seconds, "a time such as 2min",
               "How long to wait for it to be idle or to collect (default: 30s)")
        ->type_name("TIME");
    command.footer("Example:\n  heapscope snapshot $(pidof server)");
    command.callback([snapshot] { snapshot->run(); });
}

}  // namespace heapscope
