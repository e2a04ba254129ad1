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

constexpr int baseline_format = 2;

/// Without folders, which can be private.
std::string format_source(const SourceSpan& source) {
    return source.known() ? std::string(file_name_of(source.file_and_line())) : "";
}
SourceSpan parse_source(const std::string& text) { return text; }

// Each mapping serves both reading and writing.

constexpr auto map_band = [](auto& json, auto& band) {
    json.field("peak", band.peak);
    json.field("mean", band.mean);
    json.field("middle_mean", band.middle_mean);
    json.field("late_mean", band.late_mean);
    json.field("at_heap_peak", band.at_heap_peak);
    json.field("objects", band.objects);
    json.text("source", band.source, format_source, parse_source);
};

Breakdown parse_breakdown(std::string_view word) {
    const auto breakdown = breakdown_named(word);
    if (!breakdown) InputArchive::refuse("breakdown", "one that heapscope knows");
    return *breakdown;
}

constexpr auto map_heap = [](auto& json, auto& heap) {
    json.text("breakdown", heap.breakdown, option_word, parse_breakdown);
    json.field("censuses", heap.censuses);
    json.field("seconds", heap.duration);
    json.field("live_peak", heap.live_peak);
    json.field("live_mean", heap.live_mean);
    json.field("mean_error", heap.mean_error);
    json.field("omitted_below", heap.omitted_below);
    json.line("whole", heap.whole, map_band);
    json.lines("bands", heap.bands, map_band);
};

constexpr auto map_centre = [](auto& json, auto& centre) {
    json.field("alloc_bytes", centre.bytes);
    json.field("seconds", centre.time);
    json.text("source", centre.source, format_source, parse_source);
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
    json.object("live", runtime.live, map_band);
};

std::string format_flags(const std::vector<std::string>& flags) {
    return fmt::format("{}", fmt::join(telling_flags(flags), " "));
}

std::vector<std::string> parse_flags(std::string_view text) {
    const auto words = split_words(text);
    return {words.begin(), words.end()};
}

constexpr auto map_run = [](auto& json, auto& measured) {
    json.field("scenario", measured.scenario);
    json.field("command_digest", measured.command_digest);
    json.field("work", measured.work);
    json.field("program", measured.run.program);
    json.field("ghc_version", measured.run.ghc_version);
    json.text("rts_flags", measured.run.rts_flags, format_flags, parse_flags);
    json.field("arguments_digest", measured.arguments_digest);
    json.field("selection", measured.selection);
    json.field("finished", measured.finished);
    json.field("thread_growth", measured.thread_growth);
    json.field("outside_growth_bytes", measured.outside_growth);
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

/// Format 1 held one run, and what its release found to leak where format 2 has each band's middle third.
nlohmann::json migrated_from_format_1(nlohmann::json run) {
    const auto migrate_band = [](nlohmann::json& band) {
        const double late = band.value("late_mean", 0.0);
        const double leak = band.value("leak", 0.0);
        band["middle_mean"] = leak > 0 ? std::max(0.0, late - leak / 3) : late;
    };
    if (run.contains("heap")) {
        nlohmann::json& heap = run["heap"];
        heap["mean_error"] = heap["mean_noise"];
        migrate_band(heap["whole"]);
        for (nlohmann::json& band : heap["bands"]) migrate_band(band);
    }
    if (const double leak = run.value("/runtime/live_leak"_json_pointer, 0.0); leak > 0) {
        // Only its growth and its peak were kept, so it is taken as a straight rise to that peak.
        const double peak = std::max(leak, run["runtime"].value("max_live_bytes", 0.0));
        run["runtime"]["live"] = {{"peak", peak},
                                  {"mean", peak - leak / 2},
                                  {"middle_mean", peak - leak / 2},
                                  {"late_mean", peak - leak / 6},
                                  {"at_heap_peak", peak},
                                  {"objects", 0}};
    }
    return {{"runs", nlohmann::json::array({std::move(run)})}};
}

std::vector<Measurements> read_runs(std::string_view text) {
    nlohmann::json document = parse_json(text);
    double format = 0;
    InputArchive(document, "the whole file").field(baseline_key, format);
    if (format < 1) InputArchive::refuse(baseline_key, "the format's version");
    if (format > baseline_format)
        throw Error("this baseline is in format {}, from a later heapscope, so upgrade", format);
    try {
        if (format == 1) document = migrated_from_format_1(std::move(document));
    } catch (const nlohmann::json::exception&) {
        throw Error("a figure in this baseline is not a number");
    }

    std::vector<Measurements> runs;
    InputArchive(document, "the whole file").list("runs", runs, map_run);
    for (Measurements& measured : runs) {
        if (auto& heap = measured.heap) {
            for (auto& [key, band] : heap->bands) band.name = parse_name(key, heap->breakdown);
        }
        if (measured.costs) {
            for (auto& [key, centre] : measured.costs->centres) centre.name = key;
        }
    }
    return runs;
}

}  // namespace

std::string write_baseline(const std::vector<Measurements>& runs) {
    OutputArchive json;
    json.field(baseline_key, double{baseline_format});
    json.list("runs", runs, map_run);
    return json.finish() + "\n";
}

std::vector<Baseline> read_baseline(const std::string& name, std::string_view text) {
    std::vector<Measurements> runs;
    try {
        runs = read_runs(text);
    } catch (const Error& error) {
        throw Error("{}: {}; restore the baseline, or save it again with heapscope check --save-baseline", name,
                    error.what());
    }
    std::vector<Baseline> baselines;
    for (Measurements& run : runs) {
        run.file = file_name_of(name);
        Baseline& baseline = baselines.emplace_back();
        if (!run.finished)
            baseline.diagnostics.warn(run.file + ": it was saved from a run that was killed or still running",
                                      Condition::Unfinished);
        baseline.measurements = std::make_shared<Measurements>(std::move(run));
    }
    return baselines;
}

}  // namespace heapscope
