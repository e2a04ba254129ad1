// Lengthens a running program's interval between censuses, so that a run of any length gets enough and not too many.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "parsers/model/units.h"

namespace heapscope {

/// After the program has worked for `busy`, of which censuses took `spent`, and if the next will take `cost`.
[[nodiscard]] Seconds census_interval(Seconds busy, Seconds spent, Seconds cost);

/// Whether this system lets a process write to the memory of its child.
[[nodiscard]] bool can_pace();
[[nodiscard]] std::vector<std::string> flags_for_pacing();

/// The runtime reads its number of ticks between censuses anew after each, and any number is valid. So the program goes
/// on unharmed whenever we stop.
class Pacer {
public:
    /// The process must have been started with those flags.
    explicit Pacer(pid_t process) : process_(process) {}

    /// `busy` is how long it has worked, and `resident` how much private memory it has.
    void adjust(Seconds busy, Bytes resident);

private:
    void find_ticks();

    pid_t process_;
    std::uint64_t ticks_address_ = 0;
    int searches_ = 0;
    Seconds interval_ = 0;
    Seconds busy_ = 0;
    Seconds spent_ = 0;  // on censuses, as estimated
};

}  // namespace heapscope
