#include "cli/options/policy.h"

#include <map>

#include "cli/options/choice.h"
#include "parsers/error.h"
#include "parsers/input/decode.h"
#include "parsers/quantity.h"
#include "render/describe/figure_words.h"

namespace heapscope {
namespace {

/// Splits `PATTERN=VALUE`. An operator in the pattern can hold `=`, and a limit cannot.
std::pair<std::string, std::string> split_setting(std::string_view flag, const std::string& text,
                                                  std::string_view value) {
    const std::size_t mark = text.rfind('=');
    if (mark == std::string::npos || mark == 0 || mark + 1 == text.size())
        throw Error("{} {}: expected PATTERN={}", flag, text, value);
    return {text.substr(0, mark), text.substr(mark + 1)};
}

}  // namespace

void PolicyOptions::add_leak_rules(CLI::App& command) {
    const std::string group = "Rules";
    command.add_option("--config", config_, "The rules, as TOML (default: heapscope.toml here, if there is one)")
        ->type_name("FILE")
        ->group(group);
    add_list(command, "--accept", accepted_, "PATTERN=REASON", "Let such bands or cost centres grow")->group(group);
    command
        .add_flag("--allow-unfinished", allow_unfinished_,
                  "Accept a run that was stopped by a signal, if all its censuses are whole")
        ->group(group);
}

void PolicyOptions::add_all_rules(CLI::App& command) {
    add_leak_rules(command);
    command.add_flag("--no-leaks", no_leaks_, "Do not fail on leaks")->group("Rules");

    const std::string group = "Budgets (a LIMIT is a size such as 200MB, or growth over the baseline such as 10%)";
    for (std::size_t i = 0; i < totals_.size(); ++i) {
        const auto tolerance = usual_tolerance(static_cast<Figure>(i));
        add_list(command, fmt::format("--max-{}", budget_names[i]), totals_.at(i), "LIMIT",
                 fmt::format("For the {}{} (default: {})", figure_words(static_cast<Figure>(i)),
                             static_cast<Figure>(i) == Figure::GcShare ? ", as in 30%" : "",
                             tolerance ? fmt::format("{:.0f}%", 100 * *tolerance) : "none"))
            ->group(group);
    }
    add_list(command, "--max-band", bands_, "PATTERN=LIMIT", "For the sum of such bands")->group(group);
    add_list(command, "--max-cost-centre", centres_, "PATTERN=LIMIT", "For what such cost centres allocate")
        ->group(group);
    add_parsed(command, "--floor", floor_, parse_bytes, "a size, such as 1MB",
               "No smaller change is a regression (default: 64KiB)")
        ->type_name("SIZE")
        ->group(group);
}

std::string PolicyOptions::config_file() const {
    constexpr const char* usual = "heapscope.toml";
    if (!config_.empty()) return config_;
    return std::filesystem::exists(std::filesystem::symlink_status(usual)) ? usual : "";
}

Configuration PolicyOptions::load_with_scenarios() const {
    const std::string file = config_file();
    Configuration configuration =
        file.empty() ? Configuration{} : with_context(file, [&] { return read_config(decode(file_source(file))); });
    apply_flags(configuration.policy);
    for (Scenario& scenario : configuration.scenarios) apply_flags(scenario.policy);
    return configuration;
}

void PolicyOptions::apply_flags(Policy& policy) const {
    policy.leaks = policy.leaks && !no_leaks_;
    policy.allow_unfinished = policy.allow_unfinished || allow_unfinished_;
    policy.floor = floor_.value_or(policy.floor);
    for (std::size_t i = 0; i < totals_.size(); ++i) {
        const auto figure = static_cast<Figure>(i);
        for (const std::string& limit : totals_.at(i))
            with_context(fmt::format("--max-{}", budget_names[i]),
                         [&] { set_budget(policy.totals[figure], limit, dimension_of(figure)); });
    }
    const auto add_budgets = [](std::string_view flag, const std::vector<std::string>& settings,
                                std::map<std::string, Budget>& budgets) {
        for (const std::string& text : settings) {
            const auto setting = split_setting(flag, text, "LIMIT");
            with_context(flag, [&] { set_budget(budgets[setting.first], setting.second); });
        }
    };
    add_budgets("--max-band", bands_, policy.bands);
    add_budgets("--max-cost-centre", centres_, policy.centres);
    for (const std::string& text : accepted_) {
        auto [pattern, reason] = split_setting("--accept", text, "REASON");
        policy.accepted.push_back({std::move(pattern), std::move(reason)});
    }
}

}  // namespace heapscope
