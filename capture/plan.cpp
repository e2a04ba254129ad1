#include "capture/plan.h"

#include <cstdlib>

#include "capture/pacer.h"
#include "parsers/band_names.h"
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
    bool is_for_runtime = false;
    for (const std::string& argument : program.arguments) {
        if (argument == "--" || argument == "--RTS" || build.access == FlagAccess::Environment) break;
        if (is_for_runtime) flags.push_back(argument);
        is_for_runtime = argument == "+RTS" || (is_for_runtime && argument != "-RTS");
    }
    return flags;
}

Breakdown best_breakdown(const Build& build) {
    if (build.profiled) return Breakdown::Stack;
    return build.ghc >= GhcVersion{9, 2} && build.has_fixed_addresses ? Breakdown::InfoTable : Breakdown::ClosureType;
}

std::string flag_for(Breakdown breakdown, const Build& build) {
    const std::string flag =
        fmt::format("-h{}", std::string_view(" cmdyrbTie").at(static_cast<std::size_t>(breakdown)));
    const GhcVersion since = breakdown == Breakdown::InfoTable ? GhcVersion{9, 2}
                             : breakdown == Breakdown::Era     ? GhcVersion{9, 10}
                                                               : GhcVersion{};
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
    // The runtime writes only one file of statistics.
    const bool has_statistics = own.has_flag("-s") || own.has_flag("-S") || own.has_flag("-t");
    Plan plan{.takes_snapshots = build.no_snapshots.empty() && !request.no_snapshots && !request.time_only};
    if (!build.no_snapshots.empty() && !request.no_snapshots && !request.time_only)
        plan.shortfalls.push_back("no snapshots can show what keeps memory alive: " + build.no_snapshots);
    // The ticks of a time profile can garble an eventlog.
    if (build.has_eventlog && !build.profiled) {
        plan.flags = {"-l-agu", "-ol" + stem + ".eventlog"};
    } else if (build.access != FlagAccess::Safe && build.access != FlagAccess::None && !has_statistics) {
        plan.flags = {"-S" + stem + ".txt"};
    }
    if (build.profiled) plan.flags.insert(plan.flags.end(), {"-P", "-L200", "-po" + stem});
    if (request.time_only) {
        if (plan.flags.empty())
            throw Error("it can give neither its collections nor a time profile; link it with -rtsopts");
        return plan;
    }

    const bool is_nonmoving = own.has_flag("-xn") || own.has_flag("--nonmoving-gc");
    const std::string_view obstacle =
        build.access == FlagAccess::None ? "it takes no RTS flags, so it cannot be profiled; link it with -rtsopts"
        : build.access == FlagAccess::Safe && !build.profiled ? "this build takes no censuses; link it with -rtsopts"
        : is_nonmoving && build.ghc < GhcVersion{9, 8} ? "its nonmoving collector takes no censuses; run it without -xn"
                                                       : "";
    if (!obstacle.empty()) {
        plan.takes_censuses = plan.takes_snapshots;
        const bool can_do_without = plan.takes_censuses
                                        ? request.breakdown.value_or(Breakdown::InfoTable) == Breakdown::InfoTable
                                        : !plan.flags.empty() && !request.breakdown;
        if (!can_do_without || request.census_every) throw Error("{}", obstacle);
        if (!plan.takes_censuses) plan.shortfalls.push_back(fmt::format("{} to see what the heap holds", obstacle));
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
