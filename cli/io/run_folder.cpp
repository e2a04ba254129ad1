#include "cli/io/run_folder.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>

#include "capture/recording.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/options/input.h"
#include "parsers/error.h"
#include "parsers/executable/names_file.h"
#include "parsers/executable/reader.h"
#include "parsers/read.h"

namespace heapscope {
namespace {

void refuse_replacing(const std::filesystem::path& folder) {
    if (!std::filesystem::exists(std::filesystem::symlink_status(folder))) return;
    if (!std::filesystem::is_directory(std::filesystem::symlink_status(folder)))
        throw Error("{} is not a folder; choose another name with -o", folder.string());
    const RunIndex index = read_run_index(folder).value_or(RunIndex{});
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        if (name != run_index_name &&
            std::ranges::count(index.inputs, name) + std::ranges::count(index.others, name) == 0)
            throw Error(
                "{} holds {}, which heapscope record did not put there; move that, or choose another folder with -o",
                folder.string(), name);
    }
}

bool is_profile(const std::filesystem::directory_entry& file) {
    const bool is_ours = file.path().stem() == recorded_stem || file.path().filename() == recorded_names_name ||
                         file.path().extension() == snapshot_extension || file.path().filename() == resident_file_name;
    return is_ours && file.file_size() > 0;
}

}  // namespace

NewRunFolder::NewRunFolder(const std::filesystem::path& target)
    : target_(target.has_filename() ? target : target.parent_path()) {
    if (target_.filename() == "." || target_.filename() == "..")
        throw Error("-o {}: name a folder of its own for the run", target.string());
    refuse_replacing(target_);
    if (target_.has_parent_path()) std::filesystem::create_directories(target_.parent_path());
    // It is private, since an eventlog holds the program's arguments.
    std::string name = target_.string() + ".recording-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw Error("{}: {}", target_.string(), std::generic_category().message(errno));
    path_ = name;
}

NewRunFolder::~NewRunFolder() {
    // What a run has left is never thrown away, so only an empty folder goes.
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

std::vector<std::string> NewRunFolder::profiles() const {
    std::vector<std::string> paths;
    for (const auto& file : std::filesystem::directory_iterator(path_)) {
        if (is_profile(file)) paths.push_back(file.path());
    }
    if (paths.size() == 1 && paths.front().ends_with(resident_file_name)) return {};  // that alone is no profile
    std::ranges::sort(paths);
    return paths;
}

std::vector<Profile> NewRunFolder::read_with_names(const std::string& executable) const {
    std::vector<Profile> files = read_files(open_files(profiles()), {.threads = default_threads()});
    std::set<std::uint64_t> addresses;
    for (const Profile& file : files) {
        if (file.heap) addresses.merge(file.heap->addresses());
    }
    try {
        if (!addresses.empty())
            write_output(path_ / recorded_names_name,
                         write_names(files.emplace_back(read_executable(executable, addresses))));
    } catch (const Error& error) {
        print_warning(error.what());
    }

    return files;
}

std::filesystem::path NewRunFolder::commit(bool has_failed) {
    RunIndex index;
    for (const auto& file : std::filesystem::directory_iterator(path_))
        (is_profile(file) ? index.inputs : index.others).push_back(file.path().filename());
    for (auto* const names : {&index.inputs, &index.others}) std::ranges::sort(*names);
    write_output(path_ / run_index_name, write_run_index(index));

    const std::filesystem::path place =
        has_failed && read_run_index(target_) ? std::filesystem::path(target_.string() + "-failed") : target_;
    with_context(fmt::format("the run is left in {}", path_.string()), [&] { refuse_replacing(place); });
    // Swapping the two leaves no moment without a whole folder. A file system that cannot must do without.
    const bool swapped = renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD, place.c_str(), RENAME_EXCHANGE) == 0;
    std::filesystem::remove_all(swapped ? path_ : place);
    if (!swapped) std::filesystem::rename(path_, place);
    return place;
}

}  // namespace heapscope
