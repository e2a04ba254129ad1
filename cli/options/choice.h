// Options whose value is one of a few words, or a quantity.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include <algorithm>

namespace heapscope {

template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

/// `parse` gives nothing for text that is not `wanted`.
template <class Target, class Parse>
CLI::Option* add_parsed(CLI::App& command, const std::string& flag, Target& target, const Parse& parse,
                        const std::string& wanted, const std::string& help) {
    const auto store = [&target, parse, flag, wanted](const std::string& text) {
        const auto value = parse(text);
        if (!value) throw CLI::ValidationError(fmt::format("{} {}: expected {}", flag, text, wanted));
        target = *value;  // NOLINT(bugprone-optional-value-conversion): only some targets are optional
    };
    return command.add_option_function<std::string>(flag, store, help);
}

template <class Value, class Target>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Target& target, Choices<Value> choices,
                        const std::string& help) {
    std::vector<std::string> words;
    for (const auto& choice : choices) words.push_back(choice.first);
    const auto parse = [choices = std::move(choices)](const std::string& text) {
        const auto found = std::ranges::find(choices, text, &Choices<Value>::value_type::first);
        return found == choices.end() ? std::nullopt : std::optional(found->second);
    };
    return add_parsed(command, flag, target, parse, fmt::format("one of {}", fmt::join(words, ", ")), help)
        ->type_name(fmt::format("{}", fmt::join(words, "|")));
}

/// An option that takes one value each time it is given.
CLI::Option* add_list(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                      const std::string& type, const std::string& help);

/// `--top N`, where 0 is all.
void add_top(CLI::App& command, std::optional<std::size_t>& top, const std::string& help);

/// A percentage, with or without its sign, kept as a fraction.
CLI::Option* add_percent(CLI::App& command, const std::string& flag, double& share, const std::string& help);

}  // namespace heapscope
