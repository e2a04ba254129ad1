#include "parsers/read.h"

#include "parsers/baseline/reader.h"
#include "parsers/error.h"
#include "parsers/eventlog/reader.h"
#include "parsers/hp/reader.h"
#include "parsers/input/decode.h"
#include "parsers/model/band_name.h"
#include "parsers/prof/reader.h"
#include "parsers/snapshot/reader.h"
#include "parsers/statistics/reader.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

Profile read_any_format(Input& input, const ReadOptions& options) {
    const std::string_view start = input.peek(4096).substr(0, 4096);
    if (trim(start).empty())
        throw Error(
            "the file is empty; GHC writes a report only at exit, so the program probably did not exit normally");
    if (looks_like_eventlog(start)) return read_eventlog(input, options);
    if (looks_like_snapshot(start)) return read_snapshot(input);
    if (looks_like_hp(start)) return read_hp(input, options);
    if (looks_like_baseline(start)) return read_baseline(input);
    if (looks_like_prof(start)) return read_prof(input, options);
    // Statistics can lie anywhere in a program's output, so any other text is searched for them.
    if (start.find('\0') == std::string_view::npos) {
        if (auto statistics = read_statistics(input)) return std::move(*statistics);
    }
    throw Error(
        "this is not a GHC profile: not a .hp, .prof or eventlog, a ghc-debug census, or the output of +RTS -s");
}

Profile read_input(const std::string& name, Input& input, const ReadOptions& options) {
    Profile profile = about_file(name, [&] { return read_any_format(input, options); });
    profile.file = name;
    Diagnostics& diagnostics = profile.diagnostics;
    if (diagnostics.unlisted > 0)
        diagnostics.warnings.push_back(fmt::format("and {} more such places", diagnostics.unlisted));
    if (input.was_cut())
        diagnostics.append({Condition::Damaged, {"its packed data is cut short; what came after is lost"}});
    for (std::string& warning : diagnostics.warnings) warning = fmt::format("{}: {}", name, warning);
    return profile;
}

std::string name_of(const std::string& path) { return path == "-" ? "standard input" : path; }

}  // namespace

Profile read_profile(const std::string& name, std::unique_ptr<Source> source, const ReadOptions& options) {
    Input input = about_file(name, [&] { return decode(std::move(source)); });
    return read_input(name, input, options);
}

Profile read_file(const std::string& path, const ReadOptions& options) {
    return std::move(read_files({path}, options).front());
}

std::vector<Profile> read_files(const std::vector<std::string>& paths, ReadOptions options) {
    // An eventlog keeps only the IPE records that are needed, so it waits until the other files have said which those
    // are.
    std::vector<Profile> profiles(paths.size());
    std::vector<std::pair<std::size_t, Input>> eventlogs;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        Input input = about_file(name_of(paths[i]), [&] { return decode(file_source(paths[i], options.progress)); });
        if (looks_like_eventlog(input.peek(4))) {
            eventlogs.emplace_back(i, std::move(input));
            continue;
        }
        profiles[i] = read_input(name_of(paths[i]), input, options);
        if (profiles[i].heap) options.info_tables_wanted.merge(addresses_in(*profiles[i].heap));
    }
    for (auto& [i, input] : eventlogs) profiles[i] = read_input(name_of(paths[i]), input, options);
    return profiles;
}

}  // namespace heapscope
