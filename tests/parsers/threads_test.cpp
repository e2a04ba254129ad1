// The readers that spread their work over threads. These also run under ThreadSanitizer.
#include "support/support.h"

namespace heapscope::test {

TEST_CASE("the number of threads changes nothing in a .hp file", "[hp][threads]") {
    std::mt19937 random(1);
    std::string body;
    for (int sample = 1; sample < 600; ++sample) {
        body += fmt::format("BEGIN_SAMPLE {}.0\n", sample);
        for (int line = 0; line < 100; ++line)
            body += fmt::format("a rather long name for band {}\t{}\n", random() % (10 * sample), random() % 100'000);
        body += sample % 250 == 0 ? "torn\n" : fmt::format("END_SAMPLE {}.0\n", sample);
    }
    const Profile one = read_bytes(hp_file(body), {.threads = 1});
    const Profile four = read_bytes(hp_file(body), {.threads = 4});
    CHECK(one.heap->censuses.size() == 597);
    CHECK(band_names(*one.heap) == band_names(*four.heap));
    CHECK(by_name(*one.heap) == by_name(*four.heap));
    CHECK(one.diagnostics.warnings == four.diagnostics.warnings);
}

TEST_CASE("the number of threads changes nothing in a report", "[prof][threads]") {
    std::mt19937 random(2);
    std::string report =
        "Time and Allocation Profiling Report\n\ndemo +RTS -P -RTS\n\ntotal time = 40.0 secs (40000 ticks @ 1000 us)\n"
        "total alloc = 320,000 bytes\n\nCOST CENTRE            MODULE SRC no. entries %time %alloc %time %alloc ticks "
        "bytes\n\n";
    for (std::size_t row = 0, depth = 0; row < 40'000;
         ++row, depth = 1 + random() % std::min<std::size_t>(depth + 1, 9))
        report += fmt::format("{:23}Main   A.hs:1:1 {} 1 0.0 0.0 0.0 0.0 1 8\n",
                              fmt::format("{:{}}f{}", "", depth, random() % (row + 1)), row + 1);
    const Profile one = read_bytes(report, {.threads = 1});
    const Profile four = read_bytes(report, {.threads = 4});
    CHECK(one.diagnostics.complete());
    CHECK(one.tree->nodes.size() == 40'000);
    CHECK(std::ranges::equal(one.tree->nodes, four.tree->nodes, {}, &Node::parent, &Node::parent));
    CHECK(std::ranges::equal(one.tree->nodes, four.tree->nodes, {}, &Node::centre, &Node::centre));
    CHECK(std::ranges::equal(one.tree->centres, four.tree->centres, {}, &CostCentre::label, &CostCentre::label));
}

TEST_CASE("an error on one thread stops the others, and is the first in the file", "[hp][threads]") {
    std::string body;
    for (int sample = 1; sample < 60'000; ++sample)
        body +=
            fmt::format("BEGIN_SAMPLE 1.0\nA\t8\nEND_SAMPLE 1.0\n{}", sample % 25'000 == 0 ? "JOB \"other\"\n" : "");
    CHECK_THAT(error_of([&] { std::ignore = read_bytes(hp_file(body), {.threads = 4}); }),
               Contains("line 75007: a second profile"));
}

}  // namespace heapscope::test
