#include "analysis/compare/gate.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "analysis/compare/budgets.h"
#include "analysis/stable_key.h"
#include "parsers/model/band_name.h"

namespace heapscope {
namespace {

using Rule = Ruling::Rule;

class Gate {
public:
    Gate(const ComparedRun& run, const std::vector<ComparedRun>& baselines, const Policy& policy)
        : run_(run), policy_(policy) {
        if (const auto flaw = flaw_of(run, policy)) cannot_tell(*flaw);
        for (const ComparedRun& baseline : baselines) {
            // A cut baseline would make a healthy run look worse, so nothing is held against it.
            if (const auto flaw = flaw_of(baseline, policy)) {
                cannot_tell(*flaw);
            } else {
                baselines_.push_back(baseline.digest);
            }
        }
        baseline_is_lost_ = !baselines.empty() && baselines_.empty();
    }

    GateResult run() {
        check_leaks();
        for (std::size_t figure = 0; figure < figure_names.size(); ++figure) check_total(static_cast<Figure>(figure));
        check_pattern_budgets(run_, baselines_, policy_, result_);
        check_coverage();

        std::ranges::stable_sort(result_.rulings, std::greater{},
                                 [](const Ruling& ruling) { return std::pair(ruling.verdict, ruling.excess()); });
        result_.verdict = result_.rulings.front().verdict;
        return std::move(result_);
    }

private:
    void cannot_tell(std::string reason) {
        result_.rulings.push_back({.verdict = Verdict::Inconclusive, .reason = std::move(reason)});
    }

    [[nodiscard]] const Acceptance* acceptance_of(const Contribution& growth) const {
        const auto found = std::ranges::find_if(policy_.accepted, [&](const Acceptance& accepted) {
            return Filter{{accepted.pattern}}.passes({growth.key, growth.source}) &&
                   growth.amount <= accepted.up_to.value_or(growth.amount);
        });
        return found == policy_.accepted.end() ? nullptr : &*found;
    }

    /// A leak is old if a baseline has it, or ends just as large: then this run is only shorter, or on the edge of the
    /// test.
    [[nodiscard]] bool is_old(const Contribution& growth) const {
        return std::ranges::any_of(baselines_, [&](const Digest& baseline) {
            if (!run_.digest.heap)
                return (baseline.runtime && baseline.runtime->live_leak > 0) ||
                       (baseline.heap && std::ranges::any_of(baseline.heap->bands,
                                                             [](const auto& band) { return band.second.leak > 0; }));
            if (!baseline.heap) return false;
            const auto& bands = baseline.heap->bands;
            if (const auto old = bands.find(growth.key); old != bands.end()) {
                return old->second.leak > 0 ||
                       run_.digest.heap->bands.at(growth.key).late_mean - old->second.late_mean < growth.amount / 4;
            }
            // A refactoring can give a leaking stack other callers.
            return baseline.heap->breakdown == Breakdown::Stack && std::ranges::any_of(bands, [&](const auto& old) {
                       return old.second.leak > 0 && !run_.digest.heap->bands.contains(old.first) &&
                              split_stack(old.first).front() == split_stack(growth.key).front();
                   });
        });
    }

    void check_leaks() {
        if (!policy_.leaks || !run_.heap || baseline_is_lost_) return;
        if (!run_.leaks.can_tell) {
            if (run_.digest.heap && run_.heap->censuses.size() > 1)
                result_.warnings.emplace_back(
                    "there are too few censuses to look for leaks; take them more often with +RTS -i");
            return;
        }
        if (run_.leaks.leaks.empty()) result_.rulings.push_back({.rule = Rule::Leak});
        for (const Leak& leak : run_.leaks.leaks) {
            // Each band is judged alone, so that a new leak cannot hide in step with an old one.
            Ruling fresh{.rule = Rule::Leak, .verdict = Verdict::Fail, .leak = leak};
            Ruling excused{.rule = Rule::Leak, .leak = leak};
            for (Ruling* part : {&fresh, &excused}) part->leak->suspects.clear();
            for (const Suspect& suspect : leak.suspects) {
                const Band& band = run_.heap->bands[suspect.band];
                const Contribution growth{band.name, band.source, suspect.growth};
                const Acceptance* const accepted = acceptance_of(growth);
                Ruling& part = accepted != nullptr || is_old(growth) ? excused : fresh;
                part.leak->suspects.push_back(suspect);
                if (part.culprit) continue;
                part.culprit = growth;
                if (&part == &excused)
                    part.reason = accepted != nullptr ? "accepted: " + accepted->reason : "the baseline has it too";
            }
            if (fresh.culprit && excused.culprit) {
                for (Ruling* part : {&fresh, &excused})
                    part->leak->growth = std::transform_reduce(part->leak->suspects.begin(), part->leak->suspects.end(),
                                                               0.0, std::plus{}, std::mem_fn(&Suspect::growth));
            }
            for (Ruling* part : {&fresh, &excused}) {
                if (part->culprit) result_.rulings.push_back(std::move(*part));
            }
        }
    }

    /// The largest band or cost centre, when there is no baseline to say which one grew.
    [[nodiscard]] std::optional<Contribution> largest_part(Figure figure) const {
        const Digest empty{
            .heap = HeapDigest{.censuses = 1}, .costs = CostDigest{.bytes = 0}, .runtime = run_.digest.runtime};
        const auto change = change_of(figure, {&empty, 1}, run_.digest);
        return change && !change->causes.empty() ? std::optional(change->causes.front()) : std::nullopt;
    }

    void check_growth(Change change, double tolerance) {
        Ruling ruling{.rule = Rule::Total,
                      .figure = change.figure,
                      .value = change.now,
                      .baseline = change.before,
                      .limit = change.before + margin_of(change, tolerance, policy_.floor)};
        put_named_first(change.causes, &Contribution::amount, [](const Contribution& cause) { return cause.key; });
        for (const Contribution& cause : change.causes) {
            if (cause.amount <= 0) break;
            if (const Acceptance* const accepted = acceptance_of(cause)) {
                *ruling.limit += cause.amount;
                ruling.reason = "accepted: " + accepted->reason;
            } else if (!ruling.culprit) {
                ruling.culprit = cause;
            }
        }
        ruling.verdict = change.now > *ruling.limit ? Verdict::Fail : Verdict::Pass;
        result_.rulings.push_back(std::move(ruling));
        if (change.figure != Figure::Time &&
            -change.amount() > margin_of(change, std::max(1.5 * tolerance, 0.1), policy_.floor))
            result_.improvements.push_back(std::move(change));
    }

    void check_total(Figure figure) {
        const Budget budget = policy_.totals.contains(figure) ? policy_.totals.at(figure) : Budget{};
        const std::string_view name = figure_names.at(static_cast<std::size_t>(figure));
        const auto value = figure_of(run_.digest, figure);
        if ((budget.most || budget.growth) && !value)
            return cannot_tell(fmt::format("{} does not measure the {} that has a budget", run_.digest.file, name));
        if (budget.most)
            result_.rulings.push_back({Rule::Total, *value > *budget.most ? Verdict::Fail : Verdict::Pass, figure, "",
                                       value, std::nullopt, budget.most, std::nullopt, largest_part(figure)});

        // What a stopped run allocated depends on when it was stopped, and censuses measure residency better.
        const bool all_finished = run_.digest.finished && std::ranges::all_of(baselines_, &Digest::finished);
        const bool skipped = (figure == Figure::Allocation && !all_finished && policy_.allow_unfinished) ||
                             (figure == Figure::Residency && change_of(Figure::Peak, baselines_, run_.digest));
        const auto tolerance = budget.growth ? budget.growth : skipped ? std::nullopt : usual_tolerance(figure);
        if (!tolerance) return;
        if (auto change = change_of(figure, baselines_, run_.digest)) {
            compared_ = true;
            check_growth(std::move(*change), *tolerance);
        } else if (budget.growth) {
            cannot_tell(fmt::format("the budget for {} is relative, and no baseline measures that", name));
        }
    }

    void check_coverage() {
        const std::string& file = run_.digest.file;
        if (!baselines_.empty() && !compared_) {
            cannot_tell(fmt::format("{} and the baseline measure nothing in common", file));
        } else if (!run_.digest.heap &&
                   std::ranges::any_of(baselines_, [](const Digest& baseline) { return baseline.heap.has_value(); })) {
            cannot_tell(fmt::format("the baseline has a heap profile and {} has none", file));
        }
        if (!result_.rulings.empty()) return;
        cannot_tell(
            run_.heap && policy_.leaks
                ? fmt::format("{} has too few measurements to look for leaks: take censuses more often with +RTS -i, "
                              "or give a baseline or a budget",
                              file)
                : fmt::format(
                      "no rule can measure anything in {}: give a heap profile (+RTS -hT), a baseline or a budget",
                      file));
    }

    const ComparedRun& run_;
    const Policy& policy_;
    std::vector<Digest> baselines_;
    bool baseline_is_lost_ = false;
    bool compared_ = false;
    GateResult result_;
};

}  // namespace

double Ruling::excess() const {
    if (verdict != Verdict::Fail || figure == Figure::Time) return 0;
    if (leak) return leak->growth;
    const double amount = value.value_or(0) - baseline.value_or(limit.value_or(0));
    // Bytes allocated are no match for bytes held, so they rank after those, among themselves.
    return figure == Figure::Allocation ? amount / (amount + 1) : amount;
}

std::optional<std::string> flaw_of(const ComparedRun& run, const Policy& policy) {
    const std::string& file = run.digest.file;
    if (run.diagnostics.condition == Condition::Damaged) return file + " is cut or damaged";
    if (run.digest.heap && run.digest.heap->censuses == 0)
        return file + " has no censuses; take them more often with +RTS -i";
    if (run.diagnostics.condition == Condition::Unfinished && !policy.allow_unfinished)
        return file +
               " is from a run that did not finish; allow_unfinished = true accepts a service stopped by a signal";
    return std::nullopt;
}

GateResult check_run(const ComparedRun& run, const std::vector<ComparedRun>& baselines, const Policy& policy) {
    return Gate(run, baselines, policy).run();
}

}  // namespace heapscope
