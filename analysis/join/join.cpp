#include "analysis/join/join.h"

#include <algorithm>

#include "analysis/join/naming.h"
#include "parsers/error.h"

namespace heapscope {
namespace {

[[noreturn]] void refuse(const Profile& a, const Profile& b, std::string_view cause) {
    throw Error("{} and {} are not from one run: {}. To compare two runs, use heapscope diff", a.file, b.file, cause);
}

void require_one_run(const Profile& a, const Profile& b) {
    if (a.format == b.format) refuse(a, b, "a run writes only one file of this kind");
    const Run& first = a.run;
    const Run& second = b.run;
    if (!first.program.empty() && !second.program.empty() && first.program != second.program)
        refuse(a, b, "their programs differ");
    // An unprofiled build's .hp gives only the program, so commands count only where both have flags.
    if (!first.rts_flags.empty() && !second.rts_flags.empty()) {
        const auto within = [](const Run& part,
                               const Run& whole) {  // flags from GHCRTS or the build are not in every file
            return std::ranges::all_of(
                part.rts_flags, [&](const std::string& flag) { return std::ranges::count(whole.rts_flags, flag) > 0; });
        };
        if (first.arguments != second.arguments) refuse(a, b, "their arguments differ");
        if (!within(first, second) && !within(second, first)) refuse(a, b, "their RTS flags differ");
    }
    for (const auto& [started, ended] : {std::tie(first, second), std::tie(second, first)}) {
        constexpr std::time_t clock_change = 3600;
        const auto start = started.local_time();
        const auto end = ended.local_time();
        if (!started.date_is_end && ended.date_is_end && start && end && *end + clock_change < *start)
            refuse(a, b, "one ended before the other began");
    }
}

void add_file(Profile& run, Profile file) {
    run.file += " and " + file.file;
    run.diagnostics.append(file.diagnostics);
    if (run.run.rts_flags.empty() && !file.run.rts_flags.empty()) std::swap(run.run, file.run);
    if (run.run.program.empty()) std::swap(run.run, file.run);
    if (run.run.date.empty()) run.run.date = file.run.date;
    if (run.run.ghc_version.empty()) run.run.ghc_version = file.run.ghc_version;

    if (file.heap) run.heap = std::move(file.heap);
    if (file.tree) run.tree = std::move(file.tree);
    if (file.runtime) run.runtime = std::move(file.runtime);
    run.retainer_sets.merge(file.retainer_sets);
}

}  // namespace

Profile join_run(std::vector<Profile> files) {
    for (std::size_t i = 0; i < files.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) require_one_run(files[j], files[i]);
    }
    std::ranges::stable_sort(files, {}, &Profile::format);
    Profile run = std::move(files.front());
    for (auto file = files.begin() + 1; file != files.end(); ++file) add_file(run, std::move(*file));

    if (run.heap && run.tree && run.heap->breakdown == Breakdown::Stack && !name_stacks(*run.heap, *run.tree)) {
        throw Error("{} are not from one run: their stacks differ. To compare two runs, use heapscope diff", run.file);
    }
    if (run.heap && run.heap->breakdown == Breakdown::Retainer) name_retainers(*run.heap, run.retainer_sets);
    return run;
}

}  // namespace heapscope
