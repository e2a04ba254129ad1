#include "render/describe/check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/compare/failure_groups.h"
#include "parsers/unicode.h"
#include "render/describe/advice.h"
#include "render/describe/band_notes.h"
#include "render/describe/figure_table.h"
#include "render/describe/figure_words.h"
#include "render/describe/holders.h"
#include "render/describe/rule_words.h"
#include "render/describe/run.h"
#include "render/document/rich_text.h"
#include "render/text/memory_words.h"
#include "render/text/quantities.h"
#include "render/text/steps.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

std::string message_of(const Finding& finding) {
    return plain_text(
        fmt::format("{}{}{}", finding.headline, finding.details.empty() ? "" : " ", fmt::join(finding.details, " ")));
}

/// Nothing for the one run of a plain check.
std::string prefix_of(const JudgedScenario& scenario) {
    return scenario.name.empty() ? "" : quote_name(scenario.name) + ": ";
}

std::string case_name(const JudgedScenario& scenario, const RuleResult& result) {
    return plain_text(prefix_of(scenario)) +
           (result.leak || result.resource
                ? fmt::format("{} in {}", rule_name(result), printable(result.culprit->key.text()))
                : plain_text(subject_of(result)) + (result.baseline ? " against the baseline" : ""));
}

/// Every rule's result, as data and as cases.
struct RuleTables {
    std::vector<Field> columns{{"rule"},
                               {"verdict"},
                               {"band"},
                               {"source"},
                               {"value", "", Unit::Number},
                               {"baseline", "", Unit::Number},
                               {"limit", "", Unit::Number},
                               {"message"},
                               {"scenario"}};
    Table findings{.key = "findings", .columns = columns};
    Table passed{.key = "passed", .columns = columns, .is_folded = true};
    Table excused{.label = "Growth that the rules let pass", .columns = {{}}};
    std::vector<Case> cases;

    void add(const JudgedScenario& scenario, const RuleResult& result) {
        Finding finding = describe_result(result, scenario.runs.front());
        const bool passes = result.verdict == Verdict::Pass;
        const Contribution culprit =
            !passes || result.leak || result.resource ? result.culprit.value_or(Contribution{}) : Contribution{};
        (passes ? passed : findings)
            .rows.push_back({rule_name(result), verdict_word(result.verdict), if_given(culprit.key.text()),
                             culprit.source, result.leak ? result.leak->growth : result.value, result.baseline,
                             result.limit, message_of(finding), if_given(scenario.name)});
        cases.push_back({case_name(scenario, result), tone_of(result.verdict), message_of(finding), culprit.source});
        if (!passes) return;
        finding.headline.insert(0, prefix_of(scenario));
        if (!result.reason.empty()) {
            excused.rows.push_back(Row(1));
            excused.findings.push_back(finding);
        }
        passed.findings.push_back(std::move(finding));
        passed.label = count_of(passed.rows.size(), "rule") + " passed";
    }
};

/// Such as `peak heap, mean heap in import; leak in search`.
std::string other_effects(const FailureGroup& culprit) {
    std::vector<std::pair<const JudgedScenario*, std::vector<std::string>>> effects;
    for (const auto& [scenario, result] : culprit.others) {
        auto found = std::ranges::find(effects, scenario, [](const auto& entry) { return entry.first; });
        if (found == effects.end()) found = effects.insert(found, {scenario, {}});
        std::string subject = result->rule == Rule::Leak ? "Leak" : subject_of(*result);
        subject.front() = static_cast<char>(std::tolower(subject.front()));
        if (std::ranges::count(found->second, subject) == 0) found->second.push_back(std::move(subject));
    }
    std::vector<std::string> parts;
    for (const auto& [scenario, subjects] : effects)
        parts.push_back(fmt::format("{}{}", fmt::join(subjects, ", "),
                                    scenario->name.empty() ? "" : " in " + quote_name(scenario->name)));
    return fmt::format("{}", fmt::join(parts, "; "));
}

void add_advice(Finding& finding, Figure figure, const Analysis& run) {
    if (figure != Figure::Memory && figure != Figure::Pause && figure != Figure::GcShare) return;
    if (const auto& peak = run.memory().peak; peak && figure == Figure::Memory)
        finding.details.push_back(fmt::format("The largest part of it is {}, with {}.", words_for(peak->largest()).name,
                                              format_bytes(peak->size_of(peak->largest()))));
    for (const Advice& advice : run.advice()) {
        if (advice.is_for_memory() == (figure == Figure::Memory)) finding.details.push_back(advice_words(advice, run));
    }
}

Table cause_table(const std::vector<FailureGroup>& culprits, std::vector<Case>& annotations) {
    Table table{.key = "causes",
                .label = "Causes, worst first",
                .columns = {{"band"}, {"source"}, {"verdict"}, {"scenarios"}, {"message"}, {"holder"}},
                .explains_verdict = true};
    for (const FailureGroup& culprit : culprits) {
        const RuleResult& result = *culprit.result;
        Finding finding = describe_result(result, culprit.scenario->runs.front());
        finding.headline.insert(0, prefix_of(*culprit.scenario));
        if (!finding.band && result.culprit) finding.band = result.culprit->key;
        if (!result.leak && culprit.holder != nullptr)
            finding.details.push_back(fmt::format("Most of that is kept by {}.", path_words(culprit.holder->path)));
        if (result.rule == Rule::Total && result.verdict == Verdict::Fail)
            add_advice(finding, result.figure, culprit.scenario->runs.front());
        if (!culprit.others.empty())
            finding.details.push_back(fmt::format("It is also behind these rows: {}.", other_effects(culprit)));

        std::vector<std::string> scenarios;
        if (!culprit.scenario->name.empty()) scenarios.push_back(culprit.scenario->name);
        for (const auto& [scenario, other] : culprit.others) {
            if (!scenario->name.empty() && std::ranges::count(scenarios, scenario->name) == 0)
                scenarios.push_back(scenario->name);
        }
        table.rows.push_back({if_given(result.culprit.value_or(Contribution{}).key.text()), culprit.source(),
                              verdict_word(result.verdict), scenarios, message_of(finding),
                              culprit.holder != nullptr ? holders_value({&culprit.holder, 1}, true) : Value()});
        annotations.push_back(
            {case_name(*culprit.scenario, result), tone_of(result.verdict), message_of(finding), culprit.source()});
        table.findings.push_back(std::move(finding));
    }
    return table;
}

std::string check_verdict(const JudgedSuite& suite, const std::vector<FailureGroup>& culprits, const Table& causes) {
    if (suite.verdict() == Verdict::Inconclusive && !suite.broken.empty())
        return fmt::format("Cannot tell: {} could not be run.", count_of(suite.broken.size(), "scenario"));
    if (suite.verdict() == Verdict::Inconclusive) return "Cannot tell: " + causes.findings.front().headline;
    std::vector<Verdict> verdicts;
    const bool is_plain = suite.scenarios.front().name.empty();
    for (const JudgedScenario& scenario : suite.scenarios) {
        if (!is_plain) verdicts.push_back(scenario.comparison.verdict);
        for (std::size_t i = 0; is_plain && i < scenario.comparison.results.size(); ++i)
            verdicts.push_back(scenario.comparison.results[i].verdict);
    }
    const std::string all = count_of(verdicts.size(), is_plain ? "rule" : "scenario");
    if (suite.verdict() == Verdict::Pass) return fmt::format("Passed {}.", all);
    const auto& blamed = culprits.front().result->culprit;
    const Holder* const holder = culprits.front().holder;
    return fmt::format("Failed {} of {}{}{}.", std::ranges::count(verdicts, Verdict::Fail), all,
                       blamed ? "; look at " + quote_with_meaning(blamed->key) : "",
                       blamed && holder != nullptr ? ", which is kept by " + step_words(holder->path.back()) : "");
}

bool lacks_censuses(const JudgedScenario& scenario) {
    const Analysis& run = scenario.runs.front();
    return scenario.comparison.verdict == Verdict::Pass && run.profile().heap && !run.leaks().can_tell;
}

void add_remarks(std::vector<std::string>& remarks, const JudgedScenario& scenario) {
    const auto add = [&](const std::string& remark) { remarks.push_back(prefix_of(scenario) + remark); };
    const Comparison& comparison = scenario.comparison;
    if (scenario.standing == Standing::New)
        add("This scenario is new, so only leaks and absolute budgets were checked. Save the baseline again to guard "
            "its figures.");
    if (scenario.standing == Standing::CommandChanged)
        add("Its command has changed since the baseline was saved, so its figures may differ for that reason. Save the "
            "baseline again.");
    if (const auto old = scenario.baseline ? scenario.baseline->measurements->work : scenario.work;
        old != scenario.work && !scenario.name.empty())
        add(old && scenario.work
                ? fmt::format("Its work went from {} to {}, so the baseline's allocation and time are scaled to that.",
                              format_count(*old), format_count(*scenario.work))
                : "The scenario and its baseline do not both state their work, so their totals are compared unscaled.");
    if (!scenario.name.empty() && lacks_censuses(scenario))
        add("There are too few censuses to tell whether it leaks. Give it more work, or a smaller census_every.");
    if (!comparison.improvements.empty() && comparison.verdict == Verdict::Pass) {
        const Change& best = comparison.improvements.front();
        add(capitalised(
            fmt::format("{} {}. Refresh the baseline with --save-baseline, or that gain can be lost again unnoticed.",
                        figure_words(best.figure), change_words(best.figure, best.before, best.now))));
    }
    // A scenario's time is mostly that of its censuses.
    if (const auto& time = comparison.time; time && scenario.name.empty())
        add(fmt::format("Time {}. It has no budget, so this fails nothing.",
                        change_words(Figure::Time, time->before, time->now)));
}

Table scenario_table(const JudgedSuite& suite) {
    constexpr std::array standings{"compared", "no-baseline", "new", "command-changed"};
    Table table{.key = "scenarios", .columns = {{"name"}, {"verdict"}, {"baseline"}, {"runs", "", Unit::Count}}};
    for (const JudgedScenario& scenario : suite.scenarios)
        table.rows.push_back({scenario.name, verdict_word(scenario.comparison.verdict),
                              standings.at(static_cast<std::size_t>(scenario.standing)), scenario.runs.size()});
    for (const auto& [name, error] : suite.broken) table.rows.push_back({name, "error", {}, 0});
    return table;
}

}  // namespace

std::string_view verdict_word(Verdict verdict) {
    constexpr std::array words{"pass", "inconclusive", "fail"};
    return words.at(static_cast<std::size_t>(verdict));
}

std::vector<std::string> check_remarks(const JudgedSuite& suite) {
    std::vector<std::string> remarks;
    for (const JudgedScenario& scenario : suite.scenarios) add_remarks(remarks, scenario);
    for (const std::string& name : suite.removed)
        remarks.push_back(
            fmt::format("{} is in the baseline but no longer in the configuration. Saving the baseline again drops it.",
                        quote_name(name)));
    for (const auto& [name, error] : suite.broken) remarks.push_back(printable(error) + ".");
    return remarks;
}

Document describe_check(const JudgedSuite& suite) {
    const JudgedScenario& first = suite.scenarios.front();
    const bool is_plain = first.name.empty();
    Document document{.title = is_plain ? title_for(first.runs.front().profile().run, "check") : "Memory check",
                      .tone = tone_of(suite.verdict()),
                      .tracked = tracked_figures(suite)};
    RuleTables tables;
    for (const JudgedScenario& scenario : suite.scenarios) {
        for (const RuleResult& result : scenario.comparison.results) tables.add(scenario, result);
        Diagnostics diagnostics = scenario.comparison.diagnostics;
        for (std::string& warning : diagnostics.warnings) warning.insert(0, plain_text(prefix_of(scenario)));
        document.diagnostics.append(diagnostics);
    }

    const std::vector<FailureGroup> culprits = group_failures(suite);
    Table causes = cause_table(culprits, document.annotations);
    document.verdict = check_verdict(suite, culprits, causes);
    if (is_plain)
        document.verdict += coverage_of(first.runs.front()) +
                            (lacks_censuses(first) ? " There are too few censuses to tell whether it leaks." : "");
    document.cases = std::move(tables.cases);
    for (const auto& [name, error] : suite.broken) {
        document.annotations.push_back(document.cases.emplace_back(Case{name, Tone::Doubtful, printable(error)}));
    }

    Section result{
        .facts = {{{"verdict"}, verdict_word(suite.verdict())}},
        .tables = {std::move(tables.findings), figure_table(suite), std::move(causes), std::move(tables.excused)}};
    if (!is_plain) {
        result.facts.push_back({{"removed_scenarios"}, suite.removed});
        result.tables.push_back(scenario_table(suite));
    }
    document.sections = {std::move(result), {.remarks = check_remarks(suite), .tables = {std::move(tables.passed)}}};
    return document;
}

}  // namespace heapscope
