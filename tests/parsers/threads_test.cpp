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

TEST_CASE("a JSON report in GHC's layout gives the same tree as in any other, on any number of threads",
          "[prof][threads]") {
    std::mt19937 random(3);
    std::string report = "{\n\"program\": \"demo\",\n\"total_ticks\": 1,\n\"total_alloc\":1,\n\"profile\": ";
    std::size_t open = 0;
    for (std::size_t row = 0, depth = 0; row < 20'000;
         ++row, depth = 1 + random() % std::min<std::size_t>(depth + 1, 9)) {
        const bool is_first_child = open <= depth;
        for (; open > depth; --open) report += "]}\n";
        report += fmt::format(R"({}{{"id": {}, "entries": 1, "alloc": {}, "ticks": 0, "children": [)",
                              is_first_child ? "" : ",", random() % 50, random());
        ++open;
    }
    for (; open > 0; --open) report += "]}\n";
    report += "}\n";
    const Profile other_layout = read_bytes(R"({"program":)" + report.substr(report.find(':') + 1));
    const Profile read = read_bytes(report, {.threads = GENERATE(1U, 4U)});
    CHECK(read.diagnostics.complete());
    CHECK(std::ranges::equal(read.tree->nodes, other_layout.tree->nodes, [](const Node& a, const Node& b) {
        return a.parent == b.parent && a.centre == b.centre && a.self == b.self;
    }));

    const std::size_t middle = report.find('\n', report.size() / 2);
    const auto warning_for = [](const std::string& text) { return read_bytes(text).diagnostics.warnings.at(0); };
    CHECK_THAT(warning_for(report.substr(0, middle - 9)), Contains("the file ends here"));
    CHECK_THAT(warning_for(std::string(report).insert(middle, "\nkilled")),
               Contains(fmt::format("byte {}: this is not a stack", middle)));
    CHECK_THAT(warning_for(std::string(report).insert(middle, "]}")), Contains("this is not a stack"));
    CHECK_THAT(error_of([&] { read_bytes(report + report); }), Contains("more text follows"));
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
