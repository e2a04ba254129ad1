#include "cli/io/output_paths.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "parsers/error.h"
#include "parsers/file_names.h"
#include "storage/identify.h"

namespace heapscope {

void refuse_overwriting(const std::string& output, const std::vector<std::string>& inputs, OutputKind kind) {
    struct stat target{};
    if (output == "-" || stat(output.c_str(), &target) != 0 || !S_ISREG(target.st_mode)) return;
    for (const std::string& input : inputs) {
        struct stat source{};
        const int status = input == "-" ? fstat(STDIN_FILENO, &source) : stat(input.c_str(), &source);
        if (status == 0 && source.st_dev == target.st_dev && source.st_ino == target.st_ino) {
            throw Error("{}: this is an input, so it will not be overwritten; choose another name for the output",
                        output);
        }
    }
    if (target.st_size == 0 || inherited_descriptor(output)) return;
    const StoredFile old = identify_file(output);
    if (kind == OutputKind::Baseline && old != StoredFile::Baseline)
        throw Error(
            "{}: this is not a baseline, so --save-baseline will not replace it; to compare with it, use --baseline",
            output);
    if (old == StoredFile::Other || kind == OutputKind::Baseline ||
        (kind == OutputKind::HeapProfile && old == StoredFile::ExportedProfile))
        return;
    constexpr std::array nouns{"", "profile", "profile", "baseline", "configuration"};
    throw Error(
        "{}: this is a {}, so it will not be overwritten; choose another name for the output, or remove the file first",
        output, nouns.at(static_cast<std::size_t>(old)));
}

std::vector<std::string> inputs_of(std::initializer_list<std::vector<std::string>> lists) {
    std::vector<std::string> all;
    for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

std::string default_output(const std::string& input, std::string_view ending) {
    return (input == "-" ? "heapscope" : stem_of(input)).append(ending);
}

}  // namespace heapscope
