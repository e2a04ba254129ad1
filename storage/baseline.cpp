#include "storage/baseline.h"

#include <fmt/ranges.h>

#include "analysis/compare/align.h"
#include "parsers/band_names.h"
#include "parsers/file_names.h"
#include "parsers/formats.h"
#include "parsers/strings.h"
#include "storage/json_archive.h"

namespace heapscope {
namespace {

constexpr int version = 1;

// Each mapping serves both reading and writing.

constexpr auto map_band = [](auto& json, auto& band) {
    json.field("peak", band.peak);
    json.field("mean", band.mean);
    json.field("late_mean", band.late_mean);
    json.field("at_heap_peak", band.at_heap_peak);
    json.field("objects", band.objects);
    json.field("leak", band.leak);
};

Breakdown parse_breakdown(std::string_view word) {
    const auto breakdown = breakdown_named(word);
    if (!breakdown) JsonReader::refuse("breakdown", "one that heapscope knows");
    return *breakdown;
}

constexpr auto map_heap = [](auto& json, auto& heap) {
    json.text("breakdown", heap.breakdown, option_word, parse_breakdown);
    json.field("censuses", heap.censuses);
    json.field("seconds", heap.duration);
    json.field("live_peak", heap.live_peak);
    json.field("live_mean", heap.live_mean);
    json.field("peak_noise", heap.peak_noise);
    json.field("mean_noise", heap.mean_noise);
    json.field("peak_censuses", heap.peak_censuses);
    json.field("omitted_below", heap.omitted_below);
    json.line("whole", heap.whole, map_band);
    json.lines("bands", heap.bands, map_band);
};

constexpr auto map_centre = [](auto& json, auto& centre) {
    json.field("alloc_bytes", centre.bytes);
    json.field("seconds", centre.time);
};

constexpr auto map_costs = [](auto& json, auto& costs) {
    json.field("alloc_bytes", costs.bytes);
    json.field("seconds", costs.time);
    json.field("rounding", costs.rounding);
    json.field("omitted_below", costs.omitted_below);
    json.lines("cost_centres", costs.centres, map_centre);
};

constexpr auto map_runtime = [](auto& json, auto& runtime) {
    json.field("allocated_bytes", runtime.allocated);
    json.field("max_live_bytes", runtime.max_live);
    json.field("memory_in_use_bytes", runtime.memory_in_use);
    json.field("gc_count", runtime.gc_count);
    json.field("gc_seconds", runtime.gc_time);
    json.field("max_pause_seconds", runtime.max_pause);
    json.field("elapsed_seconds", runtime.elapsed);
    json.field("live_leak", runtime.live_leak);
};

std::string format_flags(const std::vector<std::string>& flags) {
    return fmt::format("{}", fmt::join(telling_flags(flags), " "));
}

std::vector<std::string> parse_flags(std::string_view text) {
    const auto words = split_words(text);
    return {words.begin(), words.end()};
}

constexpr auto map_run = [](auto& json, auto& measured) {
    json.field("program", measured.run.program);
    json.field("ghc_version", measured.run.ghc_version);
    json.text("rts_flags", measured.run.rts_flags, format_flags, parse_flags);
    json.field("selection", measured.selection);
    json.field("finished", measured.finished);
    json.object("heap", measured.heap, map_heap);
    json.object("time", measured.costs, map_costs);
    json.object("runtime", measured.runtime, map_runtime);
};

nlohmann::json parse_json(std::string_view text) {
    try {
        return nlohmann::json::parse(text);
    } catch (const nlohmann::json::exception& error) {
        std::string_view cause = error.what();
        take_until(cause, ' ');  // the library's number for the error
        throw Error("this baseline is not valid JSON ({})",
                    contains(text, "<<<<<<<") ? "it holds a merge conflict" : cause.substr(0, 200));
    }
}

Measurements read_measurements(std::string_view text) {
    const nlohmann::json document = parse_json(text);
    JsonReader json(document, "the whole file");
    double format = 0;
    json.field(baseline_key, format);
    if (format < 1) JsonReader::refuse(baseline_key, "the format's version");
    if (format > version) throw Error("this baseline is in format {}, from a later heapscope, so upgrade", format);

    Measurements measured;
    map_run(json, measured);
    if (auto& heap = measured.heap) {
        for (auto& [key, band] : heap->bands) band.name = parse_name(key, heap->breakdown);
    }
    if (measured.costs) {
        for (auto& [key, centre] : measured.costs->centres) centre.name = key;
    }
    return measured;
}

}  // namespace

std::string write_baseline(const Measurements& measurements) {
    JsonWriter json;
    json.field(baseline_key, double{version});
    map_run(json, measurements);
    return json.finish() + "\n";
}

Baseline read_baseline(const std::string& name, std::string_view text) {
    auto measured = std::make_shared<Measurements>();
    try {
        *measured = read_measurements(text);
    } catch (const Error& error) {
        throw Error("{}: {}; restore the baseline, or save it again with heapscope check --save-baseline", name,
                    error.what());
    }
    measured->file = file_name_of(name);
    Baseline baseline{measured};
    if (!measured->finished)
        baseline.diagnostics.warn(measured->file + ": it was saved from a run that was killed or still running",
                                  Condition::Unfinished);
    return baseline;
}

}  // namespace heapscope
