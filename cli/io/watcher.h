// Shows a run in progress.
#pragma once

#include "analysis/compare/policy.h"
#include "parsers/hp/follower.h"

namespace heapscope {

class Watcher {
public:
    /// `executable` names the bands of -hi, and may be empty. `shares_output` leaves standard output to the program.
    Watcher(std::string path, std::string executable, Policy policy, bool shares_output)
        : follower_(std::move(path)),
          executable_(std::move(executable)),
          policy_(std::move(policy)),
          shares_output_(shares_output) {}

    /// Draws the view again on a terminal, and else prints a line, if there is anything new.
    void refresh();
    [[nodiscard]] bool has_finished() const { return follower_.has_finished(); }

private:
    HpFollower follower_;
    std::string executable_;
    Policy policy_;
    bool shares_output_;
    Profile names_{.format = FileKind::Executable};
    std::set<std::uint64_t> named_;
};

}  // namespace heapscope
