#include "parsers/file_names.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace heapscope {
namespace {

namespace fs = std::filesystem;

fs::path unpacked_name(fs::path path) {
    if (!path.has_filename()) path = path.parent_path();  // a folder, as a shell completes it
    return path.extension() == ".gz" || path.extension() == ".zst" ? path.replace_extension() : path;
}

}  // namespace

std::string file_name_of(const std::string& path) { return fs::path(path).filename(); }

std::string stem_of(const std::string& path) { return unpacked_name(path).stem(); }

PathsByRun group_by_stem(const std::vector<std::string>& paths) {
    // `run.1` and `run.2` are two runs, and a saved `app.json` is not part of `app.hp`'s.
    const std::set<fs::path> joining{".hp", ".prof", ".eventlog", ".txt"};
    PathsByRun runs;
    std::map<std::pair<fs::path, std::size_t>, std::size_t> run_of;  // by stem, and how often the file was named before
    std::map<std::string, std::size_t> mentions;
    for (const std::string& path : paths) {
        fs::path name = unpacked_name(path);
        std::size_t run = runs.size();
        if (joining.contains(name.extension()))
            run = run_of.try_emplace({name.replace_extension(), mentions[path]++}, run).first->second;
        (run == runs.size() ? runs.emplace_back() : runs[run]).push_back(path);
    }
    return runs;
}

}  // namespace heapscope
