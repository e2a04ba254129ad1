#include "render/describe/diff.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "render/describe/figure_words.h"
#include "render/document/rich_text.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

Value relative(double before, double now) { return before > 0 ? Value(100 * (now - before) / before) : Value(); }

Table totals_table(const Measurements& before, const Measurements& now, const Diff& diff) {
    Table table{.key = "totals",
                .label = "Totals",
                .columns = {{"figure"},
                            {"", "Figure"},
                            {"old", "Old", Unit::Size},
                            {"new", "New", Unit::Size},
                            {"change", "Change", Unit::Size},
                            {"change_percent", "By", Unit::PercentChange},
                            {"beyond_noise"}}};
    const auto add = [&](std::string_view key, std::string_view label, Unit unit, std::optional<double> old,
                         std::optional<double> value, Value notable = {}) {
        const Unit change = change_in(unit);
        if (old && value)
            table.rows.push_back({key, capitalised(std::string(label)), Value(*old).in(unit), Value(*value).in(unit),
                                  Value(*value - *old).in(change), relative(*old, *value), std::move(notable)});
    };
    for (const Change& change : diff.totals) {
        add(figure_names.at(static_cast<std::size_t>(change.figure)), figure_words(change.figure),
            unit_of(change.figure), change.before, change.now,
            usual_tolerance(change.figure) ? Value(std::ranges::count(diff.notable, change.figure, &Change::figure) > 0)
                                           : Value());
    }
    if (before.heap && now.heap && before.heap->whole.objects > 0 && now.heap->whole.objects > 0)
        add("objects", "objects", Unit::Count, before.heap->whole.objects, now.heap->whole.objects);
    if (before.runtime && now.runtime) {
        add("gc_count", "collections", Unit::Count, before.runtime->gc_count, now.runtime->gc_count);
        add("gc_time", "time in GC", Unit::Time, before.runtime->gc_time, now.runtime->gc_time);
        add("max_pause", "longest pause", Unit::Time, before.runtime->max_pause, now.runtime->max_pause);
    }
    return table;
}

/// `row_of(name, status, old, new)` makes a row.
template <class Entry, class MakeRow>
void add_changes(Table& table, const EntryChanges<Entry>& changes, const std::string& noun, MakeRow row_of) {
    table.rows = Rows::of(changes.rows, [row_of](const EntryChange<Entry>& change) {
        constexpr std::array statuses{"", "new", "gone", "renamed"};
        Row row = row_of(change.latest().name, if_given(statuses.at(static_cast<std::size_t>(change.presence))),
                         change.before, change.now);
        row.insert(row.end(), {change.latest().source, change.before.former});
        return row;
    });
    if (changes.rest_count == 0) return;
    table.rest = row_of(count_of(changes.rest_count, "other " + noun), Value(), changes.rest.before, changes.rest.now);
    table.rest->resize(table.columns.size());
}

Table bands_table(const Measurements& before, const Measurements& now, const Diff& diff) {
    const bool timed = before.heap->censuses > 1 || now.heap->censuses > 1;
    const bool counted = before.heap->whole.objects > 0 && now.heap->whole.objects > 0;
    Table table{.key = "bands",
                .label = timed ? "Bands that changed, by their mean over each run" : "Bands that changed",
                .columns = {{"name", "Band", Unit::Name},
                            {"status", "Status"},
                            {"old_mean_bytes", "Old", Unit::Size, 2},
                            {"new_mean_bytes", "New", Unit::Size},
                            {"mean_change_bytes", "Change", Unit::SizeChange},
                            {"old_peak_bytes", "", Unit::Size},
                            {"new_peak_bytes", "", Unit::Size},
                            {"peak_change_bytes", timed ? "At its peak" : "", Unit::SizeChange, 1},
                            {"count_change", "Objects", Unit::CountChange},
                            {"source", "Source", Unit::Source, 3},
                            {"old_name", "", Unit::Name}}};
    add_changes(
        table, diff.bands, "band",
        [counted](const Name& name, const Value& status, const BandMeasurements& a, const BandMeasurements& b) -> Row {
            const bool has_peak = a.peak + b.peak > 0;  // a remainder has none, since peaks do not add up
            const auto peak = [&](double size) { return has_peak ? Value(size) : Value(); };
            return {name,
                    status,
                    a.mean,
                    b.mean,
                    b.mean - a.mean,
                    peak(a.peak),
                    peak(b.peak),
                    peak(b.peak - a.peak),
                    counted ? Value(b.objects - a.objects) : Value()};
        });
    return table;
}

Table centres_table(const Measurements& before, const Measurements& now, const Diff& diff) {
    const bool counted = before.costs->bytes && now.costs->bytes;
    Table table{.key = "cost_centres",
                .label = "Cost centres that changed, by their own cost",
                .columns = {{"name", "Cost centre", Unit::Name},
                            {"status", "Status"},
                            {"old_alloc_bytes", "Old", Unit::Size, 2},
                            {"new_alloc_bytes", "New", Unit::Size, 1},
                            {"alloc_change_bytes", "Allocation", Unit::SizeChange},
                            {"old_seconds", "", Unit::Time},
                            {"new_seconds", "", Unit::Time},
                            {"time_change_seconds", "Time", Unit::TimeChange},
                            {"source", "Source", Unit::Source, 3},
                            {"old_name", "", Unit::Name}}};
    add_changes(table, diff.centres, "cost centre",
                [counted](const Name& name, const Value& status, const CentreMeasurements& a,
                          const CentreMeasurements& b) -> Row {
                    const auto bytes = [counted](double size) { return counted ? Value(size) : Value(); };
                    return {name,   status, bytes(a.bytes), bytes(b.bytes), bytes(b.bytes - a.bytes),
                            a.time, b.time, b.time - a.time};
                });
    return table;
}

void add_verdict(Document& document, const Diff& diff) {
    const bool same = diff.bands.rows.empty() && diff.centres.rows.empty() &&
                      std::ranges::all_of(diff.totals, [](const Change& change) { return change.amount() == 0; });
    const bool has_asked = diff.asked && diff.asked->amount() != 0;
    if (diff.notable.empty() && !has_asked) {
        std::vector<std::string_view> judged;
        for (const Change& change : diff.totals) {
            if (usual_tolerance(change.figure)) judged.push_back(figure_words(change.figure));
        }
        document.verdict = judged.empty() ? "Only time was measured, and time is too noisy to judge."
                                          : fmt::format("No change in {} beyond the usual tolerance and the noise.",
                                                        fmt::join(judged, " or "));
        if (same) document.verdict = "Nothing changed.";
        return;
    }
    const auto went_up = [](const Change& change) { return change.amount() > 0; };
    const auto worse = std::ranges::find_if(diff.notable, went_up);
    const Change& change = has_asked ? *diff.asked : *(worse == diff.notable.end() ? diff.notable.begin() : worse);
    document.tone = went_up(change) ? Tone::Bad : Tone::Good;
    document.verdict = capitalised(
        fmt::format("{} {}", figure_words(change.figure), change_words(change.figure, change.before, change.now)));
    if (!change.causes.empty()) {
        const Contribution& cause = went_up(change) ? change.causes.front() : change.causes.back();
        document.verdict += fmt::format(", most of all in {} ({})", quote_name(cause.key),
                                        format_value(cause.amount, change_in(unit_of(change.figure))));
    }
    document.verdict += '.';
}

}  // namespace

Document describe_diff(const Diff& diff) {
    Document document = diff_verdict(diff);
    document.sections.push_back({.facts = compared_files(diff)});
    document.sections.push_back(describe_changes(diff));
    return document;
}

Document diff_verdict(const Diff& diff) {
    Document document{.title = title_for(diff.now->run, "what changed"), .diagnostics = diff.diagnostics};
    add_verdict(document, diff);
    return document;
}

std::vector<Fact> compared_files(const Diff& diff) {
    const auto command = [differ = diff.before->run.command != diff.now->run.command](const Measurements& side) {
        return differ && !side.run.command.empty() ? "from " + quote_name(side.run.command) : "";
    };
    return {{{"old", "Old", Unit::Name}, diff.before->file, command(*diff.before)},
            {{"new", "New", Unit::Name}, diff.now->file, command(*diff.now)}};
}

Section describe_changes(const Diff& diff) {
    const Measurements& before = *diff.before;
    const Measurements& now = *diff.now;
    Section changes;
    changes.tables.push_back(totals_table(before, now, diff));
    if (before.heap && now.heap) changes.tables.push_back(bands_table(before, now, diff));
    if (before.costs && now.costs) changes.tables.push_back(centres_table(before, now, diff));
    if (const double rounding = before.costs && now.costs ? before.costs->rounding + now.costs->rounding : 0;
        rounding > 0) {
        changes.remarks.push_back(fmt::format(
            "Plain -p rounds its figures, so a cost centre's change of under {} means nothing. +RTS -P is exact.",
            format_bytes(rounding)));
    }
    return changes;
}

}  // namespace heapscope
