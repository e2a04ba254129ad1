#include <thread>

#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/watcher.h"
#include "cli/options/choice.h"
#include "cli/options/policy.h"
#include "parsers/error.h"
#include "parsers/quantity.h"
#include "parsers/run_folder.h"

namespace heapscope {
namespace {

struct WatchCommand {
    std::string file;
    std::string executable;
    PolicyOptions rules;
    Seconds interval = 1;
    bool keep_going = false;

    void run() const {
        const std::string path =
            std::filesystem::is_directory(file) ? fmt::format("{}/{}", file, recorded_heap_name) : file;
        if (!std::filesystem::exists(path)) print_message("waiting for " + path);
        const std::string names = fmt::format("{}/{}", file, recorded_names_name);
        Watcher watcher(path, executable.empty() && std::filesystem::exists(names) ? names : executable, rules.load(),
                        false);
        for (watcher.refresh(); keep_going || !watcher.has_finished(); watcher.refresh())
            std::this_thread::sleep_for(std::chrono::duration<Seconds>(std::max(0.01, interval)));
    }
};

}  // namespace

void define_watch(CLI::App& command) {
    const auto watch = std::make_shared<WatchCommand>();
    command.add_option("file", watch->file, "The .hp file")->type_name("FILE")->required();
    command.add_option("executable", watch->executable, "The program, which names the bands of +RTS -hi")
        ->type_name("FILE");
    add_parsed(command, "--interval", watch->interval, parse_seconds, "a time such as 500ms",
               "Between refreshes (default: 1s)")
        ->type_name("TIME");
    command.add_flag("--keep-going", watch->keep_going, "When the run ends, wait for the next");
    watch->rules.add_leak_rules(command);
    command.footer("Example:\n  heapscope watch app.hp");
    command.callback([watch] { watch->run(); });
}

}  // namespace heapscope
