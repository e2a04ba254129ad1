#include "render/text/steps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "render/document/rich_text.h"
#include "render/text/quantities.h"

namespace heapscope {
namespace {

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
    return count == 1 ? std::string(one) : fmt::format("{} {}", format_count(static_cast<double>(count)), many);
}

/// Constructors and types are names, and `thunk` or `byte array` are words.
std::string noun(std::int64_t count, const std::string& word) {
    const bool is_word = word.front() >= 'a' && word.front() <= 'z';
    if (!is_word) return counted(count, quote_name(word), quote_name(word));
    const std::size_t end = std::min(word.size(), word.find(" of "));
    return counted(count, word, word.substr(0, end) + "s" + word.substr(end));
}

std::string with_article(const std::string& word) {
    return (word.starts_with("Int") || word.starts_with('a') ? "an " : "a ") + noun(1, word);
}

/// Code is known by its binding, or else by its module.
std::string origin_of(const Step& step, std::string_view preposition) {
    if (!step.name.empty()) return fmt::format("{} {}", preposition, quote_name(step.name));
    return step.module.empty() || step.source.known() ? "" : " in " + quote_name(step.module);
}

std::string thread_words(const Step& step) {
    const bool has_ended = step.state == thread_state::finished;
    std::string words =
        counted(step.count, has_ended ? "finished thread" : "thread", has_ended ? "finished threads" : "threads");
    if (!step.name.empty()) words += " " + quote_name(step.name);
    if (step.name.empty() && step.count == 1) words = has_ended ? "a finished thread" : "a thread without a label";
    return step.count > 1 && !has_ended ? words + ", " + step.state : words;
}

std::string element_words(const Step& step) {
    if (step.element.empty()) return counted(step.count, "node", step.name == "list" ? "cells" : "nodes");
    if (!step.is_mixed) return noun(step.elements, step.element);
    return fmt::format("{} such as {}", counted(step.elements, "", "values"), noun(1, step.element));
}

std::string collection_words(const Step& step) {
    std::string whole = step.structures == 1 ? with_article(step.name) : noun(step.structures, step.name);
    if (step.name.starts_with("queue of "))
        return fmt::format("{} ({})", whole, format_count(static_cast<double>(step.count)));
    if (step.is_bare || (step.role == Role::Array && step.element.empty())) return whole;
    const std::string elements = element_words(step);
    const bool is_single = (step.element.empty() ? step.count : step.elements) == 1;
    return fmt::format("{} {} {}{}", whole, step.structures == 1 ? "of" : "with", is_single ? "1 " : "", elements);
}

std::string chain_words(const Step& step, std::string_view links) {
    return fmt::format("{} {}", counted(step.structures, "a chain of", "chains with"), counted(step.count, "", links));
}

}  // namespace

std::string step_words(const Step& step) {
    if (step.omitted > 0) return fmt::format("({} more steps)", step.omitted);
    switch (step.role) {
        case Role::Thread: return thread_words(step);
        case Role::StablePointers: return "stable pointers";
        case Role::TopLevel: return "top-level value" + origin_of(step, "");
        case Role::Frame: return counted(step.count, "stack frame", "stack frames") + origin_of(step, " of");
        case Role::Thunk:
            return (step.is_collection ? chain_words(step, "thunks") : counted(step.count, "thunk", "thunks")) +
                   origin_of(step, " of");
        case Role::Function:
            return (step.is_collection ? chain_words(step, "closures") : counted(step.count, "closure", "closures")) +
                   origin_of(step, " of");
        default: break;
    }
    if (step.name.empty()) return counted(step.count, "an object of the runtime", "objects of the runtime");
    if (step.is_library_collection || step.role == Role::Array) return collection_words(step);
    if (step.is_collection)
        return fmt::format("a linked structure of {} {}", format_count(static_cast<double>(step.count)),
                           noun(1, step.name));
    return noun(step.count, step.name) + (step.field ? fmt::format(" (field {})", *step.field) : "");
}

std::string path_words(const Path& path) {
    std::vector<std::string> steps;
    for (const Step& step : path) {
        const bool shows_source = step.source.known() && step.role != Role::Constructor;
        steps.push_back(step_words(step) +
                        (shows_source ? " at " + quote_name(Name::of_location(step.source.file_and_line())) : ""));
    }
    return fmt::format("{}", fmt::join(steps, " > "));
}

std::string frame_words(const Step& step) {
    if (step.is_library_collection || step.role == Role::Array) return quote_name(step.name);
    if (step.is_collection && step.role == Role::Thunk) return "chain of thunks" + origin_of(step, " of");
    Step one = step;
    one.count = 1;
    one.is_collection = false;
    if (step.role == Role::Thread && !step.name.empty()) one.source = {};
    return path_words({one});
}

}  // namespace heapscope
