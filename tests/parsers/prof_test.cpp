#include "support/support.h"

namespace heapscope::test {
namespace {

std::string report(std::string_view tree, std::string_view totals = "1.00 secs   (1000 ticks @ 1000 us, 1 processor)") {
    return fmt::format(
        "\tTue Mar  4 09:15 2025 Time and Allocation Profiling Report  (Final)\n\n\t   demo +RTS -p -RTS\n\n\ttotal "
        "time  = {}\n\ttotal alloc = 1,000 bytes  (excludes profiling overheads)\n\n{}",
        totals, tree);
}

std::string json_report(std::string_view label, std::string_view source) {
    std::string text = contents(awkward("json.prof"));
    text.replace(text.find("step"), 4, label);
    return text.replace(text.find("A.hs:3:1-9"), 10, source);
}

}  // namespace

TEST_CASE("a row is split in every layout", "[prof]") {
    const std::string current = "COST CENTRE MODULE SRC              no. entries  %time %alloc   %time %alloc\n";
    const std::string oldest = "COST CENTRE              MODULE          no.    entries  %time %alloc   %time %alloc\n";
    const auto [heading, names, label, module, source] =
        GENERATE_COPY(table<std::string, std::string, std::string, std::string, std::string>({
            {current, "a 1 b       M.N    my 2/A.hs:1:1-2 ", "a 1 b", "M.N", "my 2/A.hs:1:1-2"},
            {current, "日本 語        Main   <no location info>", "日本 語", "Main", "<no location info>"},
            {current, "f Main A.hs:3:1", "f", "Main", "A.hs:3:1"},
            {current, "main        :Main  <built-in>      ", "main", ":Main", "<built-in>"},
            {oldest, "aLabelThatIsLongerThanItsColumn Main       ", "aLabelThatIsLongerThanItsColumn", "Main", ""},
        }));
    const Profile profile = read_bytes(report(heading + names + "  17  5000000000  100.0  100.0   100.0  100.0\n"));
    CHECK(profile.diagnostics.complete());
    const Node& node = profile.tree->nodes.at(0);
    CHECK(profile.tree->centres.at(node.centre).identity() == CostCentre{label, module, source}.identity());
    CHECK(node.number == 17);
    CHECK(node.self == Cost{1000, 1000, 5e9});
}

TEST_CASE("old reports give the tick in milliseconds", "[prof]") {
    CHECK(read_bytes(report("", "2.00 secs   (100 ticks @ 20 ms)")).tree->tick == 0.02);
}

TEST_CASE("the children of a torn row do not pass for those of the row above", "[prof]") {
    const Profile profile =
        read_bytes(report("COST CENTRE MODULE no. entries %time %alloc %time %alloc\nMAIN MAIN 1 0 0.0 0.0 100.0 "
                          "100.0\n a Main 2 1 50.0 50.0 50.0 50.0\n b Ma\n  c Main 4 1 50.0 50.0 50.0 50.0\n"));
    const CallTree& tree = *profile.tree;
    CHECK(!profile.diagnostics.complete());
    CHECK(tree.centres[tree.nodes[tree.nodes.back().parent].centre].label == "(unreadable row)");
}

TEST_CASE("a cut report is never complete while cost is missing, and invents nothing", "[prof][property]") {
    const std::string file = GENERATE("shop-thunks-exact.prof", "shop-thunks-p.prof", "shop-thunks-pj.prof");
    const std::string whole = contents(sample(file));
    const CallTree all = *read_bytes(whole).tree;
    for (std::size_t length = whole.size() * 3 / 4; length < whole.size() - 3; length += 7) {
        const Profile cut = read_bytes(whole.substr(0, length));
        const auto& nodes = cut.tree->nodes;
        CAPTURE(file, length);
        REQUIRE(nodes.size() <= all.nodes.size());
        double missing = 0;
        for (const NodeId i : all.nodes.ids()) {
            if (i < nodes.size() && nodes[i].self != Cost{}) REQUIRE(nodes[i].self == all.nodes[i].self);
            if (i >= nodes.size()) missing += all.nodes[i].self.bytes;
        }
        if (missing > (all.rounded ? 0.01 * all.total.bytes : 0)) REQUIRE(!cut.diagnostics.complete());
    }
}

TEST_CASE("the invalid JSON that GHC writes is read", "[prof]") {
    const auto [written_label, written_source, label, source] =
        GENERATE(table<std::string, std::string, std::string, std::string>({
            {R"(we"ird)", "A.hs:1:1", R"(we"ird)", "A.hs:1:1"},
            {"a\tb.\\\\", R"(src\new\A.hs:1:1)", "a\tb.\\", R"(src\new\A.hs:1:1)"},
            {R"(main.\\)", R"(src\test\b.hs:1:1)", R"(main.\)", R"(src\test\b.hs:1:1)"},
            {R"(ok\"ay)", R"(src\\A.hs:1:1)", R"(ok"ay)", R"(src\A.hs:1:1)"},
        }));
    const CallTree tree = *read_bytes(json_report(written_label, written_source)).tree;
    CHECK(tree.centres[tree.nodes.at(1).centre].identity() == CostCentre{label, "Main", source}.identity());
}

TEST_CASE("a JSON report may lie in a retainer log, or be laid out anew", "[prof]") {
    const Profile inside = read_bytes("Retainer Profiling: 0, at 0.1 seconds\n" + contents(awkward("json.prof")) +
                                      "\nSET 9 = {<A.f,B.>>=>, <>}\n");
    const RetainerSet& set = inside.retainer_sets.at(9);
    CHECK(set.at(0).at(0).identity() == "f\nA\n");
    CHECK(set.at(0).at(1).identity() == ">>=\nB\n");
    CHECK(set.at(1).empty());
    const Profile sorted = read_bytes(
        R"({"cost_centres":[{"id":1,"label":"f"}],"profile":{"alloc":7,"children":[],"id":1},"total_alloc":7,"total_ticks":0})");
    CHECK(sorted.tree->nodes.at(0).self.bytes == 7);
}

TEST_CASE("every spelling of the runtime's statistics gives its figures", "[statistics]") {
    const std::string one_line =
        "out<<ghc: 114778680 bytes, 108 GCs, 2658048/5220864 avg/max bytes residency (6 samples), 15M in use, 0,000 "
        "INIT (0,000 elapsed), 0,025 MUT (0,342 elapsed), 0,128 GC (0,187 elapsed) :ghc>>\n";
    const RuntimeTotals totals = read_bytes(one_line).runtime->stated;
    CHECK(totals.allocated == 114778680);
    CHECK(totals.max_live == 5220864);
    CHECK(totals.memory_in_use == 15 << 20);
    CHECK(totals.gc_elapsed == 0.187);
    CHECK_THAT(error_of([&] { std::ignore = read_bytes(one_line + one_line); }),
               Contains("line 2: the statistics of a second run"));

    const std::string per_gc = contents(sample("shop-sessions.per-gc.txt"));
    CHECK(read_bytes(per_gc).runtime->live.size() == 7);
    CHECK(read_bytes(per_gc.substr(0, per_gc.find("(Gen:  0)", 2000) + 10)).diagnostics.condition ==
          Condition::Unfinished);
    const std::string summary = contents(sample("shop-sessions.s.txt"));
    const Profile cut = read_bytes(summary.substr(0, summary.find("Gen  1")));
    CHECK(cut.diagnostics.condition == Condition::Damaged);
    CHECK(!cut.runtime->stated.gc_count);
    for (const std::string_view place : {"101 colls", "Gen  0", "7,230,304", "m residency"}) {
        const Profile broken = read_bytes(std::string(summary).insert(summary.find(place) + 2, "log line\n"));
        CAPTURE(place);
        CHECK(broken.diagnostics.condition == Condition::Damaged);
    }
}

}  // namespace heapscope::test
