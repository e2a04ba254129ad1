#include "render/describe/run.h"

#include "render/text/words.h"

namespace heapscope {

Document start_document(const Profile& profile, const std::string& subject) {
    const Run& run = profile.run;
    Section section{.key = "run",
                    .facts = {
                        {{"program", ""}, if_given(run.program)},
                        {{"command", "Command", Unit::Name}, if_given(run.command)},
                        {{"date", "Date"}, if_given(run.date)},
                        {{"ghc_version", "GHC"}, if_given(run.ghc_version)},
                    }};
    return {.title = title_for(run, subject), .diagnostics = profile.diagnostics, .sections = {std::move(section)}};
}

}  // namespace heapscope
