#include "parsers/formats.h"

#include <array>

#include "parsers/eventlog/reader.h"
#include "parsers/executable/elf_file.h"
#include "parsers/executable/names_file.h"
#include "parsers/ghc_debug/reader.h"
#include "parsers/hp/reader.h"
#include "parsers/input/pasted.h"
#include "parsers/prof/reader.h"
#include "parsers/prof/row.h"
#include "parsers/resident.h"
#include "parsers/snapshot/file.h"
#include "parsers/statistics/reader.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::size_t start_bytes = 4096;
constexpr std::size_t searched_bytes = 16 << 20;  // of a log, for a report inside it

std::string_view start_of(Input& input, std::size_t size = start_bytes) { return input.peek(size).substr(0, size); }

/// A line that shows which format a text holds, and what stands before that format's own text on each line.
struct Landmark {
    FileKind format;
    std::string prefix;
    bool is_decorated;
};

std::optional<Landmark> find_landmark(std::string_view text) {
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view raw = take_until(rest, '\n');
        if (!contains(raw, "ticks") && !contains(raw, "SAMPLE_UNIT")) continue;
        const std::string line = plain_line(raw);
        const std::size_t report = contains(line, "ticks @") ? line.find("total time") : npos;
        const std::size_t start = std::min(report, line.find("SAMPLE_UNIT \""));
        if (start == npos) continue;
        const std::string prefix(trim_end(std::string_view(line).substr(0, start)));
        const std::string_view head = text.substr(0, text.size() - rest.size());
        return Landmark{start == report ? FileKind::Prof : FileKind::Hp, prefix,
                        !prefix.empty() || !is_plain_text(head)};
    }
    return std::nullopt;
}

void refuse_excerpt(std::string_view text) {
    if (contains(text, "END_SAMPLE "))
        throw Error(
            "this is a part of a heap profile without its header; it needs the four lines from JOB to VALUE_UNIT");
    const auto is_row = [](std::string_view line) {
        ProfRow row;
        std::string key;
        return std::ranges::any_of(std::array{false, true}, [&](bool exact) {
            return parse_prof_row(trim(plain_line(line)), {.is_tree = true, .has_source = true, .is_exact = exact}, row,
                                  key);
        });
    };
    bool has_rows = contains(text, "%time");
    while (!text.empty() && !has_rows) has_rows = is_row(take_until(text, '\n'));
    if (has_rows)
        throw Error(
            "this is a part of a .prof report without its head; it needs the lines from `total time` on, which say "
            "what its percentages are of");
}

/// For the formats whose first bytes tell.
std::optional<FileKind> format_by_signature(std::string_view start) {
    const std::array signatures{std::pair(&looks_like_executable, FileKind::Executable),
                                std::pair(&looks_like_snapshot, FileKind::Snapshot),
                                std::pair(&looks_like_resident, FileKind::Resident),
                                std::pair(&looks_like_names, FileKind::Executable),
                                std::pair(&looks_like_eventlog, FileKind::Eventlog),
                                std::pair(&looks_like_debug_census, FileKind::DebugCensus),
                                std::pair(&looks_like_json_report, FileKind::Prof)};
    for (const auto& [looks_like, format] : signatures) {
        if (looks_like(start)) return format;
    }
    return std::nullopt;
}

}  // namespace

std::optional<FileKind> detect_format(Input& input) {
    const std::string start(start_of(input));
    if (const auto format = format_by_signature(start)) return format;
    if (contains(start, "\r") && !contains(start, "\n") && !contains(start_of(input, searched_bytes), "\n"))
        throw Error("its lines end in a carriage return alone; convert it with tr '\\r' '\\n'");

    auto landmark = find_landmark(start);
    if (!landmark && looks_like_hp(start)) return FileKind::Hp;
    if (!landmark && looks_like_text_report(start)) return FileKind::Prof;
    if (!landmark && contains(start, std::string_view("\0", 1))) return std::nullopt;
    if (!landmark) {
        const std::string_view text = start_of(input, searched_bytes);
        landmark = find_landmark(text);
        if (!landmark && !mentions_statistics(text)) refuse_excerpt(start);
    }
    // Statistics can lie anywhere in a program's output, so any other text is searched for them.
    if (!landmark) return FileKind::Statistics;
    if (landmark->is_decorated) input = without_decoration(std::move(input), landmark->prefix);
    return landmark->format;
}

bool looks_like_profile(Input input) {
    const std::string_view start = start_of(input);
    if (start.starts_with('<') || start.starts_with('%')) return false;  // a picture or a page, whatever its labels say
    return format_by_signature(start) || looks_like_hp(start) || looks_like_text_report(start) ||
           find_landmark(start) || mentions_statistics(start_of(input, searched_bytes));
}

bool looks_like_baseline(Input& input) {
    const std::string_view start = start_of(input);
    return !looks_like_executable(start) && !looks_like_snapshot(start) && !looks_like_hp(start) &&
           contains(start, fmt::format("\"{}\"", baseline_key));
}

}  // namespace heapscope
