#include "cli/commands/commands.h"
#include "cli/options/choice.h"
#include "cli/options/document.h"
#include "cli/options/input.h"
#include "render/describe/holders.h"

namespace heapscope {
namespace {

struct RetainersCommand {
    InputOptions input;
    DocumentOptions output;
    std::vector<std::string> of;
    std::optional<std::size_t> top;
    bool by_size = false;

    [[nodiscard]] Holders holders_in(const Analysis& run, std::size_t most) const {
        if (!of.empty()) return run.holders_matching(of, most);
        return by_size ? run.holders_by_size(most) : run.holders_by_growth(most);
    }

    void run() const {
        if (std::ranges::count(of, "") > 0) throw Error("--of needs a pattern, such as the name of a constructor");
        const Analysis run = input.load();
        Holders found = holders_in(run, top == 0 ? SIZE_MAX : top.value_or(10));
        if (!top) found.omit_trifles();
        output.print(describe_holders(run, found, of));
    }
};

}  // namespace

void define_retainers(CLI::App& command) {
    const auto retainers = std::make_shared<RetainersCommand>();
    retainers->input.add_files(command);
    retainers->output.add_to(command);
    add_top(command, retainers->top, "How many holders to list (default: up to 10 that matter)");
    add_list(command, "--of", retainers->of, "PATTERN", "The holders of the objects with this in their name or source");
    command.add_flag("--by-size", retainers->by_size, "Rank by size, even if there is an earlier snapshot");
    retainers->input.add_own(command);
    command.footer("Example:\n  heapscope retainers server-1.snapshot server-2.snapshot");
    command.callback([retainers] { retainers->run(); });
}

}  // namespace heapscope
