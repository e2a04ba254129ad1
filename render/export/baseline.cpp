#include "render/export/baseline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/compare/align.h"
#include "parsers/baseline/layout.h"
#include "render/json_writer.h"

namespace heapscope {
namespace {

namespace layout = baseline_layout;

template <class Json, class Owner, class Members>
void write_numbers(Json& json, const Members& members, const Owner& owner) {
    for (const auto& [key, place] : members) {
        if (const std::optional<double> number = owner.*place) json.key(key).number(*number);
    }
}

template <class Owner, class Members>
void write_line(IndentedJson& json, std::string_view key, const Members& members, const Owner& owner) {
    CompactJson line;
    line.object([&] { write_numbers(line, members, owner); });
    json.key(key).raw(line.take());
}

template <class Entries, class Members>
void write_lines(IndentedJson& json, std::string_view key, const Members& members, const Entries& entries) {
    json.key(key).object([&] {
        for (const auto& [name, entry] : entries) write_line(json, name, members, entry);
    });
}

}  // namespace

std::string write_baseline(const Measurements& digest) {
    IndentedJson json;
    json.object([&] {
        json.key(layout::version_key).integer(layout::version);
        json.key("program").text(digest.run.program);
        json.key("ghc_version").text(digest.run.ghc_version);
        json.key("rts_flags").text(fmt::format("{}", fmt::join(telling_flags(digest.run), " ")));
        json.key("selection").text(digest.selection);
        json.key("finished").flag(digest.finished);
        if (const auto& heap = digest.heap) {
            json.key("heap").object([&] {
                json.key("breakdown").text(option_word(heap->breakdown));
                write_numbers(json, layout::heap, *heap);
                write_line(json, "whole", layout::band, heap->whole);
                write_lines(json, "bands", layout::band, heap->bands);
            });
        }
        if (const auto& costs = digest.costs) {
            json.key("time").object([&] {
                write_numbers(json, layout::optional_costs, *costs);
                write_numbers(json, layout::costs, *costs);
                write_lines(json, "cost_centres", layout::centre, costs->centres);
            });
        }
        if (const auto& runtime = digest.runtime) {
            json.key("runtime").object([&] {
                write_numbers(json, layout::optional_runtime, *runtime);
                write_numbers(json, layout::runtime, *runtime);
            });
        }
    });
    return json.take() + "\n";
}

}  // namespace heapscope
