// Makes sure that runs can be compared, and that their keys match.
#pragma once

#include <set>
#include <span>

#include "analysis/compare/baseline.h"
#include "analysis/stable_key.h"

namespace heapscope {

/// The RTS flags but for those that only say how often to sample or where to write.
[[nodiscard]] std::set<std::string> telling_flags(const std::vector<std::string>& rts_flags);

/// One run can have whole stacks where another has them cut by -L. Then all are cut alike, for comparing only.
class Alignment {
public:
    Alignment() = default;
    /// Throws if the runs' breakdowns differ.
    Alignment(const Measurements& now, std::span<const Baseline> baselines);

    /// The key that a band with this name is compared under.
    [[nodiscard]] Name key_of(const Name& name) const { return cut(stable_key(name)); }
    [[nodiscard]] std::shared_ptr<const Measurements> apply(std::shared_ptr<const Measurements> run) const;

    /// About other differences between the runs that can move the figures.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

    [[nodiscard]] bool arguments_differ() const { return arguments_differ_; }

private:
    [[nodiscard]] Name cut(const Name& key) const;

    std::size_t stack_length_ = SIZE_MAX;
    std::vector<std::string> warnings_;
    bool arguments_differ_ = false;
};

}  // namespace heapscope
