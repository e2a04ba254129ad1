#include "render/describe/figure_table.h"

#include <algorithm>
#include <cmath>

#include "render/describe/figure_words.h"
#include "render/describe/rule_words.h"
#include "render/document/rich_text.h"

namespace heapscope {
namespace {

/// A smaller change, or one below the usual floor, is not printed.
constexpr double least_change = 0.01;

bool has_changed(const RuleResult& result) {
    if (!result.baseline || !result.value) return false;
    const double change = std::abs(*result.value - *result.baseline);
    return change >= least_change * *result.baseline &&
           change > (dimension_of(result.figure) == Dimension::Size ? Policy::usual_floor : 0);
}

Row row_of(const JudgedScenario& scenario, const std::string& figure, Verdict verdict) {
    constexpr std::array words{"pass", "cannot tell", "FAIL"};
    return {if_given(scenario.name), figure, {}, {}, {}, {}, words.at(static_cast<std::size_t>(verdict))};
}

Row figure_row(const JudgedScenario& scenario, const RuleResult& result) {
    const auto work = scenario.work_for(result.figure);
    Row row = row_of(scenario, plain_text(subject_of(result)) + (work ? " per unit" : ""), result.verdict);
    // Whole bytes would hide the change in a few bytes for each unit.
    const bool is_tiny = work && result.figure == Figure::Allocation && result.value < 100 * *work;
    const auto cell = [&](std::optional<double> amount) {
        return amount ? Value(*amount / work.value_or(1)).in(is_tiny ? Unit::Number : unit_of(result.figure)) : Value();
    };
    if (scenario.baseline) row[2] = cell(result.baseline);  // a first baseline is held only against itself
    row[3] = cell(result.value);
    if (has_changed(result) && result.baseline > 0) row[4] = 100 * (*result.value / *result.baseline - 1);
    row[5] = cell(result.limit);
    return row;
}

void add_scenario(Table& table, const JudgedScenario& scenario) {
    const std::size_t before = table.rows.size();
    const std::vector<RuleResult>& results = scenario.comparison.results;
    std::vector<RuleResult> leaks;
    std::ranges::copy_if(results, std::back_inserter(leaks), [](const RuleResult& result) {
        return result.rule == Rule::Leak && result.verdict == Verdict::Fail;
    });
    if (!leaks.empty()) {
        Row row = row_of(scenario, "Leak", Verdict::Fail);
        row[3] = Value(growth_of(leaks)).in(Unit::Size);
        table.rows.push_back(std::move(row));
    }
    if (std::ranges::count(results, Rule::Data, &RuleResult::rule) > 0)
        table.rows.push_back(row_of(scenario, "Input", Verdict::Inconclusive));
    for (const RuleResult& result : results) {
        if (result.value && (result.verdict != Verdict::Pass || has_changed(result)))
            table.rows.push_back(figure_row(scenario, result));
    }
    if (results.empty()) table.rows.push_back(row_of(scenario, "None yet", Verdict::Pass));
    if (table.rows.size() > before) return;
    // Every scenario has a row, so that none seems to be missing.
    const auto measured = std::ranges::max_element(results, {}, [](const RuleResult& result) {
        return std::pair(result.baseline.has_value(), result.value.has_value());
    });
    table.rows.push_back(measured->value ? figure_row(scenario, *measured) : row_of(scenario, "Leaks", Verdict::Pass));
}

}  // namespace

Table figure_table(const JudgedSuite& suite) {
    Table table{.label = "Figures",
                .columns = {{"", "Scenario", Unit::Name},
                            {"", "Figure"},
                            {"", "Old", Unit::Number},
                            {"", "New", Unit::Number},
                            {"", "Change", Unit::PercentChange},
                            {"", "Limit", Unit::Number},
                            {"", "Verdict"}}};
    for (const JudgedScenario& scenario : suite.scenarios) add_scenario(table, scenario);
    for (const auto& [name, error] : suite.broken)
        table.rows.push_back({name, "Could not be run", {}, {}, {}, {}, "ERROR"});
    return table;
}

std::vector<TrackedFigure> tracked_figures(const JudgedSuite& suite) {
    constexpr std::array units{"bytes", "seconds", "percent"};
    std::vector<TrackedFigure> tracked;
    for (const JudgedScenario& scenario : suite.scenarios) {
        std::string name = scenario.name.empty() ? scenario.runs.front().profile().run.program : scenario.name;
        if (name.empty()) name = "run";
        for (std::size_t i = 0; i < figure_names.size(); ++i) {
            const auto figure = static_cast<Figure>(i);
            if (const auto spread = scenario.spread_of(figure))
                tracked.push_back({name,
                                   std::string(figure_names.at(i)) + (scenario.work_for(figure) ? "-per-unit" : ""),
                                   units.at(static_cast<std::size_t>(dimension_of(figure))), spread->median,
                                   spread->lowest, spread->highest});
        }
    }
    return tracked;
}

}  // namespace heapscope
