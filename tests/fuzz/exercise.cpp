#include "fuzz/exercise.h"

#include <unistd.h>

#include <fstream>

#include "fuzz/uses.h"
#include "parsers/executable/info_tables.h"
#include "parsers/executable/names_file.h"
#include "parsers/executable/reader.h"
#include "parsers/read.h"
#include "parsers/run_folder.h"
#include "parsers/snapshot/file.h"
#include "parsers/strings.h"
#include "storage/baseline.h"
#include "storage/config.h"
#include "storage/load.h"

namespace heapscope::test {
namespace {

/// For the readers that take a path.
struct ScratchFolder {
    std::filesystem::path path = std::filesystem::temp_directory_path() / fmt::format("heapscope-fuzz-{}", getpid());

    ScratchFolder() { std::filesystem::create_directory(path); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    void write(std::string_view name, std::string_view bytes) const { std::ofstream(path / name) << bytes; }
};

/// Without a right checksum, no change to a snapshot would get past it.
std::string sealed(std::string_view bytes) {
    const bool has_checksum = looks_like_snapshot(bytes) && bytes.size() > 40;
    return has_checksum ? with_checksum(std::string(bytes.substr(0, bytes.size() - 16))) : std::string(bytes);
}

/// The length picks the options, so that the fuzzer's own changes go through all of them.
Selection selection_for(std::string_view bytes) {
    const std::array<Selection, 3> others{
        {{.by = Breakdown::Module}, {.filter = {.exclude = {"a"}}, .own_modules = {"a"}}, {.since = "0.01"}}};
    return bytes.size() % 8 < others.size() ? others.at(bytes.size() % 8) : Selection{};
}

std::string_view target_of(const Profile& profile, std::string_view bytes) {
    constexpr std::array targets{"eventlog", "hp", "prof", "statistics", "ghc-debug", "snapshot", "resident", "names"};
    return profile.format == FileKind::Prof && bytes.starts_with('{')
               ? "json"
               : targets.at(static_cast<std::size_t>(profile.format));
}

bool exercise_profile(std::string_view target, std::string_view bytes) {
    std::optional<Profile> read;
    attempt([&] {
        read = read_profile("input", memory_source(sealed(bytes)),
                            {.messages_as_markers = true, .keep_time_samples = true});
    });
    if (!read || target_of(*read, bytes) != target) return !read;
    attempt([&] { use_every_way({{std::move(*read)}, selection_for(bytes)}); });
    return true;
}

/// Names every info table near the entry point, and reads the names back as a run folder would.
bool exercise_executable(std::string_view bytes) {
    if (!looks_like_executable(bytes)) return false;
    const ScratchFolder folder;
    folder.write("program", bytes);
    attempt([&] {
        const ElfFile file(folder.path / "program");
        std::ignore = std::tuple(file.data_segments(), file.section(".text"));
        const ExecutableTables tables(file, bytes.size() % 4 == 1);
        std::set<std::uint64_t> addresses;
        for (std::uint64_t offset = 0; offset < 1024; offset += 8) {
            if (const std::uint64_t start = file.entry_point() + offset; tables.is_of_object(start))
                addresses.insert(start);
        }
        const Profile named = read_executable(folder.path / "program", addresses);
        if (read_profile("names", memory_source(write_names(named))).info_tables.size() != named.info_tables.size())
            throw std::logic_error("stored names were lost");
    });
    return true;
}

/// The input is an index, and then the files a, b, c and d, each after a line that says `NEXT FILE`.
bool exercise_folder(std::string_view bytes) {
    constexpr std::string_view separator = "\nNEXT FILE\n";
    if (!bytes.starts_with("heapscope-run")) return false;
    const ScratchFolder folder;
    std::string_view rest = bytes;
    for (const std::string_view name : std::array<std::string_view, 5>{run_index_name, "a", "b", "c", "d"}) {
        const std::string_view file = rest.substr(0, rest.find(separator));
        folder.write(name, sealed(file));
        rest.remove_prefix(std::min(rest.size(), file.size() + separator.size()));
    }
    attempt([&] { use_every_way(load_run({folder.path}, selection_for(bytes))); });
    return true;
}

/// A configuration with scenarios is the target `scenarios`, and any other is `config`.
bool exercise_configuration(std::string_view target, std::string_view bytes) {
    if (contains(bytes, "scenario") != (target == "scenarios")) return false;
    attempt([&] {
        const Configuration read = read_config(Input(memory_source(std::string(bytes))));
        compare_every_way(reference_run(), Baseline::of(reference_run()), read.policy);
        if (!read.scenarios.empty()) judge_every_way(read.scenarios, std::nullopt);
    });
    return true;
}

bool exercise_baseline(std::string_view bytes) {
    attempt([&] {
        const std::vector<Baseline> stored = read_baseline("input", bytes);
        compare_every_way(reference_run(), stored.front(), {});
        judge_every_way({{.name = "a", .files = {"a.hp"}}}, stored);
    });
    return true;
}

}  // namespace

bool exercise(std::string_view target, std::string_view bytes) {
    if (target == "config" || target == "scenarios") return exercise_configuration(target, bytes);
    if (target == "baseline") return exercise_baseline(bytes);
    if (target == "executable") return exercise_executable(bytes);
    if (target == "folder") return exercise_folder(bytes);
    return exercise_profile(target, bytes);
}

}  // namespace heapscope::test
