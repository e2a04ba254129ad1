#include "analysis/join/join.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/join/censuses.h"
#include "analysis/join/naming.h"
#include "analysis/join/same_run.h"
#include "parsers/error.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

/// In the order given, as the censuses of one heap.
Profile join_debug_censuses(std::vector<Profile> files) {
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
    const bool only_adds =
        file.format >= FileKind::Resident || (file.format == FileKind::Snapshot && run.format != FileKind::Snapshot);
    if (!only_adds) run.file += " and " + file.file;
    run.diagnostics.append(file.diagnostics);
    if (run.run.rts_flags.size() < file.run.rts_flags.size() || run.run.program.empty()) std::swap(run.run, file.run);
    run.run.profiled = run.run.profiled || file.run.profiled || file.format == FileKind::Prof;
    if (!run.run.threaded) run.run.threaded = file.run.threaded;
    if (run.run.date.empty()) run.run.date = file.run.date;
    if (run.run.ghc_version.empty()) run.run.ghc_version = file.run.ghc_version;

    if (file.heap) add_hp_censuses(run, std::move(*file.heap), std::move(file.markers));
    if (file.tree) run.tree = std::move(file.tree);
    if (file.runtime && run.runtime) {
        run.runtime->stated = file.runtime->stated;
        run.runtime->stated_generations = file.runtime->stated_generations;
    } else if (file.runtime) {
        run.runtime = std::move(file.runtime);
    }
    if (!file.resident.empty()) run.resident = std::move(file.resident);
    std::ranges::move(file.snapshots, std::back_inserter(run.snapshots));
    run.retainer_sets.merge(file.retainer_sets);
    run.info_tables.merge(file.info_tables);  // IPE records say more, and are there first
}

/// Those of one process are put in order of time, and others stay as they were given.
void order_snapshots(Profile& run) {
    const auto differ = [](const Snapshot& a, const Snapshot& b) { return a.process != b.process; };
    if (std::ranges::adjacent_find(run.snapshots, differ) == run.snapshots.end()) {
        std::ranges::stable_sort(run.snapshots, {}, &Snapshot::time);
    } else {
        run.diagnostics.note(run.file +
                             ": the snapshots are of different processes, so they are taken in the order given");
    }
}

}  // namespace

Profile join_run(std::vector<Profile> files) {
    std::ranges::stable_sort(files, {}, &Profile::format);

    if (files.front().format == FileKind::Resident)
        throw Error("{} has only resident sizes; name the folder that it lies in", files.front().file);
    if (files.front().format == FileKind::Executable)
        throw Error(
            "{} only names the bands of a heap profile; give the .hp file or eventlog of +RTS -hi beside it, or run it "
            "with heapscope record",
            files.front().file);
    if (files.front().format == FileKind::DebugCensus && files.back().format == FileKind::DebugCensus)
        return join_debug_censuses(std::move(files));
    for (std::size_t i = 0; i < files.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            if (const std::string_view cause = sign_of_two_runs(files[j], files[i]); !cause.empty())
                throw Error("{} and {} are not from one run: {}. To compare two runs, use heapscope diff",
                            files[j].file, files[i].file, cause);
        }
    }
    Profile run = std::move(files.front());
    for (auto file = files.begin() + 1; file != files.end(); ++file) add_file(run, std::move(*file));

    if (run.heap && run.tree && run.heap->breakdown == Breakdown::Stack && !name_stacks(*run.heap, *run.tree)) {
        throw Error("{} are not from one run: their stacks differ. To compare two runs, use heapscope diff", run.file);
    }
    if (run.heap && run.heap->breakdown == Breakdown::Retainer) name_retainers(*run.heap, run.retainer_sets);
    if (run.heap) run.heap->is_by_allocation = std::ranges::count(run.run.rts_flags, "-i0") > 0;
    if (run.heap && run.runtime) subtract_pauses(*run.heap, *run.runtime);
    if (run.heap && !run.info_tables.empty()) name_info_tables(*run.heap, run.info_tables);
    order_snapshots(run);
    name_kinds(run.snapshots, run.info_tables);
    for (TickyCounter& counter : run.ticky) {
        if (const auto table = run.info_tables.find(counter.info_table); table != run.info_tables.end())
            counter.source = table->second.source;
    }
    return run;
}

}  // namespace heapscope
