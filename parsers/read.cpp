#include "parsers/read.h"

#include <numeric>

#include "parsers/error.h"
#include "parsers/eventlog/reader.h"
#include "parsers/executable/elf_file.h"
#include "parsers/executable/names_file.h"
#include "parsers/executable/reader.h"
#include "parsers/file_names.h"
#include "parsers/formats.h"
#include "parsers/ghc_debug/reader.h"
#include "parsers/hp/reader.h"
#include "parsers/input/decode.h"
#include "parsers/prof/reader.h"
#include "parsers/resident.h"
#include "parsers/run_folder.h"
#include "parsers/snapshot/file.h"
#include "parsers/statistics/reader.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

Profile read_any_format(const std::string& name, Input& input, const ReadOptions& options) {
    if (trim(input.peek(4096).substr(0, 4096)).empty())
        throw Error(
            "the file is empty; GHC writes a report only at exit, so the program probably did not exit normally");
    if (looks_like_baseline(input))
        throw Error("this is a stored baseline, not a profile; give it alone to --baseline or to diff");

    const std::optional<FileKind> format = detect_format(input);
    if (format == FileKind::Executable)
        return looks_like_names(input.peek(64)) ? read_names(input) : read_executable(name, options.info_tables_wanted);
    if (format == FileKind::Snapshot) return read_snapshot(input, name);
    if (format == FileKind::Resident) return read_resident(input);
    if (format == FileKind::Eventlog) return read_eventlog(input, options);
    if (format == FileKind::DebugCensus) return read_debug_census(input);
    if (format == FileKind::Hp) return read_hp(input, options);
    if (format == FileKind::Prof) return read_prof(input, options);
    if (auto statistics = format ? read_statistics(input) : std::nullopt) return std::move(*statistics);
    throw Error(
        "this is not a GHC profile: not a .hp, .prof or eventlog, a snapshot, a ghc-debug census, or the output of "
        "+RTS -s");
}

Profile read_input(const std::string& name, Input& input, const ReadOptions& options) {
    Profile profile = with_context(name, [&] { return read_any_format(name, input, options); });
    // The files of all run folders have the same names, so those keep the folder's.
    const std::filesystem::path folder = std::filesystem::path(name).parent_path();
    std::error_code ignored;
    const bool is_recorded = !folder.empty() && std::filesystem::exists(folder / run_index_name, ignored);
    profile.file = (is_recorded ? folder.filename() : "") / file_name_of(name);
    Diagnostics& diagnostics = profile.diagnostics;
    if (diagnostics.unlisted > 0) diagnostics.note(fmt::format("and {} more such places", diagnostics.unlisted));
    if (input.was_cut())
        diagnostics.append({Condition::Damaged, {"its packed data is cut short; what came after is lost"}});
    for (std::string& warning : diagnostics.warnings) warning = fmt::format("{}: {}", profile.file, warning);
    return profile;
}

}  // namespace

Profile read_profile(const std::string& name, std::unique_ptr<Source> source, const ReadOptions& options) {
    Input input = with_context(name, [&] { return decode(std::move(source)); });
    return read_input(name, input, options);
}

std::vector<OpenFile> open_files(const std::vector<std::string>& paths, Progress* progress) {
    std::vector<OpenFile> files;
    for (const std::string& path : with_folders_opened(paths)) {
        const std::string name = path == "-" ? "standard input" : path;
        files.push_back({name, with_context(name, [&] { return decode(file_source(path, progress)); })});
    }
    return files;
}

std::vector<Profile> read_files(std::vector<OpenFile> files, ReadOptions options) {
    // An eventlog and an executable give only the info tables that are needed, so they wait for the files that say
    // which.
    std::vector<Profile> profiles(files.size());
    std::vector<std::size_t> order(files.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
        const std::string_view start = files[i].input.peek(4);
        return std::pair(looks_like_executable(start), looks_like_eventlog(start));
    });
    for (const std::size_t i : order) {
        profiles[i] = read_input(files[i].name, files[i].input, options);
        if (profiles[i].heap && i != order.back()) options.info_tables_wanted.merge(profiles[i].heap->addresses());
        for (const Snapshot& snapshot : profiles[i].snapshots) {
            for (const ObjectKind& kind : snapshot.kinds) options.snapshot_tables.insert(kind.address);
        }
    }
    return profiles;
}

Profile read_file(const std::string& path, const ReadOptions& options) {
    return std::move(read_files(open_files({path}, options.progress), options).front());
}

}  // namespace heapscope
