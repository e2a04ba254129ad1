#include "storage/sources.h"

#include <algorithm>
#include <array>
#include <utility>

#include "parsers/error.h"
#include "parsers/strings.h"
#include "storage/project.h"

namespace heapscope {
namespace {

namespace fs = std::filesystem;

/// A profile can name any file, so it gets no others quoted.
bool is_source(const fs::path& path) {
    constexpr std::array extensions{".hs", ".lhs", ".hsc", ".chs", ".hs-boot", ".hsig", ".x", ".y", ".ly", ".cmm"};
    return std::ranges::count(extensions, path.extension()) > 0;
}

bool holds_no_sources(const fs::path& folder) {
    const std::string name = folder.filename();
    return name.starts_with('.') || name.starts_with("dist-") || name == "node_modules";
}

/// How many of their last parts are the same.
std::ptrdiff_t common_tail(const fs::path& a, const fs::path& b) {
    std::vector<fs::path> first(a.begin(), a.end());
    std::vector<fs::path> second(b.begin(), b.end());
    std::ranges::reverse(first);
    std::ranges::reverse(second);
    return std::ranges::mismatch(first, second).in1 - first.begin();
}

}  // namespace

Sources::Sources(const std::vector<std::string>& roots) {
    std::error_code error;
    for (const std::string& root : roots) {
        if (!fs::is_directory(root, error)) throw Error("--source-root {}: there is no such folder", root);
        searched_.push_back(fs::canonical(root));
    }
    for (const Path& root : roots.empty() ? std::vector{fs::current_path(error)} : searched_) {
        folders_.insert(root);
        for (const Path& package : package_folders(root)) {
            if (fs::is_directory(package, error)) folders_.insert(fs::canonical(package));
        }
    }
}

SourceLookup Sources::lookup() {
    return [this](const SourceSpan& span, std::string_view name) { return find(span, name); };
}

/// With its links followed, so that none leads outside.
std::optional<fs::path> Sources::if_allowed(const Path& path) const {
    std::error_code error;
    Path real = fs::canonical(path, error);
    const auto holds = [&](const Path& folder) { return std::ranges::mismatch(folder, real).in1 == folder.end(); };
    if (error || !is_source(real) || !fs::is_regular_file(real, error) || std::ranges::none_of(folders_, holds))
        return std::nullopt;
    return real;
}

/// Those whose path ends in all of a relative one, or in most of an absolute one, which may be another machine's.
std::set<fs::path> Sources::search_for(const Path& file) {
    if (!by_file_name_) {
        by_file_name_.emplace();
        std::error_code error;
        for (const Path& root : searched_) {
            for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error),
                 end;
                 entry != end; entry.increment(error)) {
                if (holds_no_sources(entry->path())) entry.disable_recursion_pending();
                if (is_source(entry->path())) by_file_name_->emplace(entry->path().filename(), entry->path());
            }
        }
    }
    std::set<Path> found;
    std::ptrdiff_t least = file.is_absolute() ? 2 : std::ranges::distance(file);
    for (auto [entry, end] = by_file_name_->equal_range(file.filename()); entry != end; ++entry) {
        const std::ptrdiff_t common = common_tail(file, entry->second);
        const std::optional<Path> allowed = common >= least ? if_allowed(entry->second) : std::nullopt;
        if (!allowed) continue;
        if (std::exchange(least, common) < common) found.clear();
        found.insert(*allowed);
    }
    return found;
}

/// GHC names a file as it was given, which under cabal and stack is from the package's folder.
std::set<fs::path> Sources::candidates_for(const Path& file) {
    std::set<Path> found;
    for (const Path& folder : folders_) {
        if (const auto allowed = if_allowed(folder / file)) found.insert(*allowed);
    }
    return found.empty() ? search_for(file.lexically_normal()) : found;
}

const Sources::Lines* Sources::find(const SourceSpan& span, std::string_view name) {
    if (!span.line()) return nullptr;
    std::string file(span.file());
    std::ranges::replace(file, '\\', '/');  // of a build on Windows
    const auto [candidates, is_new] = candidates_.try_emplace(file);
    if (is_new) candidates->second = candidates_for(file);

    std::vector<const Lines*> fitting;
    for (const Path& path : candidates->second) {
        const auto [lines, is_unread] = files_.try_emplace(path);
        if (is_unread) lines->second = lines_of_file(path);
        if (lines->second.size() >= span.last_line()) fitting.push_back(&lines->second);
    }
    if (fitting.size() > 1) {
        // Packages often have a file of one name, such as app/Main.hs. The name of a local binding is `outer.inner`.
        const std::string_view binding = name.substr(name.rfind('.') + 1);
        std::erase_if(fitting, [&](const Lines* lines) { return !contains((*lines)[*span.line() - 1], binding); });
        if (fitting.size() != 1) ambiguous_.insert(file);
    }
    return fitting.size() == 1 ? fitting.front() : nullptr;
}

}  // namespace heapscope
