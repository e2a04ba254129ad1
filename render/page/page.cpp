#include "render/page/page.h"

#include <array>

#include "analysis/heap/summary.h"
#include "parsers/strings.h"
#include "render/describe/check.h"
#include "render/describe/costs.h"
#include "render/describe/diff.h"
#include "render/describe/events.h"
#include "render/describe/figure_table.h"
#include "render/describe/heap.h"
#include "render/describe/hotspots.h"
#include "render/describe/leaks.h"
#include "render/describe/retention.h"
#include "render/describe/runtime.h"
#include "render/page/bundle.h"
#include "render/page/parts.h"

namespace heapscope {
namespace {

void write_verdict(CompactJson& json, Verdict verdict, const Document& document) {
    constexpr std::array tones{"neutral", "good", "doubtful", "bad"};
    json.object([&] {
        json.key("key").text(verdict_word(verdict));
        json.key("tone").text(tones.at(static_cast<std::size_t>(document.tone)));
        write_rich_text(json.key("text"), document.verdict);
        json.key("findings").array([&] {
            for (const Section& section : document.sections) {
                const auto table = std::ranges::find_if(
                    section.tables, [](const Table& each) { return each.key == "leaks" || each.key == "causes"; });
                if (table == section.tables.end()) continue;
                for (const Finding& finding : first_of(table->findings, 10)) {
                    json.array([&] {
                        write_rich_text(json, finding.headline);
                        for (const std::string& detail : finding.details) write_rich_text(json, detail);
                    });
                }
            }
        });
    });
}

/// Writes the parts on time and allocation, and returns a sentence on the hotspots.
std::string write_costs(CompactJson& json, const Analysis& run) {
    const CallTree& tree = *run.profile().tree;
    const TreeSummary summary = summarise_tree(tree, {}, run.selection().filter);
    Section section = describe_totals(run);
    add_caveats(section, tree, summary);
    if (run.profile().has_censuses())
        add_retention(section, retention_by_centre(*run.profile().heap, tree, most_page_rows));
    write_section(json.key("time"), section);
    write_cost_centres(json.key("costCentres"), run);
    return hotspot_verdict(tree, summary);
}

/// Writes the parts that show one run, and returns what stands out in them: a hotspot, a concern or nothing.
Document write_run(CompactJson& json, const Analysis& run) {
    const Profile& profile = run.profile();
    const Heap* const heap = profile.has_censuses() ? &*profile.heap : nullptr;
    Document lead{.verdict = profile.tree ? write_costs(json, run) : ""};
    write_flames(json.key("flames"), profile.tree ? &run.stacks() : nullptr, heap);
    if (heap != nullptr) {
        write_section(json.key("heapFacts"), {.facts = heap_facts(run, heap_overview(*heap, run.heap_figures()))});
        write_heap(json.key("heap"), run.drawn_heap(), run.drawn_figures());
    }
    write_markers(json.key("markers"), profile.markers);
    if (profile.knows_memory_use()) {
        const Section section = describe_runtime(run);
        write_section(json.key("runtime"), section);
        if (profile.runtime) write_readings(json.key("readings"), *profile.runtime);
        if (lead.verdict.empty() && !section.remarks.empty())
            lead = {.verdict = section.remarks.front(), .tone = Tone::Doubtful};
    }
    if (!profile.ticky.empty())
        write_section(json.key("ticky"),
                      describe_ticky(rank_counters(profile.ticky, false, most_page_rows, run.selection().filter)));
    return lead;
}

/// Writes the parts that show what changed, and returns a sentence on that.
std::string write_changes(CompactJson& json, const Analysis& run, const ShownBaseline& before) {
    const Document diff = describe_diff(before.diff);
    Section changes = diff.sections.back();
    changes.facts = diff.sections.front().facts;
    write_section(json.key("changes"), changes);

    const auto spans_time = [](const Analysis& side) {
        return side.live_heap() != nullptr && side.live_heap()->censuses.size() > 1;
    };
    if (const auto& old = before.baseline.analysis; old && spans_time(*old) && spans_time(run))
        write_heap_pair(json.key("pair"), *old, run, before.diff.alignment);
    return diff.tone == Tone::Neutral ? "" : " " + diff.verdict;
}

/// The gate's verdict, in the words of the command that fits: `check` where there are limits, and else `leaks`.
/// A profile that was not taken to look for leaks leads with what it does show.
Document verdict_of(const Analysis& run, const Comparison& comparison, const Document& lead) {
    if (comparison.has_limits) return describe_check(run, comparison);
    const bool says_little =
        !run.profile().heap && comparison.verdict == Verdict::Inconclusive && comparison.leaks.doubt.empty();
    if (says_little && !lead.verdict.empty()) return lead;
    const bool agrees = comparison.verdict == comparison.leaks.verdict;
    return agrees ? describe_leaks(run, comparison, 0) : describe_check(run, comparison);
}

void write_report(CompactJson& json, const Analysis& run, const std::shared_future<Comparison>& judged,
                  const std::optional<ShownBaseline>& before) {
    json.object([&] {
        const Run& about = run.profile().run;
        json.key("title").text(about.program.empty() ? "Profile" : about.program.substr(0, 200));
        json.key("about").texts(std::array{about.command.substr(0, 1000), about.date.substr(0, 100),
                                           about.ghc_version.empty() ? "" : "GHC " + about.ghc_version.substr(0, 100)});
        const Document lead = write_run(json, run);
        const Comparison& comparison = judged.get();
        Document verdict = verdict_of(run, comparison, lead);
        if (before) verdict.verdict += write_changes(json, run, *before);
        write_verdict(json.key("verdict"), comparison.verdict, verdict);
        json.key("complete").flag(comparison.diagnostics.complete());
        json.key("warnings").texts(comparison.diagnostics.warnings);
    });
}

void send_page(CompactJson& json, const Sink& sink) {
    // With no `<` in it, the data cannot end its script element or start a comment.
    const std::string data = json.take();
    std::string page(page_before_data);
    for (std::string_view rest = data; !rest.empty();)
        page.append(take_until(rest, '<')).append(rest.empty() ? "" : "\\u003c");
    sink(page.append(page_after_data));
}

}  // namespace

void write_page(const Analysis& run, const std::shared_future<Comparison>& judged,
                const std::optional<ShownBaseline>& before, const Sink& sink) {
    CompactJson json;
    write_report(json, run, judged, before);
    send_page(json, sink);
}

void write_page(const JudgedSuite& suite, const Sink& sink) {
    CompactJson json;
    const auto write_scenario = [&](const JudgedScenario& scenario) {
        const Analysis& run = scenario.runs.front();
        std::optional<ShownBaseline> before;
        if (const auto& baseline = scenario.baseline)
            before = {*baseline, diff_runs(*baseline, Baseline::of(run), most_page_rows)};
        write_report(json, run, std::async(std::launch::deferred, [&] { return scenario.comparison; }), before);
    };
    if (suite.scenarios.front().name.empty()) {
        write_scenario(suite.scenarios.front());
    } else {
        json.object([&] {
            const Document check = describe_check(suite);
            write_verdict(json.key("verdict"), suite.verdict(), check);
            write_section(json.key("figures"),
                          {.remarks = check.sections.back().remarks, .tables = {figure_table(suite)}});
            json.key("names").array(suite.scenarios, [&](const JudgedScenario& scenario) { json.text(scenario.name); });
            json.key("reports").array(suite.scenarios, write_scenario);
        });
    }
    send_page(json, sink);
}

}  // namespace heapscope
