#include "storage/load.h"

#include "parsers/error.h"
#include "parsers/formats.h"
#include "parsers/read.h"
#include "storage/baseline.h"

namespace heapscope {
namespace {

Analysis analyse_files(std::vector<OpenFile> files, const Selection& selection, ReadOptions options) {
    options.keep_time_samples = selection.needs_time_samples();
    return {read_files(std::move(files), std::move(options)), selection};
}

}  // namespace

Analysis load_run(const std::vector<std::string>& paths, const Selection& selection, const ReadOptions& options) {
    return analyse_files(open_files(paths, options.progress), selection, options);
}

std::vector<Baseline> load_baseline(const std::vector<std::string>& paths, const Selection& selection,
                                    const ReadOptions& options, bool is_for_suite) {
    std::vector<OpenFile> files = open_files(paths, options.progress);
    OpenFile& first = files.front();
    const auto refuse_for_suite = [&] {
        throw Error("{} is not the baseline of a suite; save one with heapscope check --save-baseline and no files",
                    first.name);
    };
    const bool is_stored = files.size() == 1 && looks_like_baseline(first.input);
    if (is_for_suite && !is_stored) refuse_for_suite();
    if (!is_stored) return {Baseline::of(analyse_files(std::move(files), selection, options))};

    std::vector<Baseline> stored = read_baseline(
        first.name, with_context(first.name, [&] { return first.input.read_all(limits::baseline_bytes); }));
    if (is_for_suite && !stored.front().measurements->scenario) refuse_for_suite();
    if (!is_for_suite && stored.front().measurements->scenario)
        throw Error("{} is the baseline of a suite; to check its scenarios, give heapscope check no files", first.name);
    const auto shown = [](const std::string& spelling) { return spelling.empty() ? "no selection" : spelling; };
    if (stored.front().measurements->selection != selection.spelling())
        throw Error("{} was saved with {}, and this is run with {}; use the same options, or save it again", first.name,
                    shown(stored.front().measurements->selection), shown(selection.spelling()));
    return stored;
}

}  // namespace heapscope
