#include "fuzz/exercise.h"

#include "analysis/compare/align.h"
#include "analysis/compare/gate.h"
#include "analysis/heap/stacks.h"
#include "analysis/join/join.h"
#include "analysis/selection.h"
#include "hp2ps/plan.h"
#include "parsers/config/reader.h"
#include "parsers/read.h"
#include "render/chart/diff_chart.h"
#include "render/chart/leak_chart.h"
#include "render/chart/memory.h"
#include "render/chart/pareto_chart.h"
#include "render/describe/check.h"
#include "render/describe/diff.h"
#include "render/describe/leaks.h"
#include "render/describe/summary.h"
#include "render/document/writers.h"
#include "render/export/baseline.h"
#include "render/export/export.h"
#include "render/page/page.h"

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
    std::ignore =
        write_json(document) + write_csv(document, "") + write_junit(document) + write_annotations(document, "");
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

void draw_and_export(Profile profile) {
    if (const auto& heap = profile.heap) {
        HeapChart chart{.layers = choose_layers(*heap, measure(*heap), std::nullopt, LayerOrder::Steady),
                        .markers = profile.markers};
        chart.fills = assign_fills(fill_requests(chart.layers.layers, Palette::Colour), Palette::Colour);
        check_geometry(lay_out(chart, std::nullopt, by_length));
        check_geometry(lay_out(LeakChart{{}, *heap, find_leaks(*heap)}, std::nullopt, by_length));
        std::ignore = plan_hp2ps(*heap, {.by_deviation = true}, std::nullopt);

        std::string hp;
        write_hp(profile, [&](std::string_view bytes) { hp += bytes; });
        const Heap again = *read_profile("again", memory_source(hp)).heap;
        require_that(measure(again).peak == measure(*heap).peak, "an exported .hp has another peak");
    }
    if (profile.runtime) {
        const HeapChart chart{.layers = {.clock = Clock::Wall}, .overlays = memory_overlays(*profile.runtime, true)};
        check_geometry(lay_out(chart, std::nullopt, by_length));
    }
    if (auto& tree = profile.tree) {
        const StackExport stacks{*tree, "", false, metrics_of(*tree, leading_metric(*tree))};
        for (const auto write : {write_folded, write_speedscope, write_pprof}) write(stacks, nowhere);
        check_geometry(
            lay_out(ParetoChart{{}, *tree, summarise_tree(*tree, {}).rankings, ""}, std::nullopt, by_length));
        require_metric(*tree, leading_metric(*tree));
        const auto frames = frames_of(*tree, leading_metric(*tree), Direction::BottomUp, flame_pruning(std::nullopt));
        check_geometry(lay_out(flame_of(*tree, frames, Direction::BottomUp, Palette::Colour), std::nullopt, by_length));
    }
}

Profile reference_run() {
    std::string text = "JOB \"a\"\nDATE \"\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n";
    for (int i = 1; i <= 12; ++i) text += fmt::format("BEGIN_SAMPLE {0}.0\nA\t{0}00000\nB\t5\nEND_SAMPLE {0}.0\n", i);
    Profile profile = read_profile("reference", memory_source(text + "BEGIN_SAMPLE 13.0\nEND_SAMPLE 13.0\n"));
    profile.tree = CallTree{.centres = {{"MAIN"}, {"f", "Main"}},
                            .nodes = {{}, {0, 1, 1, {5, 1e6, 1}}},
                            .total = {5, 1e6, 1},
                            .tick = 1e-3};
    return profile;
}

void compare(ComparedRun now, ComparedRun before, const Policy& policy) {
    const GateResult result = check_run(now, {before}, policy);
    write_every_way(describe_check(now, result));
    std::ignore = align_runs(now, {&before, 1});
    write_every_way(describe_diff(before.digest, now.digest, diff_runs(before.digest, now.digest), 5));
    const std::string stored = write_baseline(now.digest);
    try {
        std::ignore = read_profile("stored", memory_source(stored));
    } catch (const Error& error) {
        throw std::logic_error(error.what());
    }
}

std::string_view target_of(const Profile& profile, std::string_view bytes) {
    constexpr std::array targets{"eventlog", "hp", "prof", "statistics", "snapshot", "baseline"};
    return profile.format == FileKind::Prof && bytes.starts_with('{')
               ? "json"
               : targets.at(static_cast<std::size_t>(profile.format));
}

void attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
    }
}

}  // namespace

bool exercise(std::string_view target, std::string_view bytes) {
    static const Profile reference = reference_run();
    if (target == "config") {
        attempt([&] {
            compare(prepare_run(reference), prepare_run(reference),
                    read_config(Input(memory_source(std::string(bytes)))));
        });
        return true;
    }
    std::optional<Profile> read;
    attempt([&] {
        read = join_run({read_profile("input", memory_source(std::string(bytes)),
                                      {.messages_as_markers = true, .keep_time_samples = true})});
    });
    if (!read || target_of(*read, bytes) != target) return !read;

    // The length picks the options, so that the fuzzer's own changes go through all of them.
    const std::array<Selection, 4> selections{
        {{}, {.by = Breakdown::Module}, {.filter = {.exclude = {"a"}}, .own_modules = {"a"}}, {.since = "0.01"}}};
    attempt([&] {
        Profile& profile = *read;
        apply_selection(profile, selections.at(bytes.size() % 8 < 5 ? 0 : bytes.size() % 8 - 4));
        attempt([&] { compare(prepare_run(reference), prepare_run(profile), {}); });
        if (profile.digest) return;
        attempt([&] { write_every_way(describe_summary(profile, {.phases = !profile.markers.empty()})); });
        attempt([&] { compare(prepare_run(profile), prepare_run(profile), {}); });
        attempt([&] { draw_and_export(profile); });
        write_page(profile, std::nullopt, nowhere);
    });
    return true;
}

}  // namespace heapscope::test
