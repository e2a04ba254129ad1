#include "capture/plan.h"

#include <cstdlib>

#include "capture/pacer.h"
#include "parsers/band_names.h"
#include "parsers/command_line.h"
#include "parsers/error.h"
#include "parsers/model/run.h"
#include "parsers/run_folder.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// Those that the program has anyway, from its build, its environment and its arguments.
std::vector<std::string> own_flags(const Command& program, const Build& build) {
    const char* const variable = std::getenv("GHCRTS");  // NOLINT(concurrency-mt-unsafe): nothing sets any
    const std::string text = build.built_in_flags + " " + (variable != nullptr ? variable : "");
    const std::vector<std::string_view> words = split_words(text);
    std::vector<std::string> flags(words.begin(), words.end());
    if (build.access == FlagAccess::Environment) return flags;
    const std::vector<std::string_view> argv(program.arguments.begin(), program.arguments.end());
    std::ranges::copy(run_of_argv(argv).rts_flags, std::back_inserter(flags));
    return flags;
}

Breakdown best_breakdown(const Build& build) {
    if (build.profiled) return Breakdown::Stack;
    return build.ghc >= GhcVersion{9, 2} && build.has_fixed_addresses ? Breakdown::InfoTable : Breakdown::ClosureType;
}

std::string flag_for(Breakdown breakdown, const Build& build) {
    const std::string flag = fmt::format("-h{}", breakdown_letters.at(static_cast<std::size_t>(breakdown) - 1));
    GhcVersion since{};
    if (breakdown == Breakdown::InfoTable) since = {9, 2};
    if (breakdown == Breakdown::Era) since = {9, 10};
    if (build.ghc < since)
        throw Error("+RTS {} needs GHC {}.{}, and this was built by {}.{}", flag, since.major, since.minor,
                    build.ghc.major, build.ghc.minor);
    if (!build.profiled && breakdown != Breakdown::InfoTable && breakdown != Breakdown::ClosureType)
        throw Error("+RTS {} needs a profiled build; build it with -prof", flag);
    return flag;
}

void add_censuses(Plan& plan, const Build& build, const Request& request, const Run& own) {
    if (build.access == FlagAccess::Safe) {
        if (request.census_every) throw Error("--repeatable needs control of the censuses; link it with -rtsopts");
        plan.shortfalls.emplace_back(
            "this build takes a census only every 0.1 s; link it with -rtsopts to have as many as the run needs");
    } else if (request.census_every) {
        // Without the timer, threads take their turns by allocation too.
        plan.flags.insert(plan.flags.end(), {"-V0", "-i0"});
        if (own.has_flag("-A") || own.has_flag("-M")) {
            plan.shortfalls.emplace_back(
                "the program sets its own -A or -M, so it keeps its nursery, and each collection is a census");
        } else {
            plan.flags.push_back(fmt::format("-A{}", *request.census_every));
        }
    } else if (can_pace()) {
        plan.is_paced = true;
        const std::vector<std::string> flags = flags_for_pacing();
        plan.flags.insert(plan.flags.end(), flags.begin(), flags.end());
    }
}

std::vector<std::string> flags_for_collections(const Build& build, const Run& own, const std::string& stem) {
    // The ticks of a time profile can garble an eventlog.
    if (build.has_eventlog && !build.profiled) return {"-l-agu", "-ol" + stem + ".eventlog"};
    // The runtime writes only one file of statistics.
    const bool has_statistics = own.has_flag("-s") || own.has_flag("-S") || own.has_flag("-t");
    if (build.access == FlagAccess::Safe || build.access == FlagAccess::None || has_statistics) return {};
    return {"-S" + stem + ".txt"};
}

/// Empty if the runtime can take them.
std::string_view why_no_censuses(const Build& build, const Run& own) {
    if (build.access == FlagAccess::None)
        return "it takes no RTS flags, so it cannot be profiled; link it with -rtsopts";
    if (build.access == FlagAccess::Safe && !build.profiled)
        return "this build takes no censuses; link it with -rtsopts";
    return is_nonmoving(own) && build.ghc < GhcVersion{9, 8}
               ? "its nonmoving collector takes no censuses; run it without -xn"
               : "";
}

/// Our own walk of the heap takes the censuses if it can. Throws if the request needs the runtime's.
void do_without_censuses(Plan& plan, const Request& request, std::string_view obstacle) {
    plan.takes_censuses = plan.takes_snapshots;
    const bool can_do_without = plan.takes_censuses
                                    ? request.breakdown.value_or(Breakdown::InfoTable) == Breakdown::InfoTable
                                    : !plan.flags.empty() && !request.breakdown;
    if (!can_do_without || request.census_every) throw Error("{}", obstacle);
    if (!plan.takes_censuses) plan.shortfalls.push_back(fmt::format("{} to see what the heap holds", obstacle));
}

}  // namespace

Plan plan_run(const Command& program, const Build& build, const Request& request, const std::filesystem::path& folder) {
    const std::string stem = folder / recorded_stem;
    if (build.access == FlagAccess::Environment && contains(stem, " "))
        throw Error(
            "it takes RTS flags only from GHCRTS, which cannot hold a folder with a blank; choose another with -o");
    const Run own{.rts_flags = own_flags(program, build)};
    if (own.has_flag("-po") || own.has_flag("-ol"))
        throw Error(
            "its own RTS flag -po or -ol would send the profile elsewhere; remove that, and name the folder with -o");
    Plan plan{.takes_snapshots = build.no_snapshots.empty() && !request.no_snapshots && !request.time_only};
    if (!build.no_snapshots.empty() && !request.no_snapshots && !request.time_only)
        plan.shortfalls.push_back("no snapshots can show what keeps memory alive: " + build.no_snapshots);
    plan.flags = flags_for_collections(build, own, stem);
    if (build.profiled) plan.flags.insert(plan.flags.end(), {"-P", "-L200", "-po" + stem});
    if (request.time_only) {
        if (plan.flags.empty())
            throw Error("it can give neither its collections nor a time profile; link it with -rtsopts");
        return plan;
    }

    if (const std::string_view obstacle = why_no_censuses(build, own); !obstacle.empty()) {
        do_without_censuses(plan, request, obstacle);
        return plan;
    }

    // A second breakdown is fatal to the runtime.
    const Breakdown chosen = infer_breakdown(own.rts_flags, {});
    if (chosen != Breakdown::Unknown && request.breakdown.value_or(chosen) != chosen)
        throw Error("its own RTS flags already choose a heap profile by {}; remove that flag", option_word(chosen));
    if (chosen == Breakdown::Unknown)
        plan.flags.push_back(flag_for(request.breakdown.value_or(best_breakdown(build)), build));
    plan.writes_hp_here = build.ghc < GhcVersion{9, 2};
    if (!plan.writes_hp_here && !build.profiled) plan.flags.push_back("-po" + stem);
    add_censuses(plan, build, request, own);
    return plan;
}

}  // namespace heapscope
