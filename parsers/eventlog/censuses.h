// Assembles an eventlog's heap samples.
#pragma once

#include "parsers/eventlog/cost_centres.h"
#include "parsers/model/census_builder.h"
#include "parsers/model/profile.h"

namespace heapscope {

class CensusCollector {
public:
    /// Before GHC 8.10 a sample had no end event, and ran up to the next one.
    CensusCollector(Diagnostics& diagnostics, bool samples_have_ends)
        : diagnostics_(diagnostics), samples_have_ends_(samples_have_ends) {}

    void begin_profile(const Event& event);
    void begin_sample(const Event& event);
    void add_band(const Event& event);
    void end_sample();

    /// Gives up the census that is open, if any, and returns its time.
    std::optional<Seconds> abandon();
    /// At the log's end marker.
    void close();

    /// Nothing if the run had no heap profile.
    [[nodiscard]] std::optional<Heap> finish(const CostCentreTable& centres, const Run& run);

private:
    enum class State : std::uint8_t { Between, Inside, Lost };

    void lose(Seconds time, std::string_view cause);

    Diagnostics& diagnostics_;
    bool samples_have_ends_;
    std::optional<Heap> heap_;
    bool times_are_lost_ = false;

    NameTable keys_;              // a name, or the ids of a stack
    std::vector<bool> is_stack_;  // by key
    CensusBuilder census_;
    State state_ = State::Between;
    Seconds time_ = 0;
};

}  // namespace heapscope
