#include "render/page/page.h"

#include <array>

#include "analysis/compare/align.h"
#include "analysis/compare/gate.h"
#include "analysis/heap/summary.h"
#include "parsers/strings.h"
#include "render/describe/check.h"
#include "render/describe/costs.h"
#include "render/describe/diff.h"
#include "render/describe/events.h"
#include "render/describe/heap.h"
#include "render/describe/hotspots.h"
#include "render/describe/leaks.h"
#include "render/describe/retention.h"
#include "render/describe/runtime.h"
#include "render/page/bundle.h"
#include "render/page/parts.h"

namespace heapscope {
namespace {

constexpr std::size_t most_rows = 1000;

void write_verdict(CompactJson& json, const Document& document) {
    constexpr std::array tones{"neutral", "good", "doubtful", "bad"};
    json.object([&] {
        json.key("tone").text(tones.at(static_cast<std::size_t>(document.tone)));
        write_rich_text(json.key("text"), document.verdict);
        json.key("findings").array([&] {
            for (const Section& section : document.sections) {
                if (section.tables.empty()) continue;
                for (const Finding& finding : first_of(section.tables.front().findings, 10)) {
                    json.array([&] {
                        write_rich_text(json, finding.headline);
                        for (const std::string& detail : finding.details) write_rich_text(json, detail);
                    });
                }
            }
        });
    });
}

/// Writes the parts that show one run, and returns what it has to say when there is nothing to compare it with.
Document write_run(CompactJson& json, Profile& profile) {
    const Heap* const heap = profile.heap && !profile.heap->censuses.empty() ? &*profile.heap : nullptr;
    Document verdict;
    if (profile.tree) {
        CallTree& tree = *profile.tree;
        const Cost stated = tree.total;
        const std::vector<Overhead> overheads = set_aside_overheads(tree);
        Section section = describe_totals(tree, stated, overheads);
        const TreeSummary summary = summarise_tree(tree, {});
        add_caveats(section, tree, summary);
        if (heap != nullptr) add_retention(section, retention_by_centre(*heap, tree), most_rows);
        write_section(json.key("time"), section);
        write_cost_centres(json.key("costCentres"), tree);
        verdict.verdict = hotspot_verdict(tree, summary);
    }
    write_flames(json.key("flames"), profile.tree ? &*profile.tree : nullptr, heap);
    if (heap != nullptr) {
        write_section(json.key("heapFacts"), {.facts = heap_facts(heap_overview(*heap))});
        write_heap(json.key("heap"), *heap);
    }
    write_markers(json.key("markers"), profile.markers);
    if (profile.runtime) {
        const Section section = describe_runtime(measure(*profile.runtime, heap != nullptr), heap != nullptr);
        write_section(json.key("runtime"), section);
        write_readings(json.key("readings"), *profile.runtime);
        if (verdict.verdict.empty() && !section.remarks.empty())
            verdict = {.verdict = section.remarks.front(), .tone = Tone::Doubtful};
    }
    if (!profile.ticky.empty())
        write_section(json.key("ticky"), describe_ticky(rank_counters(profile.ticky, false, most_rows, {})));

    const std::optional<Heap> live = profile.heap ? std::nullopt : live_bytes_of(profile);
    const std::optional<Heap>& series = profile.heap ? profile.heap : live;
    const LeakReport leaks = series ? find_leaks(*series) : LeakReport{};
    // Clean live bytes say less than a hotspot or a concern does.
    const bool leaks_lead = profile.heap || !leaks.leaks.empty() || verdict.verdict.empty();
    return leaks_lead ? describe_leaks(profile, series, leaks, 0) : verdict;
}

Document write_comparison(CompactJson& json, ComparedRun before, ComparedRun now, Diagnostics& diagnostics) {
    diagnostics.append(before.diagnostics);
    diagnostics.append({.warnings = align_runs(now, {&before, 1})});
    const Document diff = describe_diff(before.digest, now.digest, diff_runs(before.digest, now.digest), most_rows);
    Section changes = diff.sections.back();
    changes.facts = diff.sections.front().facts;
    write_section(json.key("changes"), changes);

    // The gate also knows a new leak that is too small to move the totals.
    const GateResult result = check_run(now, {{.digest = before.digest, .diagnostics = before.diagnostics}}, {});
    Document verdict = describe_check(now, result);
    if (result.verdict == Verdict::Pass)
        verdict = {.verdict = diff.verdict, .tone = diff.tone == Tone::Bad ? Tone::Doubtful : Tone::Good};
    if (result.verdict == Verdict::Fail)
        verdict.verdict =
            "Worse than the baseline. " +
            (diff.tone == Tone::Bad ? diff.verdict : verdict.sections.front().tables.front().findings.front().headline);

    const auto has_course = [](const ComparedRun& run) { return run.heap && run.heap->censuses.size() > 1; };
    if (has_course(before) && has_course(now)) write_heap_pair(json.key("pair"), std::move(before), std::move(now));
    return verdict;
}

}  // namespace

void write_page(Profile profile, std::optional<Profile> baseline, const Sink& sink) {
    CompactJson json;
    json.object([&] {
        const Run& run = profile.run;
        json.key("title").text(run.program.empty() ? "Profile" : run.program.substr(0, 200));
        json.key("about").texts(std::array{run.command.substr(0, 1000), run.date.substr(0, 100),
                                           run.ghc_version.empty() ? "" : "GHC " + run.ghc_version.substr(0, 100)});
        Diagnostics diagnostics = profile.diagnostics;
        Document verdict = write_run(json, profile);
        if (baseline)
            verdict =
                write_comparison(json, prepare_run(std::move(*baseline)), prepare_run(std::move(profile)), diagnostics);
        write_verdict(json.key("verdict"), verdict);
        json.key("complete").flag(diagnostics.complete());
        json.key("warnings").texts(diagnostics.warnings);
    });

    // With no `<` in it, the data cannot end its script element or start a comment.
    const std::string data = json.take();
    std::string page(page_before_data);
    for (std::string_view rest = data; !rest.empty();)
        page.append(take_until(rest, '<')).append(rest.empty() ? "" : "\\u003c");
    sink(page.append(page_after_data));
}

}  // namespace heapscope
