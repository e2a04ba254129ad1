#include "storage/project.h"

#include <glob.h>

#include <fstream>
#include <span>
#include <utility>

#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// In both formats, a field goes on over the lines that are indented, and in YAML over those that start with a dash.
std::vector<std::string> words_of_field(const std::vector<std::string>& lines, std::string_view field,
                                        std::string_view comment) {
    std::vector<std::string> words;
    bool is_inside = false;
    for (std::string_view line : lines) {
        line = trim_end(line.substr(0, line.find(comment)));
        if (!line.empty() && !is_blank(line.front()) && line.front() != '-')
            is_inside = trim(take_until(line, ':')) == field;
        if (!is_inside) continue;
        // Commas part the entries, except within the braces of a glob.
        std::string word;
        bool is_quoted = false;
        for (const char c : std::string(line) + ' ') {
            const bool parts = is_blank(c) || c == '[' || c == ']' ||
                               (c == ',' && std::ranges::count(word, '{') == std::ranges::count(word, '}'));
            if (c == '"' || c == '\'') {
                is_quoted = !is_quoted;
            } else if (is_quoted || !parts) {
                word += c;
            } else if (std::string whole = std::exchange(word, ""); !whole.empty() && whole != "-") {
                words.push_back(std::move(whole));
            }
        }
    }
    return words;
}

std::vector<std::filesystem::path> matches_of(const std::filesystem::path& root, const std::string& pattern) {
    std::string folder;
    for (const char c : (root / "").string())
        folder += contains("*?[{\\", {&c, 1}) ? std::string{'\\', c} : std::string{c};
    glob_t found{};
    glob((pattern.starts_with('/') ? pattern : folder + pattern).c_str(), GLOB_BRACE, nullptr, &found);
    const std::span names(found.gl_pathv, found.gl_pathc);
    std::vector<std::filesystem::path> paths(names.begin(), names.end());
    globfree(&found);
    return paths;
}

}  // namespace

std::vector<std::string> lines_of_file(const std::filesystem::path& path) {
    std::vector<std::string> lines;
    if (std::error_code ignored; std::filesystem::file_size(path, ignored) > limits::source_bytes.most) return lines;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) lines.emplace_back(trim_end(line));
    if (!lines.empty() && lines.front().starts_with("\xEF\xBB\xBF")) lines.front().erase(0, 3);
    return lines;
}

std::vector<std::filesystem::path> package_folders(const std::filesystem::path& root) {
    std::vector<std::filesystem::path> folders;
    const auto add = [&](const char* file, std::string_view field, std::string_view comment) {
        for (const std::string& pattern : words_of_field(lines_of_file(root / file), field, comment)) {
            for (const std::filesystem::path& match : matches_of(root, pattern))
                folders.push_back(match.extension() == ".cabal" ? match.parent_path() : match);
        }
    };
    add("cabal.project", "packages", "--");
    add("cabal.project", "optional-packages", "--");
    add("stack.yaml", "packages", "#");
    return folders;
}

}  // namespace heapscope
