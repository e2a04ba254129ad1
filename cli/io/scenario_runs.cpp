#include "cli/io/scenario_runs.h"

#include <cstdlib>

#include "capture/build_tools.h"
#include "capture/recording.h"
#include "cli/io/messages.h"
#include "cli/io/run_folder.h"
#include "parsers/file_names.h"
#include "parsers/strings.h"
#include "storage/load.h"

namespace heapscope {

ScenarioRuns::~ScenarioRuns() {
    std::error_code ignored;
    if (is_temporary_) std::filesystem::remove_all(folder_, ignored);
}

std::vector<Analysis> ScenarioRuns::next(const Scenario& scenario) {
    if (!scenario.command.empty()) return {record(scenario)};
    std::vector<Analysis> runs;
    for (const auto& paths : group_by_stem(scenario.files))
        runs.push_back(load_run(paths, input_.selection, input_.reading));
    return runs;
}

Analysis ScenarioRuns::record(const Scenario& scenario) {
    if (folder_.empty()) {
        std::string name = std::filesystem::temp_directory_path() / "heapscope-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) throw Error("{}: {}", name, std::generic_category().message(errno));
        folder_ = name;
        is_temporary_ = true;
    }
    const Request request = scenario.time_only
                                ? Request{.time_only = true}
                                : Request{.census_every = scenario.census_every.value_or(usual_census_allocation)};
    Program& program = programs_[scenario.name];
    if (++program.runs == 1) {
        program.command = program_behind(scenario.command, {});  // a profiled build would have other pauses
        program.build = probe_build(program.command);
    }
    print_message(fmt::format("running {}{}", scenario.name, program.runs > 1 ? " again" : ""));
    std::string name;
    for (const char c : scenario.name)
        name += is_alphanumeric(c) || c == '-' || c == '_' ? std::string(1, c)
                                                           : fmt::format("+{:02x}", static_cast<unsigned char>(c));
    if (program.runs > 1) name += fmt::format(".{}", program.runs);
    NewRunFolder folder(folder_ / name);
    const Plan plan = plan_run(program.command, program.build, request, folder.path());
    for (const std::string& shortfall : plan.shortfalls) {
        if (program.runs == 1) print_warning(fmt::format("scenario {}: {}", scenario.name, shortfall));
    }
    const Ending ending = record_run(program.command, program.build, plan, folder.path(), {.is_redirected = true});
    if (!ending.failure.empty() || ending.was_stopped || folder.profiles().empty()) {
        folder.commit(true);
        // An Error would end only this scenario.
        if (ending.was_stopped) throw std::runtime_error("interrupted");
        throw Error("its program {}", ending.failure.empty() ? "left no profile" : ending.failure);
    }
    std::vector<Profile> files = folder.read_with_names(program.command.path);
    folder.commit(false);
    return {std::move(files), input_.selection};
}

}  // namespace heapscope
