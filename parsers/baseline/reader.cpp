#include "parsers/baseline/reader.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <map>

#include "parsers/baseline/layout.h"
#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

namespace layout = baseline_layout;
using JsonNode = nlohmann::json;  // RapidJSON's own tree, as Debian 12 has it, does not compile with current Clang

[[noreturn]] void refuse_member(std::string_view key, std::string_view wanted) {
    throw Error("\"{}\" should be {}; restore the baseline, or save it again with heapscope check --save-baseline", key,
                wanted);
}

const JsonNode* member_of(const JsonNode& object, const char* key) {
    const auto member = object.find(key);
    return member == object.end() ? nullptr : &*member;
}

const JsonNode& as_object(const JsonNode* node, std::string_view key) {
    if (node == nullptr || !node->is_object()) refuse_member(key, "an object");
    return *node;
}

std::string as_text(const JsonNode* node, std::string_view key) {
    if (node == nullptr || !node->is_string()) refuse_member(key, "text");
    return node->get<std::string>();
}

template <class Owner, class Number, std::size_t count>
void read_numbers(const JsonNode& object, const std::array<layout::Member<Owner, Number>, count>& members,
                  Owner& owner) {
    for (const auto& [key, place] : members) {
        const JsonNode* const node = member_of(object, key);
        if (node == nullptr && !std::is_same_v<Number, double>) continue;
        if (node == nullptr || !node->is_number() || node->template get<double>() < 0 ||
            node->template get<double>() > 1e30)
            refuse_member(key, "a number that is not negative");
        owner.*place = node->template get<double>();
    }
}

template <class Entry, class Members>
std::map<std::string, Entry> read_entries(const JsonNode& object, const char* key, const Members& members) {
    std::map<std::string, Entry> entries;
    for (const auto& [name, entry] : as_object(member_of(object, key), key).items()) {
        read_numbers(as_object(&entry, name), members, entries[name]);
    }
    return entries;
}

HeapMeasurements read_heap(const JsonNode& object) {
    const auto breakdown = breakdown_named(as_text(member_of(object, "breakdown"), "breakdown"));
    if (!breakdown) refuse_member("breakdown", "one that heapscope knows");
    HeapMeasurements heap{.breakdown = *breakdown,
                          .bands = read_entries<BandMeasurements>(object, "bands", layout::band)};
    read_numbers(object, layout::heap, heap);
    read_numbers(as_object(member_of(object, "whole"), "whole"), layout::band, heap.whole);
    return heap;
}

Measurements read_digest(const JsonNode& root) {
    const JsonNode* const version = member_of(root, layout::version_key);
    if (version == nullptr || !version->is_number_integer() || version->get<std::int64_t>() < 1)
        refuse_member(layout::version_key, "the format's version");
    if (version->get<std::int64_t>() > layout::version)
        throw Error("this baseline is in format {}, from a later heapscope; upgrade, or save it again with this one",
                    version->get<std::int64_t>());

    Measurements digest{.run = {.program = as_text(member_of(root, "program"), "program"),
                                .ghc_version = as_text(member_of(root, "ghc_version"), "ghc_version")}};
    digest.selection = as_text(member_of(root, "selection"), "selection");
    const std::string flags = as_text(member_of(root, "rts_flags"), "rts_flags");
    for (const std::string_view flag : split_words(flags)) digest.run.rts_flags.emplace_back(flag);
    const JsonNode* const finished = member_of(root, "finished");
    if (finished == nullptr || !finished->is_boolean()) refuse_member("finished", "true or false");
    digest.finished = finished->get<bool>();

    if (const JsonNode* const heap = member_of(root, "heap")) digest.heap = read_heap(as_object(heap, "heap"));
    if (const JsonNode* const costs = member_of(root, "time")) {
        read_numbers(as_object(costs, "time"), layout::costs, digest.costs.emplace());
        read_numbers(*costs, layout::optional_costs, *digest.costs);
        digest.costs->centres = read_entries<CentreMeasurements>(*costs, "cost_centres", layout::centre);
    }
    if (const JsonNode* const runtime = member_of(root, "runtime")) {
        read_numbers(as_object(runtime, "runtime"), layout::runtime, digest.runtime.emplace());
        read_numbers(*runtime, layout::optional_runtime, *digest.runtime);
    }
    return digest;
}

}  // namespace

bool looks_like_baseline(std::string_view start) { return contains(start, fmt::format("\"{}\"", layout::version_key)); }

Profile read_baseline(Input& input) {
    const std::string_view text = input.read_all(limits::baseline_bytes);
    JsonNode document;
    try {
        document = JsonNode::parse(text);
    } catch (const JsonNode::exception& error) {
        std::string_view cause = error.what();
        take_until(cause, ' ');  // the library's number for the error
        throw Error(
            "this baseline is not valid JSON ({}); restore it, or save it again with heapscope check --save-baseline",
            contains(text, "<<<<<<<") ? "it holds a merge conflict" : cause.substr(0, 200));
    }
    Profile profile{.format = FileKind::Baseline, .digest = read_digest(as_object(&document, "the whole file"))};
    profile.run = profile.digest->run;
    if (!profile.digest->finished)
        profile.diagnostics.warn("it was saved from a run that was killed or still running", Condition::Unfinished);
    return profile;
}

}  // namespace heapscope
