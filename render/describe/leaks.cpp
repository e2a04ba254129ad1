#include "render/describe/leaks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <map>

#include "analysis/leaks/thresholds.h"
#include "analysis/ranking.h"
#include "analysis/shortage.h"
#include "analysis/stable_key.h"
#include "parsers/unicode.h"
#include "render/describe/advice.h"
#include "render/describe/band_notes.h"
#include "render/describe/holders.h"
#include "render/describe/resources.h"
#include "render/describe/run.h"
#include "render/document/rich_text.h"
#include "render/text/excerpt.h"
#include "render/text/quantities.h"
#include "render/text/steps.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

constexpr std::array confidence_words{"low", "medium", "high"};
constexpr std::array doubt_keys{"", "levels-off", "phases", "changes-form", "other-work", "trifle", "chance"};
constexpr std::array kind_words{"growth", "spread", "build-up"};

std::string moment(Seconds time, Clock clock) {
    return clock == Clock::Sequence ? fmt::format("census {}", time) : format_seconds(time);
}

/// Why it is no leak, and the one run that would settle it.
std::string_view doubt_words(Doubt doubt) {
    constexpr std::array words{
        "",
        "It seems to level off, as a cache does when it is full. To be sure, run the program for twice as long: a "
        "cache ends no larger, and a leak does.",
        "The rest of the heap changes too, as it does in a program that builds its result. If this program serves "
        "requests, send it the same ones for twice as long: only a leak ends twice as large.",
        "Other bands shrink by as much, so this is probably the same data in another form, as when thunks are forced. "
        "If so, it ends no larger in a run that is twice as long.",
        "The program does other work too, so it may simply be building its result. If it should run in constant "
        "space, give it twice the input and see whether this doubles.",
        "That is too small a part of this heap to be called a leak. If it is one, it doubles in a run that is twice "
        "as long.",
        "It rises so unevenly that this may be chance. A run that is twice as long would tell."};
    return words.at(static_cast<std::size_t>(doubt));
}

std::string list_of(std::span<const Suspect> suspects, const Heap& heap) {
    std::vector<std::string> parts;
    for (const Suspect& suspect : suspects.first(std::min<std::size_t>(suspects.size(), 4)))
        parts.push_back(fmt::format("{} +{}", quote_name(heap.bands[suspect.band].name), format_bytes(suspect.growth)));
    if (suspects.size() > parts.size()) parts.push_back(fmt::format("and {} more", suspects.size() - parts.size()));
    return fmt::format("{}", fmt::join(parts, ", "));
}

/// Stacks that grow in step with TSOs are those of ever more threads.
BandNote note_for(const Leak& leak, const Heap& heap) {
    const auto is = [&](const Suspect& suspect, std::string_view text) {
        return heap.bands[suspect.band].name.text() == text;
    };
    const bool of_threads =
        is(leak.suspects.front(), "STACK") &&
        std::ranges::any_of(leak.suspects, [&](const Suspect& suspect) { return is(suspect, "TSO"); });
    return note_on(of_threads ? "TSO" : heap.bands[leak.suspects.front().band].name, heap.breakdown)
        .value_or(general_note(heap.breakdown));
}

std::string why_it_cannot_tell(const Analysis& run) {
    const Heap* const heap = run.live_heap();
    if (heap == nullptr)
        return "Cannot tell: this holds no sizes over time. +RTS -hT -i0.05 takes a heap profile, in a build with "
               "-rtsopts.";
    if (heap->is_all_filtered_out()) return "Cannot tell: --include and --exclude leave no band.";
    const std::size_t count = heap->censuses.size();
    if (heap->clock == Clock::Sequence)
        return fmt::format(
            "Cannot tell from {}: name at least {}, in the order that they were taken.{}", count_of(count, "census"),
            threshold::censuses_to_clear,
            run.profile().snapshots.size() > 1 ? " heapscope retainers shows what grew between them." : "");
    if (!run.profile().heap)
        return fmt::format(
            "Cannot tell from {}. In a build with -rtsopts, +RTS -hT -i{} measures the heap often, and by band.",
            count_of(count, "major collection"), suggested_interval(*heap));
    if (heap->is_walked)
        return fmt::format("Cannot tell from {}. Give the program more work, since none is taken while it is idle.",
                           count_of(count, "census"));
    return fmt::format(
        "Cannot tell from {}. Give the program more work, since an idle one takes none, or take them more often with "
        "+RTS -i{}.",
        count_of(count, "census"), suggested_interval(*heap));
}

void add_holders(std::vector<std::string>& details, std::span<const Holder* const> holders,
                 const SourceLookup& sources) {
    const Holder& holder = *holders.front();
    const Finding kept = describe_holder(holder);
    details.push_back((holder.growth ? "Between two snapshots, " : "") + kept.headline);
    details.insert(details.end(), kept.details.begin(), kept.details.end());
    const Step* const step = last_step_with_line(holder.path);
    if (const std::string code = step != nullptr ? code_at(step->source, step->name, sources) : ""; !code.empty())
        details.push_back(fmt::format("The last source line on that path is {}: {}",
                                      quote_name(Name::of_location(step->source.file_and_line())), quote_code(code)));
    for (const Holder* const other : holders.subspan(1)) details.push_back("Also, " + describe_holder(*other).headline);
}

void add_bands(std::vector<std::string>& details, const Leak& leak, const Heap& heap) {
    std::vector<Suspect> own;
    std::vector<Suspect> others;
    for (const Suspect& suspect : leak.suspects) (suspect.is_own ? own : others).push_back(suspect);
    if (!own.empty()) details.push_back(fmt::format("From your own code: {}.", list_of(own, heap)));
    const char* const all = leak.kind == LeakKind::BuildUp ? "Bands, each at its own peak" : "Bands";
    if (!others.empty())
        details.push_back(fmt::format("{}: {}.", own.empty() ? all : "Other bands", list_of(others, heap)));
}

void add_advice(std::vector<std::string>& details, const Holder& holder) {
    details.emplace_back(advice_for(holder.cause));
    const auto is_guess = [](const Step& step) { return step.module.ends_with('?') && !step.source.known(); };
    if (std::ranges::any_of(holder.path, is_guess))
        details.emplace_back("Build it with -g, and the path names source lines.");
}

/// For a leak whose holder is not known.
void add_advice(std::vector<std::string>& details, const Leak& leak, const Analysis& run) {
    const Heap& heap = *run.live_heap();
    const Band& band = heap.bands[leak.suspects.front().band];
    if (!band.stack.empty() && is_floated_out(heap.centres[band.stack.front()]))
        details.push_back(fmt::format("{} {}", quote_name(heap.centres[band.stack.front()].label), floated_out_words));
    const BandNote note = note_for(leak, heap);
    details.push_back(fmt::format("{} {}", note.what, note.advice));
    if (leak.kind == LeakKind::BuildUp)
        details.emplace_back(
            "A build-up is data that is all made before any is consumed. One strict pass runs in constant space.");
    if (!run.profile().snapshots.empty()) {
        details.emplace_back(
            "The snapshots do not show what keeps it. heapscope retainers lists what they do show, and a longer run "
            "gives better ones.");
        return;
    }
    const auto* const info = band.name.as<Name::Info>();
    const bool lacks_line = info != nullptr && info->table && !band.source.known() &&
                            !info->table->closure_type.starts_with("CONSTR") && leak.suspects.front().is_own;
    details.push_back(fmt::format("Next: {}", lacks_line ? "build it with -g, and the same profile names the line."
                                                         : next_profile(heap.breakdown)));
}

Finding describe_leak(const Leak& leak, const Analysis& run, const SourceLookup& sources) {
    const Heap& heap = *run.live_heap();
    const Band& band = heap.bands[leak.suspects.front().band];
    Finding finding{.headline = leak_headline(leak, heap), .band = band.name};
    if (band.source.known()) {
        const std::string code = code_at(band.source, binding_of(band.name), sources);
        finding.details.push_back(fmt::format("Made at {}{}", quote_name(Name::of_location(band.source)),
                                              code.empty() ? "." : ": " + quote_code(code)));
    }
    const std::vector<const Holder*> holders = run.holders_of_leak(leak);
    if (!holders.empty()) add_holders(finding.details, holders, sources);
    if (leak.suspects.size() > 1) add_bands(finding.details, leak, heap);
    if (leak.doubt != Doubt::None) {
        finding.details.emplace_back(doubt_words(leak.doubt));
    } else if (!holders.empty()) {
        add_advice(finding.details, *holders.front());
    } else {
        add_advice(finding.details, leak, run);
    }
    return finding;
}

void add_resource_row(Table& table, const RuleResult& result, const Analysis& run) {
    const ResourceLeak& leak = *result.resource;
    Finding& finding = table.findings.emplace_back(describe_finding(result, run));
    if (!result.reason.empty())
        finding.details.insert(finding.details.begin(), capitalised(printable(result.reason)) + ".");
    const bool is_memory = leak.resource == Resource::OutsideMemory;
    table.rows.push_back({leak.name,
                          is_memory ? "outside-heap" : "threads",
                          leak.bytes(),
                          leak.bytes() / (leak.until - leak.since),
                          leak.since,
                          leak.until,
                          "high",
                          {},
                          std::vector{leak.name},
                          std::vector{leak.bytes()},
                          plain_text(fmt::format("{} {}", finding.headline, fmt::join(finding.details, " "))),
                          {},
                          {},
                          {},
                          {}});
}

/// With the leaks of threads and of outside memory that have this verdict. They lead unless the heap's are larger.
std::vector<RuleResult> with_resources(std::vector<RuleResult> results, const LeakVerdict& leaks, Verdict verdict,
                                       const Analysis& run) {
    for (const RuleResult& result : leaks.resources) {
        const bool leads =
            results.empty() ||
            (results.front().leak && (!run.profile().heap || result.resource->bytes() > results.front().leak->growth));
        if (result.verdict == verdict) results.insert(leads ? results.begin() : results.end(), result);
    }
    return results;
}

/// The line that makes a leak's band, or else the last line of its holder's path. Empty if neither is found.
std::string guilty_line(const Band& band, const std::vector<const Holder*>& holders, const SourceLookup& sources) {
    const std::string code = code_at(band.source, binding_of(band.name), sources);
    const Step* const step = holders.empty() ? nullptr : last_step_with_line(holders.front()->path);
    return code.empty() && step != nullptr ? code_at(step->source, step->name, sources) : code;
}

/// Several findings can have one holder, which is then described only in the first of them.
class HoldersTold {
public:
    void shorten(Finding& finding, std::size_t number, std::span<const Holder* const> holders,
                 const SourceLookup& sources) {
        if (holders.empty()) return;
        std::vector<std::string> words{std::string(advice_for(holders.front()->cause))};
        add_holders(words, holders.first(1), sources);
        const auto [first, is_new] = first_told_.try_emplace(words.at(1), number);
        if (is_new) return;
        std::ranges::replace(finding.details, words.at(1),
                             fmt::format("It has the same holder as finding {}.", first->second));
        std::erase_if(finding.details,
                      [&](const std::string& detail) { return std::ranges::count(words, detail) > 0; });
    }

private:
    std::map<std::string, std::size_t> first_told_;
};

Table table_of(std::string key, const std::string& label, const std::vector<RuleResult>& results, const Analysis& run,
               std::size_t top, const SourceLookup& sources) {
    Table table{.key = std::move(key),
                .label = label,
                .columns = {{"band"},
                            {"kind"},
                            {"growth_bytes", "", Unit::Size},
                            {"bytes_per_second", "", Unit::Size},
                            {"since_seconds", "", Unit::Time},
                            {"until_seconds", "", Unit::Time},
                            {"confidence"},
                            {"source"},
                            {"bands"},
                            {"band_growth_bytes", "", Unit::Size},
                            {"explanation"},
                            {"doubt"},
                            {"holder"},
                            {"other_holders"},
                            {"source_text"}}};
    HoldersTold told;
    for (const RuleResult& result : first_of(results, top)) {
        if (!result.leak) {
            add_resource_row(table, result, run);
            continue;
        }
        const Heap& heap = *run.live_heap();
        const Leak& leak = *result.leak;
        const Band& band = heap.bands[leak.suspects.front().band];
        const char* const confidence = confidence_words.at(static_cast<std::size_t>(leak.confidence));
        std::vector<std::string> names;
        std::vector<double> growths;
        for (const Suspect& suspect : leak.suspects) {
            names.push_back(heap.bands[suspect.band].name.label());
            growths.push_back(std::round(suspect.growth));
        }
        const std::vector<const Holder*> holders = run.holders_of_leak(leak);
        Finding finding = describe_finding(result, run, sources);
        if (leak.doubt == Doubt::None)
            finding.details.push_back(fmt::format("Confidence: {}. The growth is {} of the mean heap.", confidence,
                                                  format_percent(100 * leak.growth / run.live_figures().mean)));
        if (!result.reason.empty())
            finding.details.insert(finding.details.begin(), capitalised(printable(result.reason)) + ".");
        table.rows.push_back({band.name, kind_words.at(static_cast<std::size_t>(leak.kind)), leak.growth,
                              heap.clock == Clock::Sequence ? Value() : Value(leak.rate()), leak.since, leak.until,
                              confidence, band.source, names, growths,
                              plain_text(fmt::format("{}", fmt::join(finding.details, " "))),
                              if_given(doubt_keys.at(static_cast<std::size_t>(leak.doubt))),
                              holders.empty() ? Value() : holders_value(std::span(holders).first(1), true),
                              holders_value(std::span(holders).subspan(holders.empty() ? 0 : 1), false),
                              if_given(guilty_line(band, holders, sources))});
        told.shorten(finding, table.rows.size(), holders, sources);
        table.findings.push_back(std::move(finding));
    }
    if (const auto rest = std::span(results).subspan(table.rows.size()); !rest.empty()) {
        table.rest = {count_of(rest.size(), "more finding"), {}, growth_of(rest)};
        table.rest->resize(table.columns.size());
        table.findings.push_back({fmt::format("And {}, with {} in all.", count_of(rest.size(), "more finding"),
                                              format_bytes(growth_of(rest)))});
    }
    return table;
}

std::string verdict_of(const Analysis& run, const LeakVerdict& leaks, const std::vector<RuleResult>& failing) {
    const Heap* const heap = run.live_heap();
    if (!failing.empty() && !failing.front().leak)
        return describe_resource_leak(*failing.front().resource, run).headline;
    if (!failing.empty()) {
        const Leak& worst = *leaks.failing.front().leak;
        const std::string name = quote_name(heap->bands[worst.suspects.front().band].name);
        std::string where = worst.suspects.size() > 1 ? name + " and others" : name;
        if (leaks.failing.size() > 1)
            where = fmt::format("{}; look first at {}", count_of(leaks.failing.size(), "finding"), name);
        const auto& threads = leaks.failing.front().resource;
        const std::vector<const Holder*> holders = run.holders_of_leak(worst);
        const std::string kept =
            holders.empty() ? "" : fmt::format(" It is kept by {}.", step_words(holders.front()->path.back()));
        return fmt::format("{}: {} in {}.{}{}",
                           worst.kind == LeakKind::BuildUp ? "Memory builds up" : "Memory keeps growing",
                           format_bytes(growth_of(leaks.failing)), where, kept,
                           threads ? " " + describe_resource_leak(*threads, run).headline : "");
    }
    if (!run.leaks().can_tell) return why_it_cannot_tell(run);
    if (!leaks.doubt.empty())
        return fmt::format("Cannot tell: no leak shows in what was read, but {}.", printable(leaks.doubt));
    const auto excused = leaks.resources.size() +
                         static_cast<std::size_t>(std::ranges::count(
                             leaks.observed, Doubt::None, [](const RuleResult& result) { return result.leak->doubt; }));
    const std::string censuses = count_of(heap->censuses.size(), !run.profile().heap ? "major collection" : "census");
    std::string found = leaks.observed.empty() ? fmt::format(": in {}, nothing keeps growing by {} or more", censuses,
                                                             format_bytes(run.leaks().least_growth))
                                               : fmt::format(" in {}, but {} to look at", censuses,
                                                             count_of(leaks.observed.size(), "observation"));
    if (excused > 0) found = fmt::format(", apart from {} that the rules let pass", count_of(excused, "finding"));
    return fmt::format("No leak{}. {}", found,
                       run.profile().resident.empty() ? "This covers the Haskell heap only, and not memory from malloc."
                                                      : "This covers memory outside the Haskell heap too.");
}

}  // namespace

std::string leak_headline(const Leak& leak, const Heap& heap) {
    const Suspect& first = leak.suspects.front();
    const std::string name = quote_name(heap.bands[first.band].name);
    const std::string since = moment(leak.since, heap.clock);
    const std::string until = moment(leak.until, heap.clock);
    const std::string growth = format_bytes(leak.growth);
    const std::string rate = format_bytes(leak.rate()) + (heap.clock == Clock::Sequence ? " a census" : "/s") +
                             (heap.clock == Clock::Mutator ? " of mutator time" : "");
    if (leak.kind == LeakKind::BuildUp)
        return fmt::format("The heap builds up by {} from {} to {}, most of all in {}.", growth, since, until, name);
    if (leak.kind == LeakKind::Spread)
        return fmt::format("The heap keeps growing, by {} since {} ({}), in no one band; {} gains most.", growth, since,
                           rate, name);
    const bool is_alone = leak.suspects.size() == 1;
    const std::string subject =
        is_alone ? name : fmt::format("{} and {}", name, count_of(leak.suspects.size() - 1, "other band"));
    if (leak.doubt != Doubt::None) return fmt::format("{} grew by {} from {} to {}.", subject, growth, since, until);
    return fmt::format("{} {}, by {} since {} ({}).", subject, is_alone ? "keeps growing" : "keep growing in step",
                       growth, since, rate);
}

Finding describe_finding(const RuleResult& result, const Analysis& run, const SourceLookup& sources) {
    if (!result.leak) return describe_resource_leak(*result.resource, run);
    Finding finding = describe_leak(*result.leak, run, sources);
    if (result.resource) {
        const Finding threads = describe_resource_leak(*result.resource, run);
        finding.details.insert(
            finding.details.begin(),
            threads.headline + (result.resource->threads.states.empty() ? "" : " " + threads.details.front()));
    }
    return finding;
}

Document describe_leaks(const Analysis& run, const Comparison& comparison, std::size_t top,
                        const SourceLookup& sources) {
    constexpr std::array verdict_words{"clean", "inconclusive", "leak"};
    const LeakVerdict& leaks = comparison.leaks;
    Document document = start_document(run.profile(), "leaks");
    document.diagnostics = comparison.diagnostics;
    document.tone = tone_of(leaks.verdict);
    const std::vector<RuleResult> failing = with_resources(leaks.failing, leaks, Verdict::Fail, run);
    document.verdict = verdict_of(run, leaks, failing) + coverage_of(run);
    if (const std::string warning = memory_warning(run); !warning.empty() && failing.empty()) {
        document.verdict += " But much memory is held needlessly. " + warning;
        document.tone = Tone::Doubtful;
    }
    if (comparison.verdict == Verdict::Fail && leaks.verdict != Verdict::Fail)
        document.verdict += " The run does exceed a budget, which heapscope check shows.";

    const Heap* const heap = run.live_heap();
    document.sections.push_back(
        {.facts = {{{"verdict"}, verdict_words.at(static_cast<std::size_t>(leaks.verdict))},
                   {{"leak_count", "", Unit::Count}, failing.size()},
                   {{"clock"}, heap != nullptr ? Value(clock_words(heap->clock)) : Value()}},
         .tables = {table_of("leaks", "Findings, worst first", failing, run, top, sources),
                    table_of("observations", "Growth that is not called a leak",
                             with_resources(leaks.observed, leaks, Verdict::Pass, run), run, top, sources),
                    describe_rising_counts(run.profile())}});
    return document;
}

}  // namespace heapscope
