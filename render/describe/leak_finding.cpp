#include "render/describe/leak_finding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <ranges>

#include "analysis/stable_key.h"
#include "render/describe/band_notes.h"
#include "render/describe/holders.h"
#include "render/describe/resources.h"
#include "render/document/rich_text.h"
#include "render/text/excerpt.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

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

void add_holder(std::vector<std::string>& details, const Holder& holder, const SourceLookup& sources) {
    const Finding kept = describe_holder(holder);
    details.push_back((holder.growth ? "Between two snapshots, " : "") + kept.headline);
    details.insert(details.end(), kept.details.begin(), kept.details.end());
    const Step* const step = last_step_with_line(holder.path);
    if (const std::string code = step != nullptr ? code_at(step->source, step->name, sources) : ""; !code.empty())
        details.push_back(fmt::format("The last source line on that path is {}: {}",
                                      quote_name(Name::of_location(step->source.file_and_line())), quote_code(code)));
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

Finding describe_leak(const Leak& leak, const Analysis& run, const SourceLookup& sources,
                      std::optional<std::size_t> holder_told_in) {
    const Heap& heap = *run.live_heap();
    const Band& band = heap.bands[leak.suspects.front().band];
    Finding finding{.headline = leak_headline(leak, heap), .band = band.name};
    if (band.source.known()) {
        const std::string code = code_at(band.source, binding_of(band.name), sources);
        finding.details.push_back(fmt::format("Made at {}{}", quote_name(Name::of_location(band.source)),
                                              code.empty() ? "." : ": " + quote_code(code)));
    }
    const std::vector<const Holder*> holders = run.holders_of_leak(leak);
    if (holder_told_in) {
        finding.details.push_back(fmt::format("It has the same holder as finding {}.", *holder_told_in));
    } else if (!holders.empty()) {
        add_holder(finding.details, *holders.front(), sources);
    }
    for (const Holder* const other : holders | std::views::drop(1))
        finding.details.push_back("Also, " + describe_holder(*other).headline);
    if (leak.suspects.size() > 1) add_bands(finding.details, leak, heap);
    if (leak.doubt != Doubt::None) {
        finding.details.emplace_back(doubt_words(leak.doubt));
    } else if (holders.empty()) {
        add_advice(finding.details, leak, run);
    } else if (!holder_told_in) {
        add_advice(finding.details, *holders.front());
    }
    return finding;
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

Finding describe_finding(const RuleResult& result, const Analysis& run, const SourceLookup& sources,
                         std::optional<std::size_t> holder_told_in) {
    if (!result.leak) return describe_resource_leak(*result.resource, run);
    Finding finding = describe_leak(*result.leak, run, sources, holder_told_in);
    if (result.resource) {
        const Finding threads = describe_resource_leak(*result.resource, run);
        finding.details.insert(
            finding.details.begin(),
            threads.headline + (result.resource->threads.states.empty() ? "" : " " + threads.details.front()));
    }
    return finding;
}

}  // namespace heapscope
