#include "render/chart/flame.h"

#include "analysis/heap/stacks.h"
#include "analysis/tree/summary.h"
#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/options/input.h"
#include "cli/options/picture.h"
#include "cli/options/stacks.h"
#include "parsers/error.h"
#include "render/holder_tree.h"
#include "render/text/cost_words.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

struct FlameCommand {
    InputOptions input;
    StackOptions stacks;
    PictureOptions picture;
    bool inverted = false;

    void draw(const CallTree& tree, Metric metric, const Heading& heading) {
        const Direction direction = inverted ? Direction::BottomUp : Direction::TopDown;
        FlameGraph graph =
            flame_of(tree, frames_of(tree, metric, direction, flame_pruning(picture.size)), direction, picture.palette);
        graph.heading = heading;
        picture.draw(graph);
    }

    void draw_heap(const Profile& profile) {
        if (profile.heap->breakdown != Breakdown::Stack) {
            throw Error("{}: its bands are by {}, and a flame graph needs stacks (+RTS -hc); heapscope chart draws it",
                        profile.file, breakdown_words(profile.heap->breakdown));
        }
        const Census& census = stacks.census(profile);
        if (census.total == 0) throw Error("{}: the heap is empty at that time", profile.file);
        Heading heading = picture.heading(profile, stacks.at.empty() ? "heap at its peak, by stack" : "heap by stack");
        heading.aside = fmt::format("{} at {}", format_bytes(census.total), format_seconds(census.time));
        draw(tree_of_census(*profile.heap, census), Metric::Allocation, heading);
    }

    void draw_holders(const Analysis& run) {
        const Holders holders = run.holders_by_size();
        Heading heading = picture.heading(run.profile(), "what keeps the heap alive");
        heading.aside = fmt::format("{} at {}", format_bytes(holders.total), format_seconds(holders.time));
        draw(tree_of_holders(holders), Metric::Allocation, heading);
    }

    void draw_costs(const Analysis& run) {
        const CallTree& tree = run.stacks();
        const Metric metric = stacks.metric.value_or(leading_metric(tree));
        require_metric(tree, metric);
        Heading heading = picture.heading(run.profile(), fmt::format("{} by {}", metric_words(metric),
                                                                     inverted ? "cost centre, then caller" : "stack"));
        heading.aside = format_cost(tree.total[metric], metric, tree) + " in all";
        if (std::string note = overhead_note(run.overheads(), metric, tree); !note.empty())
            heading.notes.push_back(std::move(note));
        draw(tree, metric, heading);
    }

    void run() {
        picture.prepare(input.files, "-flame");
        const Analysis run = input.load();
        const Profile& profile = run.profile();
        print_warnings(profile.diagnostics);
        if (stacks.wants_holders(profile)) {
            draw_holders(run);
        } else if (stacks.wants_heap(profile)) {
            draw_heap(profile);
        } else {
            draw_costs(run);
        }
    }
};

}  // namespace

void define_flame(CLI::App& command) {
    const auto flame = std::make_shared<FlameCommand>();
    flame->input.add_files(command);
    flame->stacks.add_to(command);
    command.add_flag("--inverted", flame->inverted, "Start from where the cost is spent, and show the callers");
    flame->input.add_selection(command);
    flame->picture.add_to(command, "An .svg, .png, .pdf, .ps or .eps file, or - (default: <stem>-flame.svg here)");
    command.footer("Example:\n  heapscope flame app.prof --metric alloc -o alloc.svg");
    command.callback([flame] { flame->run(); });
}

}  // namespace heapscope
