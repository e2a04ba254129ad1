#include "parsers/read.h"

#include "parsers/error.h"
#include "parsers/hp/reader.h"
#include "parsers/input/decode.h"
#include "parsers/prof/reader.h"
#include "parsers/statistics/reader.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

Profile read_any_format(Input& input, const ReadOptions& options) {
    const std::string_view start = input.peek(4096).substr(0, 4096);
    if (trim(start).empty())
        throw Error(
            "the file is empty; GHC writes a report only at exit, so the program probably did not exit normally");
    if (looks_like_hp(start)) return read_hp(input, options);
    if (looks_like_prof(start)) return read_prof(input, options);
    // Statistics can lie anywhere in a program's output, so any other text is searched for them.
    if (start.find('\0') == std::string_view::npos) {
        if (auto statistics = read_statistics(input)) return std::move(*statistics);
    }
    throw Error(
        "this is not a GHC profile: not a .hp, .prof or eventlog, a ghc-debug census, or the output of +RTS -s");
}

}  // namespace

Profile read_profile(const std::string& name, std::unique_ptr<Source> source, const ReadOptions& options) {
    return about_file(name, [&] {
        Input input = decode(std::move(source));
        Profile profile = read_any_format(input, options);
        profile.file = name;
        Diagnostics& diagnostics = profile.diagnostics;
        if (diagnostics.unlisted > 0)
            diagnostics.warnings.push_back(fmt::format("and {} more such places", diagnostics.unlisted));
        if (input.was_cut())
            diagnostics.append({Condition::Damaged, {"its packed data is cut short; what came after is lost"}});
        for (std::string& warning : diagnostics.warnings) warning = fmt::format("{}: {}", name, warning);
        return profile;
    });
}

Profile read_file(const std::string& path, const ReadOptions& options) {
    const std::string name = path == "-" ? "standard input" : path;
    return read_profile(name, about_file(name, [&] { return file_source(path, options.progress); }), options);
}

std::vector<Profile> read_files(const std::vector<std::string>& paths, const ReadOptions& options) {
    std::vector<Profile> profiles;
    for (const std::string& path : paths) profiles.push_back(read_file(path, options));
    return profiles;
}

}  // namespace heapscope
