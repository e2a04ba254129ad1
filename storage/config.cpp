#include "storage/config.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "parsers/limits.h"
#include "parsers/quantity.h"
#include "parsers/strings.h"
#include "storage/toml.h"

namespace heapscope {
namespace {

template <class... Arguments>
[[noreturn]] void refuse_at(const toml::source_region& place, fmt::format_string<Arguments...> message,
                            Arguments&&... arguments) {
    throw Error("line {}: {}", place.begin.line, fmt::format(message, std::forward<Arguments>(arguments)...));
}

const toml::table& table_of(const toml::node& node, std::string_view name,
                            std::span<const std::string_view> keys = {}) {
    const toml::table* const table = node.as_table();
    if (table == nullptr) refuse_at(node.source(), "{} should be a table", name);
    for (const auto& [key, value] : *table) {
        if (!keys.empty() && std::ranges::count(keys, key.str()) == 0)
            refuse_at(key.source(), "unknown key `{}` in {}, which takes {}", key.str(), name, fmt::join(keys, ", "));
    }
    return *table;
}

std::string text_of(const toml::node& node, std::string_view wanted) {
    if (const auto* const number = node.as_integer()) return std::to_string(number->get());
    if (!node.is_string()) refuse_at(node.source(), "expected {}, in quotes", wanted);
    return node.as_string()->get();
}

double size_of(const toml::node& node) {
    const auto bytes = parse_bytes(text_of(node, "a size"));
    if (!bytes) refuse_at(node.source(), R"(expected a size, such as "200MB" or "1.5 GiB")");
    return static_cast<double>(*bytes);
}

void read_flag(const toml::table& table, std::string_view key, bool& flag) {
    const toml::node* const node = table.get(key);
    if (node != nullptr && !node->is_boolean()) refuse_at(node->source(), "{} should be true or false", key);
    if (node != nullptr) flag = node->as_boolean()->get();
}

/// One limit, or a list of an absolute and a relative one.
Budget budget_of(const toml::node& node, Dimension dimension = Dimension::Size) {
    Budget budget;
    const auto set = [&](const toml::node& limit) {
        if (limit.is_table()) refuse_at(limit.source(), "a pattern with a dot in it needs quotes");
        const std::string text = text_of(limit, "a limit");
        with_context(fmt::format("line {}", limit.source().begin.line), [&] { set_budget(budget, text, dimension); });
    };
    const toml::array* const list = node.as_array();
    if (list == nullptr) set(node);
    if (list != nullptr) std::ranges::for_each(*list, set);
    if (list != nullptr && list->size() != std::max<std::size_t>(1, (budget.most ? 1 : 0) + (budget.growth ? 1 : 0)))
        refuse_at(node.source(), "a list of limits holds one size, one percentage, or one of each");
    return budget;
}

/// A scenario's percentage must not take away the cap that all scenarios have.
void add_limits(Budget& budget, const Budget& limits) {
    if (limits.most) budget.most = limits.most;
    if (limits.growth) budget.growth = limits.growth;
}

void read_budgets(const toml::node& node, Policy& policy) {
    std::vector<std::string_view> keys(budget_names.begin(), budget_names.end());
    keys.insert(keys.end(), {"bands", "cost_centres"});
    for (const auto& [key, value] : table_of(node, "[budget]", keys)) {
        if (const auto name = std::ranges::find(budget_names, key.str()); name != budget_names.end()) {
            const auto figure = static_cast<Figure>(name - budget_names.begin());
            add_limits(policy.totals[figure], budget_of(value, dimension_of(figure)));
            continue;
        }
        for (const auto& [pattern, limit] : table_of(value, key.str())) {
            if (pattern.empty()) refuse_at(pattern.source(), "a pattern cannot be empty");
            add_limits((key == "bands" ? policy.bands : policy.centres)[std::string(pattern.str())], budget_of(limit));
        }
    }
}

void read_acceptances(const toml::node& node, Policy& policy) {
    if (!node.is_array()) refuse_at(node.source(), "each accepted growth is a table headed [[accept]]");
    for (const toml::node& item : *node.as_array()) {
        constexpr std::array<std::string_view, 3> keys{"match", "reason", "up_to"};
        const toml::table& table = table_of(item, "[[accept]]", keys);
        const auto required = [&](std::string_view key) {
            std::string text = table.contains(key) ? text_of(*table.get(key), "text") : "";
            if (trim(text).empty()) refuse_at(item.source(), "[[accept]] needs a {}", key);
            return text;
        };
        policy.accepted.push_back(
            {required("match"), required("reason"),
             table.contains("up_to") ? std::optional(size_of(*table.get("up_to"))) : std::nullopt});
    }
}

void read_rules(const toml::table& table, Policy& policy) {
    read_flag(table, "leaks", policy.leaks);
    read_flag(table, "allow_unfinished", policy.allow_unfinished);
    if (const toml::node* const floor = table.get("floor")) policy.floor = size_of(*floor);
    if (const toml::node* const budgets = table.get("budget")) read_budgets(*budgets, policy);
    if (const toml::node* const accepted = table.get("accept")) read_acceptances(*accepted, policy);
}

std::vector<std::string> words_of(const toml::table& table, std::string_view key) {
    std::vector<std::string> words;
    const toml::node* const node = table.get(key);
    if (node == nullptr) return words;
    if (!node->is_array() || node->as_array()->empty())
        refuse_at(node->source(), R"({} should be a list of words, such as ["one", "two"], since no shell splits them)",
                  key);
    for (const toml::node& word : *node->as_array()) words.push_back(text_of(word, "a word"));
    return words;
}

std::optional<double> amount_of(const toml::table& table, std::string_view key, double most) {
    const toml::node* const node = table.get(key);
    if (node == nullptr) return std::nullopt;
    const auto amount = node->is_integer() ? node->value<double>() : std::nullopt;
    if (!(amount >= 1 && amount <= most))
        refuse_at(node->source(), "{} should be a whole number from 1 to {}, without quotes", key, most);
    return amount;
}

Scenario scenario_of(const toml::node& item, const Policy& common) {
    constexpr std::array<std::string_view, 13> keys{"time_only", "name",   "command",      "files", "runs",
                                                    "max_runs",  "work",   "census_every", "leaks", "allow_unfinished",
                                                    "floor",     "budget", "accept"};
    const toml::table& table = table_of(item, "[[scenario]]", keys);
    Scenario scenario{table.contains("name") ? text_of(*table.get("name"), "a name") : "", words_of(table, "command"),
                      words_of(table, "files")};
    if (trim(scenario.name).empty()) refuse_at(item.source(), "[[scenario]] needs a name");
    if (scenario.command.empty() == scenario.files.empty())
        refuse_at(item.source(), "a scenario has either a command or files");
    for (const std::string_view key : {"runs", "max_runs", "census_every", "time_only"}) {
        if (scenario.command.empty() && table.contains(key))
            refuse_at(table.get(key)->source(), "{} needs a command; for several runs, list the files of each", key);
    }
    if (const toml::node* const size = table.get("census_every"))
        scenario.census_every = static_cast<Bytes>(size_of(*size));
    scenario.runs = static_cast<std::size_t>(amount_of(table, "runs", 100).value_or(1));
    scenario.most_runs =
        static_cast<std::size_t>(amount_of(table, "max_runs", 100).value_or(static_cast<double>(scenario.most_runs)));
    read_flag(table, "time_only", scenario.time_only);
    scenario.policy = common;
    scenario.policy.work = amount_of(table, "work", 1e15);
    read_rules(table, scenario.policy);
    return scenario;
}

std::vector<Scenario> read_scenarios(const toml::node& node, const Policy& common) {
    if (!node.is_array()) refuse_at(node.source(), "each scenario is a table headed [[scenario]]");
    limits::scenarios.enforce(node.as_array()->size());
    std::vector<Scenario> scenarios;
    for (const toml::node& item : *node.as_array()) {
        Scenario scenario = scenario_of(item, common);
        if (std::ranges::count(scenarios, scenario.name, &Scenario::name) > 0)
            refuse_at(item.source(), "there is a scenario named {} already", scenario.name);
        scenarios.push_back(std::move(scenario));
    }
    return scenarios;
}

std::size_t dots_outside_quotes(std::string_view text) {
    std::size_t dots = 0;
    while (!text.empty()) {
        const std::string_view line = take_until(text, '\n');
        char quote = 0;
        for (std::size_t i = 0; i < line.size() && (quote != 0 || line[i] != '#'); ++i) {
            const char c = line[i];
            if (quote == '"' && c == '\\') ++i;
            if (quote == 0 && c == '.') ++dots;
            if (c == quote || (quote == 0 && (c == '"' || c == '\''))) quote = c == quote ? '\0' : c;
        }
    }
    return dots;
}

}  // namespace

void set_budget(Budget& budget, std::string_view text, Dimension dimension) {
    const bool is_time = dimension == Dimension::Time;
    if (dimension == Dimension::Percent) {
        const auto share = parse_share(text);
        if (!share) throw Error("`{}` is not a limit: give a share of the elapsed time, such as 30%", text);
        budget.most = 100 * *share;
    } else if (const auto share = parse_share(text.starts_with('+') ? text.substr(1) : text)) {
        budget.growth = share;
    } else if (const auto most = is_time ? parse_seconds(text) : std::optional<double>(parse_bytes(text))) {
        budget.most = most;
    } else {
        throw Error("`{}` is not a limit: give {}, or growth over the baseline, such as 10%", text,
                    is_time ? "a time, such as 30s" : "a size, such as 200MB or 1.5 GiB");
    }
}

Configuration read_config(Input input) {
    toml::table document;
    const std::string_view text = input.read_all(limits::config_bytes);
    limits::config_dots.enforce(dots_outside_quotes(text));
    try {
        document = toml::parse(text);
    } catch (const toml::parse_error& error) {
        refuse_at(error.source(), "this is not valid TOML (sizes and patterns go in quotes): {}", error.description());
    }
    constexpr std::array<std::string_view, 7> keys{"version", "leaks",  "allow_unfinished", "floor",
                                                   "budget",  "accept", "scenario"};
    const toml::table& root = table_of(document, "the file", keys);
    if (const toml::node* const version = root.get("version"); version != nullptr && version->value<int>() != 1)
        refuse_at(version->source(), "this heapscope reads version 1, written without quotes");

    Policy policy;
    read_rules(root, policy);
    const toml::node* const scenarios = root.get("scenario");
    return {policy, scenarios != nullptr ? read_scenarios(*scenarios, policy) : std::vector<Scenario>{}};
}

}  // namespace heapscope
