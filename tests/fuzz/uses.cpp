#include "fuzz/uses.h"

#include "analysis/compare/comparison.h"
#include "analysis/heap/stacks.h"
#include "analysis/retainers/censuses.h"
#include "analysis/retainers/retainers.h"
#include "hp2ps/plan.h"
#include "parsers/read.h"
#include "render/chart/diff_chart.h"
#include "render/chart/leak_chart.h"
#include "render/chart/memory.h"
#include "render/chart/pareto_chart.h"
#include "render/describe/annotate.h"
#include "render/describe/check.h"
#include "render/describe/diff.h"
#include "render/describe/holders.h"
#include "render/describe/leaks.h"
#include "render/describe/summary.h"
#include "render/document/writers.h"
#include "render/export/export.h"
#include "render/holder_tree.h"
#include "render/page/page.h"
#include "storage/baseline.h"

namespace heapscope::test {
namespace {

const Sink nowhere = [](std::string_view /*bytes*/) {};
const MeasureText by_length = [](std::string_view text, Font /*font*/) {
    return 6.0 * static_cast<double>(text.size());
};

void require_that(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

void write_every_way(const Document& document) {
    require_that(write_text(document, {.width = 80}).find('\x1b') == std::string::npos,
                 "an escape code reached the terminal");
    require_that(write_markdown(document).size() < 65'536, "Markdown is too long for a comment");
    write_json(document, nowhere);
    write_csv(document, "", nowhere);
    std::ignore = write_junit(document) + write_annotations(document, "");
}

void check_geometry(const Scene& scene) {
    for (const auto& shape : scene.shapes) {
        const auto* const area = std::get_if<Area>(&shape);
        const auto* const line = std::get_if<Line>(&shape);
        if (area == nullptr && line == nullptr) continue;
        for (const auto [x, y] : area != nullptr ? area->polygon : line->points)
            require_that(std::abs(x) < 1e6 && std::abs(y) < 1e6, "a point is nowhere near the page");
    }
}

void draw_and_export(const Analysis& run) {
    const Profile& profile = run.profile();
    if (const auto& heap = profile.heap) {
        HeapChart chart{.layers = choose_layers(*heap, run.heap_figures(), std::nullopt, LayerOrder::Steady),
                        .markers = profile.markers};
        chart.fills = assign_fills(fill_requests(chart.layers.layers, Palette::Colour), Palette::Colour);
        check_geometry(lay_out(chart, std::nullopt, by_length));
        check_geometry(lay_out(LeakChart{{}, run, compare(run, {}, {}).leaks}, std::nullopt, by_length));
        std::ignore = plan_hp2ps(*heap, {.by_deviation = true}, std::nullopt);

        std::string hp;
        write_hp(profile, heap->censuses, [&](std::string_view bytes) { hp += bytes; });
        const Heap again = *read_profile("again", memory_source(hp)).heap;
        require_that(measure(again).peak == measure(*heap).peak, "an exported .hp has another peak");
    }
    if (profile.runtime) {
        const HeapChart chart{.layers = {.clock = Clock::Wall}, .overlays = memory_overlays(*profile.runtime, true)};
        check_geometry(lay_out(chart, std::nullopt, by_length));
    }
    if (const auto& tree = profile.tree) {
        const StackExport stacks{*tree, "", false, metrics_of(*tree, leading_metric(*tree))};
        for (const auto write : {write_folded, write_speedscope, write_pprof}) write(stacks, nowhere);
        check_geometry(
            lay_out(ParetoChart{{}, *tree, summarise_tree(*tree, {}, {}).rankings, ""}, std::nullopt, by_length));
        require_metric(*tree, leading_metric(*tree));
        const auto frames = frames_of(*tree, leading_metric(*tree), Direction::BottomUp, flame_pruning(std::nullopt));
        check_geometry(lay_out(flame_of(*tree, frames, Direction::BottomUp, Palette::Colour), std::nullopt, by_length));
    }
}

Analysis made_up_run() {
    std::string text = "JOB \"a\"\nDATE \"\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n";
    for (int i = 1; i <= 12; ++i) text += fmt::format("BEGIN_SAMPLE {0}.0\nA\t{0}00000\nB\t5\nEND_SAMPLE {0}.0\n", i);
    Profile profile = read_profile("reference", memory_source(text + "BEGIN_SAMPLE 13.0\nEND_SAMPLE 13.0\n"));
    profile.tree = CallTree{.centres = {{"MAIN"}, {"f", "Main"}},
                            .nodes = {{.centre = CentreId(0)}, {root_node, CentreId(1), 1, {5, 1e6, 1}}},
                            .total = {5, 1e6, 1},
                            .tick = 1e-3};
    return {{profile}, {}};
}

std::vector<Baseline> stored_and_read(const std::vector<Measurements>& runs) {
    try {
        return read_baseline("stored", write_baseline(runs));
    } catch (const Error& error) {
        throw std::logic_error(error.what());
    }
}

void explain_holders(const Analysis& run) {
    write_every_way(describe_holders(run, run.holders_matching(std::vector<std::string>{"a"}, 3), {"a"}));
    const Snapshot& snapshot = run.profile().snapshots.front();
    write_every_way(describe_holders(run, find_holders(&snapshot, snapshot, {}, 3), {}));
    write_folded({tree_of_holders(run.holders_by_size()), "", true, {Metric::Allocation}}, nowhere);
    std::ignore = heap_of_snapshots(run.profile().snapshots, Breakdown::TwoLevel);
}

/// Any file that is long enough has the same lines.
const std::vector<std::string>* any_source(const SourceSpan& span, std::string_view /*name*/) {
    static const std::vector<std::string> lines(100, "\tf x = `g` \x1b[31m");
    return span.line() && span.last_line() <= lines.size() ? &lines : nullptr;
}

}  // namespace

void attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
}

const Analysis& reference_run() {
    static const Analysis run = made_up_run();
    return run;
}

void compare_every_way(const Analysis& now, const Baseline& before, const Policy& policy) {
    const Comparison comparison = compare(now, {&before, 1}, policy);
    write_every_way(describe_check(now, comparison));
    write_every_way(describe_leaks(now, comparison, 3));
    write_every_way(describe_diff(diff_runs(before, Baseline::of(now), 5)));
    stored_and_read({*now.measurements()});
}

// NOLINTNEXTLINE(misc-no-recursion): once, against what it saved
void judge_every_way(const std::vector<Scenario>& scenarios, const std::optional<std::vector<Baseline>>& stored) {
    const ScenarioRunner run = [](const Scenario& /*scenario*/) { return std::vector{reference_run()}; };
    const JudgedSuite suite = judge_suite(scenarios, scenarios, stored, true, run);
    write_every_way(describe_check(suite));
    write_page(suite, nowhere);
    if (const auto runs = next_baseline(suite, scenarios, {}); !stored && !runs.empty())
        judge_every_way(scenarios, stored_and_read(runs));
}

void use_every_way(const Analysis& run) {
    attempt([&] { compare_every_way(reference_run(), Baseline::of(run), {}); });
    attempt([&] { write_every_way(describe_summary(run, {.phases = !run.profile().markers.empty()})); });
    attempt([&] { compare_every_way(run, Baseline::of(run), {}); });
    attempt([&] { draw_and_export(run); });
    attempt([&] { explain_holders(run); });
    attempt([&] { write_every_way(describe_source_lines(run, source_lines_of(run), 3, any_source)); });
    write_page(run, std::async(std::launch::deferred, [&] { return compare(run, {}, {}); }), std::nullopt, any_source,
               nowhere);
}

}  // namespace heapscope::test
