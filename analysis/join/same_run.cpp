#include "analysis/join/same_run.h"

#include <cmath>
#include <set>

#include "analysis/join/censuses.h"
#include "analysis/runtime/figures.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

using Sign = std::string_view;

/// The files quote and separate words in different ways, so only the other characters count.
std::string letters_of(std::string text) {
    std::erase_if(text, [](char c) { return is_blank(c) || c == '"' || c == '\'' || c == '\\'; });
    return text;
}

std::string_view program_of(const Profile& file) {
    return std::string_view(file.run.program).substr(0, file.run.program.find(' '));
}

bool is_walked(const Profile& file) { return file.heap && file.heap->is_walked; }

Sign commands_differ(const Profile& a, const Profile& b) {
    if (a.run.program.empty() || b.run.program.empty()) return "";
    // Without quoting, a blank in the program's name looks like the start of its arguments.
    const std::string first = letters_of(a.run.program + a.run.arguments);
    const std::string second = letters_of(b.run.program + b.run.arguments);
    if (program_of(a) != program_of(b)) return "their programs differ";
    // An unprofiled build's .hp gives only the program.
    const auto is_bare = [](const Profile& file) { return file.format == FileKind::Hp && file.run.rts_flags.empty(); };
    return !is_bare(a) && !is_bare(b) && first != second ? "their arguments differ" : "";
}

Sign flags_differ(const Profile& a, const Profile& b) {
    if (b.run.rts_flags.empty() || is_walked(a)) return "";
    if (a.format == FileKind::Hp && !b.run.has_flag("-h")) return "only one of them was run with a heap profile";
    std::set<std::string> first;
    std::set<std::string> second;
    for (const std::string& flag : a.run.rts_flags) first.insert(letters_of(flag));
    for (const std::string& flag : b.run.rts_flags) second.insert(letters_of(flag));
    // An eventlog lacks the flags from GHCRTS and from the build. The other files have them all.
    const bool agree =
        a.format == FileKind::Eventlog ? std::ranges::includes(second, first) : first.empty() || first == second;
    return agree ? "" : "their RTS flags differ";
}

/// An eventlog's date is in UTC and the others' in local time, but time zones differ by whole quarters of an hour.
bool is_time_zone(double offset) {
    return std::abs(offset) < 15 * 3600 && std::abs(std::remainder(offset, 900)) <= 150;
}

Sign dates_differ(const Profile& a, const Profile& b) {
    const auto start = a.run.timestamp();
    const auto other = b.run.timestamp();
    if (!start || !other || !a.diagnostics.complete()) return "";
    const auto apart = static_cast<double>(*other - *start);
    if (a.format == FileKind::Eventlog) {
        if (b.run.date_is_end && !a.runtime) return apart < -15 * 3600 ? "one ended before the other began" : "";
        return is_time_zone(apart - (b.run.date_is_end ? a.runtime->end : 0)) ? "" : "their dates differ";
    }

    constexpr double clock_change = 3600 + 60;
    if (apart < -clock_change) return "one ended before the other began";
    // A .hp file's length is CPU time, and even a service that only waits for its timer spends more than this share.
    constexpr double least_busy = 1.0 / 2000;
    const Seconds busy =
        std::max(a.heap && a.heap->closed ? *a.heap->closed : 0, b.tree ? b.tree->total.ticks * b.tree->tick : 0);
    return apart > clock_change + busy / least_busy ? "the report is dated long after the heap profile ended" : "";
}

Sign heaps_differ(const Profile& a, const Profile& b) {
    if (is_walked(a) || is_walked(b)) return a.heap && b.heap ? "their censuses differ" : "";
    if (a.heap && b.heap) return share_censuses(*a.heap, *b.heap) ? "" : "their censuses differ";
    if (b.has_censuses() && a.diagnostics.complete() && !a.run.ghc_version.empty())
        return "only one of them was run with a heap profile";
    if (!a.heap || !a.heap->closed || !b.runtime || !b.runtime->stated.mutator_cpu) return "";
    // A profiled build's .hp file counts the time of its censuses too.
    const RuntimeTotals& stated = b.runtime->stated;
    const auto exceeds = [](Seconds longer, Seconds shorter) { return longer > 1.5 * shorter + 0.1; };
    return exceeds(*stated.mutator_cpu, *a.heap->closed) ||
                   exceeds(*a.heap->closed, stated.total_cpu.value_or(*stated.mutator_cpu))
               ? "they ran for different times"
               : "";
}

Sign allocations_differ(const Profile& a, const Profile& b) {
    const auto allocated = [](const Profile& file) {
        return file.runtime && file.diagnostics.complete() ? measure(*file.runtime).totals.allocated : std::nullopt;
    };
    const auto first = allocated(a);
    const auto second = allocated(b);
    if (first && second) return std::abs(*first - *second) > 0.01 * *second ? "they allocated different amounts" : "";
    // A report leaves out the profiling headers, so it can only count less.
    const Profile& report = first ? b : a;
    const auto counted = first ? first : second;
    return counted && report.tree && report.tree->total.bytes > 1.01 * *counted + 1e6
               ? "they allocated different amounts"
               : "";
}

}  // namespace

std::string_view sign_of_two_runs(const Profile& a, const Profile& b) {
    if (b.format == FileKind::Snapshot && a.format != FileKind::DebugCensus)
        return a.run.program.empty() || program_of(a) == program_of(b) ? "" : "their programs differ";
    if (a.format == b.format && a.format != FileKind::Executable) return "a run writes only one file of this kind";
    if (b.format >= FileKind::Resident && a.format != FileKind::DebugCensus)
        return "";  // its reader has held it against the addresses
    if (a.format == FileKind::DebugCensus || b.format == FileKind::DebugCensus)
        return "a ghc-debug census joins only others of its kind";
    for (const auto differ : {commands_differ, flags_differ, dates_differ, heaps_differ, allocations_differ}) {
        if (const Sign sign = differ(a, b); !sign.empty()) return sign;
    }
    return "";
}

}  // namespace heapscope
