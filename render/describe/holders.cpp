#include "render/describe/holders.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "analysis/ranking.h"
#include "analysis/retainers/causes.h"
#include "analysis/retainers/censuses.h"
#include "render/describe/run.h"
#include "render/document/rich_text.h"
#include "render/text/quantities.h"
#include "render/text/steps.h"

namespace heapscope {
namespace {

struct CauseWords {
    std::string_view key;
    std::string_view advice;
};

constexpr std::array<CauseWords, 14> cause_words{{
    {"data", "Let go of these where the path holds them, or keep only the part of them that is needed."},
    {"collection",
     "Entries are added to this collection and not removed. Delete each when it is done with, or bound its size."},
    {"global-variable",
     "This is a global variable, so what is put into it stays until it is taken out. Remove old entries, or bound its "
     "size."},
    {"constant",
     "A top-level value keeps all of itself that has been evaluated, for as long as any code that names it can still "
     "run. Make it the result of a function that takes an argument, and if GHC lifted it out by itself, compile that "
     "module with -fno-full-laziness."},
    {"channel",
     "This channel is written faster than it is read, or has a reader that has stopped. Use a bounded queue such as "
     "TBQueue; for broadcasts, keep only the write end, as newBroadcastTChan does."},
    {"thunk-chain",
     "These are computations that nothing has forced, and each keeps what it needs. Force the value as it is stored, "
     "with a strict field, a bang pattern, foldl', modifyIORef' or the Strict module of the container."},
    {"closures",
     "Each of these functions keeps all the variables that it captured. Unregister them when they are done with, or "
     "compute the little that each needs before making it."},
    {"slices",
     "A slice of a ByteString or a Text keeps the whole array that it was cut from. Copy the slice when you store it, "
     "with copy or toShort."},
    {"pinned-blocks",
     "Small ByteStrings cannot be moved, so each one that lives keeps its whole block of 4 KiB. Store them as "
     "ShortByteString or Text, which the collector can pack together."},
    {"blocked-threads",
     "These threads wait for something that does not come, and each keeps its stack. End each with the work that "
     "started it, as withAsync does, or give the wait a time limit."},
    {"finished-threads",
     "A ThreadId or an Async keeps its thread, stack and all, even after it has finished. Remove it when the thread "
     "ends, or keep it through mkWeakThreadId."},
    {"deep-stack",
     "This thread recurses ever deeper: in a loop that is not a tail call, in mapM over a long list, or to force a "
     "chain of thunks. Make the recursive call the last action, or use mapM_ or a strict fold."},
    {"weak-pointers",
     "A weak pointer keeps its value and its finaliser for as long as its key lives. Let go of the key, call finalize, "
     "or make the finaliser capture less."},
    {"stable-pointers",
     "A stable pointer keeps its object until it is freed. Call freeStablePtr for each newStablePtr, and "
     "freeHaskellFunPtr for each wrapped function."},
}};

const CauseWords& words_for(Cause cause) { return cause_words.at(static_cast<std::size_t>(cause)); }

Nested path_table(const Path& path) {
    constexpr std::array roles{"constructor",     "thunk",     "function", "cell",  "array",
                               "byte-array",      "thread",    "stack",    "frame", "runtime",
                               "stable-pointers", "top-level", "static"};
    Table table{.columns = {{"name"}, {"source"}, {"kind"}, {"count", "", Unit::Count}}};
    for (const Step& step : path)
        table.rows.push_back({plain_text(step_words(step)), step.source,
                              step.omitted > 0 ? "omitted" : roles.at(static_cast<std::size_t>(step.role)),
                              step.count});
    return {std::make_shared<const Table>(std::move(table))};
}

Nested contents_table(const Holder& holder) {
    Table table{.columns = {{"name"},
                            {"source"},
                            {"bytes", "", Unit::Size},
                            {"count", "", Unit::Count},
                            {"growth_bytes", "", Unit::Size},
                            {"count_growth", "", Unit::Count}}};
    for (const Content& content : first_of(holder.contents, 20))
        table.rows.push_back({content.name.text(), content.source, content.bytes, content.count,
                              holder.growth ? Value(content.growth) : Value(),
                              holder.growth ? Value(content.count_growth) : Value()});
    return {std::make_shared<const Table>(std::move(table))};
}

Table holder_table() {
    return {.columns = {{"summary"},
                        {"retained_bytes", "", Unit::Size},
                        {"growth_bytes", "", Unit::Size},
                        {"shared_bytes", "", Unit::Size},
                        {"matches", "", Unit::Count},
                        {"cause"},
                        {"path"},
                        {"contents"},
                        {"shared_with"}}};
}

Row holder_row(const Holder& holder) {
    return {plain_text(path_words(holder.path)),
            holder.retained,
            holder.growth,
            holder.shared,
            holder.matches > 0 ? Value(holder.matches) : Value(),
            words_for(holder.cause).key,
            path_table(holder.path),
            contents_table(holder),
            path_table(holder.sharer)};
}

std::string content_words(const Content& content, bool of_growth) {
    const std::string size = format_bytes(of_growth ? content.growth : content.bytes);
    const std::int64_t count = of_growth ? content.count_growth : content.count;
    const std::string number =
        count > 0 ? fmt::format("{}{} ", format_count(static_cast<double>(count)), of_growth ? " more" : "") : "";
    if (content.band == pinned_waste_band) return fmt::format("unused space in {}pinned blocks ({})", number, size);
    std::string origin;
    if (content.source.known()) {
        origin = ", made at " + quote_name(Name::of_location(content.source.file_and_line()));
    } else if (const auto* const info = content.name.as<Name::Info>()) {
        origin = ", made in " + quote_name(info->table->module);
    }
    return fmt::format("{}{} ({}{})", number, object_words(content), size, origin);
}

std::string contents_words(const Holder& holder) {
    const auto weight = [&](const Content& content) { return holder.weight_of(content); };
    std::vector<Content> contents = holder.contents;
    std::ranges::stable_sort(contents, std::greater{}, weight);
    std::vector<std::string> parts;
    for (const Content& content : first_of(contents, 4)) {
        if (50 * weight(content) > weight(contents.front()))
            parts.push_back(content_words(content, holder.growth.has_value()));
    }
    if (parts.empty()) return "";
    if (!holder.growth) return fmt::format("It is mostly {}.", fmt::join(parts, ", "));
    return fmt::format("That is mostly {}. It now keeps {} in all.", fmt::join(parts, ", "),
                       format_bytes(holder.retained));
}

std::string amount_words(const Holder& holder) {
    if (holder.matches > 0)
        return fmt::format("{} of them, with {} in all, {}", format_count(static_cast<double>(holder.matches)),
                           format_bytes(holder.retained), holder.matches == 1 ? "is" : "are");
    return holder.growth ? format_bytes(*holder.growth) + " more is" : format_bytes(holder.retained) + " is";
}

}  // namespace

std::string object_words(const Content& content) {
    if (content.band == pinned_waste_band) return "unused space in pinned blocks";
    if (content.band == "STACK") return content.count > 0 ? "stack chunks" : "stack frames";
    if (contains(content.band, "MUT_ARR_PTRS")) return "arrays";
    if (content.band == "ARR_WORDS") return "byte arrays";
    if (content.band.starts_with("FUN")) return "closures";
    if (content.band.starts_with("THUNK")) return "thunks";
    const auto* const closure = content.name.as<Name::Closure>();
    if (closure == nullptr) return quote_name(content.name);
    return closure->object.name == ":" ? "list cells" : quote_name(std::string(closure->object.name));
}

std::string holders_verdict(const Holders& found, const std::vector<std::string>& of) {
    const std::string objects = count_of(static_cast<std::size_t>(found.objects), "object");
    if (!of.empty()) {
        const std::string patterns = quote_name(fmt::format("{}", fmt::join(of, ", ")));
        if (found.objects == 0)
            return fmt::format("No object matches {}. Capitals matter, and heapscope summary lists the names.",
                               patterns);
        return fmt::format("{} {} {}, with {} of their own.", objects, found.objects == 1 ? "matches" : "match",
                           patterns, format_bytes(found.total));
    }
    if (!found.growth)
        return fmt::format("The heap has {} in {}, {} after the program started.", format_bytes(found.total), objects,
                           format_seconds(found.time));
    Bytes gained = 0;
    for (const Holder& holder : found.holders) gained += holder.growth.value_or(0);
    std::string rest;
    if (found.holders.empty()) {
        rest = ", and no holder keeps more than before";
    } else if (4 * (gained - *found.growth) > gained) {
        rest = fmt::format("; holders that are not listed keep {} less", format_bytes(gained - *found.growth));
    }
    return fmt::format("The heap {} by {}, to {}, between the snapshots at {} and {}{}.",
                       *found.growth < 0 ? "shrank" : "grew", format_bytes(std::abs(*found.growth)),
                       format_bytes(found.total), format_seconds(*found.earlier_time), format_seconds(found.time),
                       rest);
}

std::string_view advice_for(Cause cause) { return words_for(cause).advice; }

Value holders_value(std::span<const Holder* const> holders, bool is_one) {
    Table table = holder_table();
    for (const Holder* const holder : holders) table.rows.push_back(holder_row(*holder));
    return Nested{std::make_shared<const Table>(std::move(table)), is_one};
}

Finding describe_holder(const Holder& holder) {
    Finding finding{fmt::format("{} kept by {}.", amount_words(holder), path_words(holder.path))};
    if (std::string contents = contents_words(holder); !contents.empty())
        finding.details.push_back(std::move(contents));
    if (holder.cause == Cause::Slices)
        finding.details.push_back(fmt::format("The slices use only {} of those arrays.", format_bytes(holder.sliced)));
    if (10 * holder.shared > holder.retained)
        finding.details.push_back(fmt::format("{} of it would stay even so, since it is also reached from {}.",
                                              format_bytes(holder.shared), path_words(holder.sharer)));
    return finding;
}

Document describe_holders(const Analysis& run, const Holders& found, const std::vector<std::string>& of) {
    Table table = holder_table();
    table.key = "holders";
    table.label = found.growth ? "Holders, by growth" : "Holders, by size";
    for (const Holder& holder : found.holders) {
        table.rows.push_back(holder_row(holder));
        Finding& finding = table.findings.emplace_back(describe_holder(holder));
        if (found.is_minor(holder)) finding.details.clear();
        if (deserves_advice(holder, found)) finding.details.emplace_back(advice_for(holder.cause));
    }
    Document document = start_document(run.profile(), "retainers");
    document.verdict = holders_verdict(found, of);
    document.sections.push_back({.facts = {{{"total_bytes", "", Unit::Size}, found.total},
                                           {{"objects", "", Unit::Count}, found.objects},
                                           {{"growth_bytes", "", Unit::Size}, found.growth},
                                           {{"seconds", "", Unit::Time}, found.time},
                                           {{"earlier_seconds", "", Unit::Time}, found.earlier_time},
                                           {{"unlisted_holders", "", Unit::Count}, found.others}},
                                 .tables = {std::move(table)}});
    if (found.others > 0)
        document.sections.push_back(
            {.remarks = {fmt::format("{} not listed; --top lists more.", count_of(found.others, "smaller holder") +
                                                                             (found.others == 1 ? " is" : " are"))}});
    return document;
}

Table describe_rising_counts(const Profile& profile) {
    if (profile.format != FileKind::Snapshot) return {};
    Table table{.key = "rising_counts",
                .label = "Objects that every snapshot has more of",
                .columns = {{"name", "Kind", Unit::Name},
                            {"first", "At first", Unit::Count},
                            {"last", "At last", Unit::Count},
                            {"counts", "Over time", Unit::Sparkline, 1}}};
    for (const RisingCount& kind : first_of(rising_counts(profile.snapshots), 20))
        table.rows.push_back({kind.name, kind.counts.front(), kind.counts.back(), kind.counts});
    return table;
}

}  // namespace heapscope
