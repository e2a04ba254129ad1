#include "analysis/join/join.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/join/censuses.h"
#include "analysis/join/naming.h"
#include "analysis/runtime.h"
#include "parsers/error.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

[[noreturn]] void refuse(const Profile& a, const Profile& b, std::string_view cause) {
    throw Error("{} and {} are not from one run: {}. To compare two runs, use heapscope diff", a.file, b.file, cause);
}

void require_one_run(const Profile& a, const Profile& b) {
    if (a.format == b.format) refuse(a, b, "a run writes only one file of this kind");
    if (b.format == FileKind::Snapshot) refuse(a, b, "a ghc-debug census joins only others of its kind");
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

void require_same_measurements(const Profile& earlier, const Profile& later) {
    if (earlier.heap && later.heap && !share_censuses(*earlier.heap, *later.heap))
        refuse(earlier, later, "their censuses differ");
    if (!earlier.runtime || !later.runtime || !earlier.diagnostics.complete()) return;
    const auto logged = measure(*earlier.runtime, false).totals.allocated;
    const auto stated = later.runtime->stated.allocated;
    if (logged && stated && std::abs(*logged - *stated) > 0.01 * *stated)
        refuse(earlier, later, "they allocated different amounts");
}

/// Snapshots in the order given, as the censuses of one heap.
Profile join_snapshots(std::vector<Profile> files) {
    Profile series = std::move(files.front());
    Heap& heap = *series.heap;
    NameTable names;
    for (const Band& band : heap.bands) names.intern(band.name.label());
    for (Profile& file : std::span(files).subspan(1)) {
        series.diagnostics.append(file.diagnostics);
        for (Band& band : heap.bands) band.objects = {};
        Census& census = heap.censuses.emplace_back(std::move(file.heap->censuses.front()));
        census.time = static_cast<Seconds>(heap.censuses.size());
        for (BandSize& size : census.sizes) {
            Band& band = file.heap->bands[size.band];
            size.band = BandId(names.intern(band.name.label()));
            heap.bands.resize(names.size());
            heap.bands[size.band] = std::move(band);
        }
    }
    return series;
}

void add_file(Profile& run, Profile file) {
    run.file += " and " + file.file;
    run.diagnostics.append(file.diagnostics);
    if (run.run.rts_flags.empty() && !file.run.rts_flags.empty()) std::swap(run.run, file.run);
    if (run.run.program.empty()) std::swap(run.run, file.run);
    if (run.run.date.empty()) run.run.date = file.run.date;
    if (run.run.ghc_version.empty()) run.run.ghc_version = file.run.ghc_version;

    if (file.heap) add_hp_censuses(run, std::move(*file.heap), std::move(file.markers));
    if (file.tree) run.tree = std::move(file.tree);
    if (file.runtime && run.runtime) {
        run.runtime->stated = file.runtime->stated;
    } else if (file.runtime) {
        run.runtime = std::move(file.runtime);
    }
    run.retainer_sets.merge(file.retainer_sets);
}

}  // namespace

Profile join_run(std::vector<Profile> files) {
    std::ranges::stable_sort(files, {}, &Profile::format);

    if (files.front().format == FileKind::Snapshot) return join_snapshots(std::move(files));
    for (std::size_t i = 0; i < files.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            require_one_run(files[j], files[i]);
            require_same_measurements(files[j], files[i]);
        }
    }
    Profile run = std::move(files.front());
    for (auto file = files.begin() + 1; file != files.end(); ++file) add_file(run, std::move(*file));

    if (run.heap && run.tree && run.heap->breakdown == Breakdown::Stack && !name_stacks(*run.heap, *run.tree)) {
        throw Error("{} are not from one run: their stacks differ. To compare two runs, use heapscope diff", run.file);
    }
    if (run.heap && run.heap->breakdown == Breakdown::Retainer) name_retainers(*run.heap, run.retainer_sets);
    if (run.heap && run.runtime) subtract_pauses(*run.heap, *run.runtime);
    if (run.heap && !run.info_tables.empty()) name_info_tables(*run.heap, run.info_tables);
    for (TickyCounter& counter : run.ticky) {
        if (const auto table = run.info_tables.find(counter.info_table); table != run.info_tables.end())
            counter.source = table->second.source;
    }
    return run;
}

}  // namespace heapscope
