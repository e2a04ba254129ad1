#include "parsers/run_folder.h"

#include "parsers/error.h"
#include "parsers/input/decode.h"
#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::string_view run_heading = "heapscope-run";
constexpr std::string_view run_format = "1";

}  // namespace

std::string write_run_index(const RunIndex& index) {
    std::string text = fmt::format("{}\t{}\n", run_heading, run_format);
    for (const std::string& name : index.inputs) text += "input\t" + name + "\n";
    for (const std::string& name : index.others) text += "other\t" + name + "\n";
    return text;
}

std::optional<RunIndex> read_run_index(const std::filesystem::path& folder) {
    const std::string path = folder / run_index_name;
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
    return with_context(path, [&] {
        Input input = decode(file_source(path, nullptr));
        std::string_view heading = input.next_line().value_or("");
        if (take_until(heading, '\t') != run_heading)
            throw Error("this is not the index of a run folder; record the run again");
        if (heading != run_format) throw Error("this run was recorded by a later heapscope, so upgrade");
        RunIndex index;
        while (auto line = input.next_line()) {
            limits::folder_files.enforce(input.line_number());
            const std::string_view role = take_until(*line, '\t');
            if (contains(*line, "/")) throw Error("line {} names a file outside the folder", input.line_number());
            if (!line->empty()) (role == "input" ? index.inputs : index.others).emplace_back(*line);
        }
        return index;
    });
}

std::vector<std::string> with_folders_opened(const std::vector<std::string>& paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        const auto index = read_run_index(path);
        if (!index) {
            files.push_back(path);
            continue;
        }
        if (index->inputs.empty()) throw Error("{}: the program left no profile in this run", path);
        for (const std::string& name : index->inputs) files.push_back(std::filesystem::path(path) / name);
    }
    return files;
}

}  // namespace heapscope
