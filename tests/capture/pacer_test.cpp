#include "capture/pacer.h"

#include "support/support.h"

namespace heapscope::test {

TEST_CASE("censuses reach the end of a run whose heap grows, within their budget", "[record]") {
    // A census at the end costs `last_cost`, and earlier ones less in proportion.
    const auto [length, last_cost] =
        GENERATE(table<Seconds, Seconds>({{0.15, 0.03}, {1, 0.03}, {10, 0.2}, {600, 2}, {600, 0.001}}));
    CAPTURE(length, last_cost);
    Seconds spent = 0;
    Seconds last = 0;
    int after_warm_up = 0;
    for (Seconds work = 0.002; work < length;) {
        const Seconds cost = last_cost * work / length;
        spent += cost;
        last = work;
        after_warm_up += work > length / 3 ? 1 : 0;
        work += std::max(0.002, census_interval(work + spent, spent, cost));
    }
    CHECK(last > 0.7 * length);
    CHECK(after_warm_up >= 4);
    CHECK(spent < 0.5 + 0.12 * length + last_cost);
}

}  // namespace heapscope::test
