#include "render/page/page.h"

#include <array>
#include <ranges>

#include "analysis/heap/summary.h"
#include "analysis/stable_key.h"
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
#include "render/text/cost_words.h"

namespace heapscope {
namespace {

constexpr std::size_t most_page_bytes = 5'000'000;

/// Everything that one report is made from.
struct Report {
    const Analysis& run;
    const std::shared_future<Comparison>& judged;
    const std::optional<ShownBaseline>& before;
    const SourceLookup& sources;
};

/// The label of the band that a finding is about. Of several with one stable key, it is the largest.
std::string band_of(const Finding& finding, const Analysis* run) {
    if (!finding.band || run == nullptr || !run->profile().has_censuses()) return "";
    const Heap& heap = run->drawn_heap();
    if (std::ranges::count(heap.bands, *finding.band, &Band::name) > 0) return finding.band->label();
    for (const BandId id : rank_by_importance(heap, run->drawn_figures(), most_page_rows)) {
        if (stable_key(heap.bands[id].name).text() == finding.band->text()) return heap.bands[id].name.label();
    }
    return "";
}

void write_verdict(CompactJson& json, Verdict verdict, const Document& document, const Analysis* run) {
    constexpr std::array tones{"neutral", "good", "doubtful", "bad"};
    const auto write_finding = [&](const Finding& finding) {
        json.object([&] {
            write_rich_text(json.key("headline"), finding.headline);
            json.key("details").array(finding.details,
                                      [&](const std::string& detail) { write_rich_text(json, detail); });
            json.key("band").text(band_of(finding, run));
        });
    };
    json.object([&] {
        json.key("key").text(verdict_word(verdict));
        json.key("tone").text(tones.at(static_cast<std::size_t>(document.tone)));
        write_rich_text(json.key("text"), document.verdict);
        json.key("findings").array([&] {
            for (const Section& section : document.sections) {
                for (const Table& table : section.tables) {
                    if (table.explains_verdict) std::ranges::for_each(first_of(table.findings, 10), write_finding);
                }
            }
        });
    });
}

/// Writes the totals of time and allocation, and returns a sentence on the hotspots.
std::string write_costs(CompactJson& json, const Analysis& run) {
    const CallTree& tree = *run.profile().tree;
    const TreeSummary summary = summarise_tree(tree, {}, run.selection().filter);
    Section section = describe_totals(run);
    add_caveats(section, tree, summary);
    if (run.profile().has_censuses())
        add_retention(section, retention_by_centre(*run.profile().heap, tree, most_page_rows));
    write_section(json.key("time"), section);
    return hotspot_verdict(tree, summary, centre_noun(run.selection().by));
}

/// Writes the sections that are tables, and returns what stands out in them: a hotspot, a concern or the main figures.
Document write_sections(CompactJson& json, const Analysis& run) {
    const Profile& profile = run.profile();
    Document lead{.verdict = profile.tree ? write_costs(json, run) : ""};
    if (profile.has_censuses())
        write_section(json.key("heapFacts"),
                      {.facts = heap_facts(run, heap_overview(*profile.heap, run.heap_figures()))});
    if (!profile.ticky.empty()) {
        const TickyRanking ranking = rank_counters(profile.ticky, false, most_page_rows, run.selection().filter);
        write_section(json.key("ticky"), describe_ticky(ranking));
        if (lead.verdict.empty()) lead.verdict = ticky_verdict(ranking);
    }
    if (profile.knows_memory_use()) {
        const Section section = describe_runtime(run);
        write_section(json.key("runtime"), section);
        write_readings(json.key("readings"), run);
        if (lead.verdict.empty() && !section.remarks.empty())
            lead = {.verdict = section.remarks.front(), .tone = Tone::Doubtful};
        if (lead.verdict.empty()) lead.verdict = runtime_verdict(run);
    }
    return lead;
}

/// Writes what changed, and returns a sentence on that.
std::string write_changes(CompactJson& json, const Diff& changed) {
    const Document diff = diff_verdict(changed);
    Section changes = describe_changes(changed);
    changes.facts = compared_files(changed);
    write_section(json.key("changes"), changes);
    return diff.tone == Tone::Neutral ? "" : " " + diff.verdict;
}

std::optional<HeapPair> heap_pair_of(const Report& report) {
    const auto spans_time = [](const Analysis& side) {
        return side.live_heap() != nullptr && side.live_heap()->censuses.size() > 1;
    };
    if (!report.before) return std::nullopt;
    const std::optional<Analysis>& old = report.before->baseline.analysis;
    if (!old || !spans_time(*old) || !spans_time(report.run)) return std::nullopt;
    return heap_pair_of(*old, report.run, report.before->diff.alignment, 12, Palette::Colour);
}

/// The gate's verdict, in the words of the command that fits: `check` where there are limits, and else `leaks`.
/// A profile that was not taken to look for leaks leads with what it does show.
Document verdict_of(const Report& report, const Document& lead) {
    const Analysis& run = report.run;
    const Comparison& comparison = report.judged.get();
    if (comparison.has_limits) return describe_check(run, comparison);
    const bool says_little =
        !run.profile().heap && comparison.verdict == Verdict::Inconclusive && comparison.leaks.doubt.empty();
    if (says_little && !lead.verdict.empty()) return lead;
    const bool agrees = comparison.verdict == comparison.leaks.verdict;
    return agrees ? describe_leaks(run, comparison, 0, report.sources) : describe_check(run, comparison);
}

void write_report(CompactJson& json, const Report& report, Allowance allowance) {
    const Analysis& run = report.run;
    const Profile& profile = run.profile();
    const std::optional<HeapPair> pair = heap_pair_of(report);
    auto heap = std::async(std::launch::async, [&] {
        CompactJson part;
        if (profile.has_censuses())
            write_heap(part, run, pair ? &*pair : nullptr, pair ? &report.before->diff.alignment : nullptr, allowance);
        return part.take();
    });
    json.object([&] {
        const Run& about = profile.run;
        json.key("title").text(about.program.empty() ? "Profile" : about.program.substr(0, 200));
        json.key("about").texts(std::array{about.command.substr(0, 1000), about.date.substr(0, 100),
                                           about.ghc_version.empty() ? "" : "GHC " + about.ghc_version.substr(0, 100)});
        write_markers(json.key("markers"), profile.markers);
        write_trees(json.key("trees"), run, allowance);
        if (!profile.snapshots.empty()) write_holders(json.key("holders"), run);
        if (report.sources) write_sources(json.key("sources"), run, report.sources);
        if (pair)
            json.key("pair").array(std::views::iota(0U, 2U), [&](unsigned side) {
                write_chart(json, pair->sides.at(side), pair->captions.at(side));
            });

        Document verdict = verdict_of(report, write_sections(json, run));
        if (report.before) verdict.verdict += write_changes(json, report.before->diff);
        const Comparison& comparison = report.judged.get();
        write_verdict(json.key("verdict"), comparison.verdict, verdict, &run);
        json.key("complete").flag(comparison.diagnostics.complete());
        json.key("warnings").texts(comparison.diagnostics.warnings);
        if (profile.has_censuses()) json.key("heap").raw(heap.get());
    });
}

void write_suite(CompactJson& json, const JudgedSuite& suite, Allowance allowance) {
    const auto write_scenario = [&](const JudgedScenario& scenario) {
        const Analysis& run = scenario.runs.front();
        std::optional<ShownBaseline> before;
        if (const auto& baseline = scenario.baseline)
            before = {*baseline, diff_runs(*baseline, Baseline::of(run), most_page_rows)};
        write_report(json, {run, std::async(std::launch::deferred, [&] { return scenario.comparison; }), before, {}},
                     allowance);
    };
    if (suite.scenarios.front().name.empty()) {
        write_scenario(suite.scenarios.front());
        return;
    }
    json.object([&] {
        write_verdict(json.key("verdict"), suite.verdict(), describe_check(suite), nullptr);
        write_section(json.key("figures"), {.remarks = check_remarks(suite), .tables = {figure_table(suite)}});
        json.key("names").array(suite.scenarios, [&](const JudgedScenario& scenario) { json.text(scenario.name); });
        json.key("reports").array(suite.scenarios, write_scenario);
    });
}

/// With less and less detail, until the page is small enough or only its tables are left.
template <class Write>
void send_page(const Sink& sink, Write write) {
    constexpr double least_share = 0.01;
    for (Allowance allowance;;) {
        CompactJson json;
        write(json, allowance);
        const std::string page = page_with(json.take());
        if (page.size() <= most_page_bytes || allowance.share < least_share) {
            sink(page);
            return;
        }
        allowance.share *= 0.7 * most_page_bytes / static_cast<double>(page.size());
    }
}

}  // namespace

void write_page(const Analysis& run, const std::shared_future<Comparison>& judged,
                const std::optional<ShownBaseline>& before, const SourceLookup& sources, const Sink& sink) {
    send_page(sink, [&](CompactJson& json, Allowance allowance) {
        write_report(json, {run, judged, before, sources}, allowance);
    });
}

void write_page(const JudgedSuite& suite, const Sink& sink) {
    send_page(sink, [&](CompactJson& json, Allowance allowance) { write_suite(json, suite, allowance); });
}

}  // namespace heapscope
