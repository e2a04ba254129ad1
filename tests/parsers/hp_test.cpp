#include "parsers/band_names.h"
#include "parsers/quantity.h"
#include "support/support.h"

namespace heapscope::test {

TEST_CASE("a band keeps its name and its full size", "[hp]") {
    const auto [line, name, bytes] = GENERATE(table<std::string, std::string, Bytes>({
        {"THUNK\t4096", "THUNK", 4096},
        {"A\t0", "A", 0},
        {"A\t9999999", "A", 9'999'999},
        {"A\t12345678", "A", 12'345'678},
        {"ARR_WORDS\t6000000000", "ARR_WORDS", 6'000'000'000},
        {"(7)a\tb/main\t16", "(7)a\tb/main", 16},
        {"Map k v   24  ", "Map k v", 24},
        {"MARK\t8", "MARK", 8},
        {"END_SAMPLE\t8", "END_SAMPLE", 8},
        {"größe\t8\r", "größe", 8},
    }));
    CAPTURE(line);
    // The second time, the name is known and takes the quick way.
    const Profile profile = read_bytes(
        hp_file(fmt::format("BEGIN_SAMPLE 1.0\n{0}\nEND_SAMPLE 1.0\nBEGIN_SAMPLE 2.0\n{0}\nEND_SAMPLE 2.0\n", line)));
    CHECK(profile.diagnostics.complete());
    CHECK(by_name(*profile.heap) == std::vector<std::map<std::string, Bytes>>(2, {{name, bytes}}));
}

TEST_CASE("a bad line costs its census and no other", "[hp]") {
    const std::string line = GENERATE("B\t-5", "B\t1e9", "B\tNaN", "B\t18446744073709551000",
                                      "B\t99999999999999999999999", "B", "B\t9007199254740992\nC\t9007199254740992",
                                      "B\t3BEGIN_SAMPLE 2.0", "BBEGIN_SAMPLE 2", "END_SAMPLE 7.0", "\t5");
    CAPTURE(line);
    const Profile profile =
        read_bytes(hp_file(fmt::format("BEGIN_SAMPLE 1.0\nA\t1\nEND_SAMPLE 1.0\nBEGIN_SAMPLE "
                                       "2.0\nLost\t2\n{}\nEND_SAMPLE 2.0\nBEGIN_SAMPLE 3.0\nA\t3\nEND_SAMPLE 3.0\n",
                                       line)));
    CHECK(profile.diagnostics.condition == Condition::Damaged);
    CHECK_THAT(profile.diagnostics.warnings.at(0), Contains("input: line 1"));
    CHECK(band_names(*profile.heap) == Strings{"A"});
    CHECK(by_name(*profile.heap) == std::vector<std::map<std::string, Bytes>>{{{"A", 1}}, {{"A", 3}}});
}

TEST_CASE("an empty sample between others is a real zero", "[hp]") {
    const Profile profile =
        read_bytes(hp_file("BEGIN_SAMPLE 1.0\nA\t5\nEND_SAMPLE 1.0\nBEGIN_SAMPLE 2.0\nEND_SAMPLE 2.0\n"));
    REQUIRE(profile.heap->censuses.size() == 2);
    CHECK(profile.heap->censuses[1].total == 0);
    CHECK(profile.heap->closed == 1000);
}

TEST_CASE("the job may hold quotes and line breaks", "[hp]") {
    CHECK(read_bytes(hp_file("", R"(demo say""hi"" +RTS -hy)")).run.whole_command == R"(demo say"hi" +RTS -hy)");
    const Profile windows = read_file(awkward("windows-job.hp"));
    CHECK(windows.run.program == "demo");
    CHECK(windows.run.rts_flags == Strings{"-hc"});
}

TEST_CASE("two profiles in one file, and foreign units, are refused", "[hp]") {
    CHECK_THAT(error_of([] { std::ignore = read_bytes(hp_file("") + hp_file("")); }),
               Contains("line 9: a second profile"));
    CHECK_THAT(error_of([] { std::ignore = read_bytes("JOB \"a\"\nDATE \"\"\nSAMPLE_UNIT \"ticks\"\n"); }),
               Contains("line 3"));
}

TEST_CASE("the breakdown is told from the names alone", "[hp]") {
    using enum Breakdown;
    const auto [file, breakdown] = GENERATE(table<std::string, Breakdown>({{"shop-thunks-hc.hp", Stack},
                                                                           {"shop-thunks-hm.hp", Module},
                                                                           {"shop-thunks-hd.hp", Description},
                                                                           {"shop-thunks-hy.hp", Type},
                                                                           {"shop-thunks-hr.hp", Retainer},
                                                                           {"shop-thunks-hb.hp", Biography},
                                                                           {"shop-sessions-hT.hp", ClosureType},
                                                                           {"shop-base-hi.hp", InfoTable},
                                                                           {"shop-thunks-he.hp", Era}}));
    CAPTURE(file);
    const Heap heap = *read_file(sample(file)).heap;
    CHECK(heap.breakdown == breakdown);
    const Strings labels = band_names(heap);
    CHECK(infer_breakdown({}, std::vector<std::string_view>(labels.begin(), labels.end())) == breakdown);
}

TEST_CASE("any cut of a .hp gives a prefix of its censuses", "[hp][property]") {
    const std::string whole = contents(sample("shop-thunks-hb.hp"));
    const auto all = by_name(*read_bytes(whole).heap);
    for (std::size_t length = whole.find("BEGIN_SAMPLE"); length < whole.rfind("END_SAMPLE") + 11; ++length) {
        const Profile cut = read_bytes(whole.substr(0, length));
        const auto some = by_name(*cut.heap);
        CAPTURE(length);
        REQUIRE(!cut.diagnostics.complete());
        REQUIRE(some.size() <= all.size());
        REQUIRE(std::equal(some.begin(), some.end(), all.begin()));
    }
}

TEST_CASE("a stack is split at the slashes that are not operators", "[names]") {
    const auto frames = [](std::string_view label) {
        const Name name = parse_name(label, Breakdown::Stack);
        return Strings(name.as<Name::Stack>()->frames.begin(), name.as<Name::Stack>()->frames.end());
    };
    CHECK(frames("(7)go/main.\\/Main.CAF") == Strings{"go", "main.\\", "Main.CAF"});
    CHECK(frames("</>/main") == Strings{"</>", "main"});
    CHECK(frames("/=/main") == Strings{"/=", "main"});
    CHECK(frames("f/>>=/main") == Strings{"f", ">>=", "main"});
}

TEST_CASE("a closure's name and a source span are parsed into their parts", "[names]") {
    const Name name =
        parse_name("containers-0.6-abc:Data.Map:Bin[ghc-prim:GHC.Types::,main:Main:T]", Breakdown::ClosureType);
    const Name::Closure& closure = *name.as<Name::Closure>();
    CHECK(closure.object.package() == "containers");
    CHECK(closure.object.module == "Data.Map");
    CHECK(closure.pointees.size() == 2);
    CHECK(name.brief_text() == "Data.Map.Bin[:,T]");

    const SourceSpan span = "C:\\src\\A.hs:(22,1)-(31,19)";
    CHECK(span.file() == "C:\\src\\A.hs");
    CHECK(span.line() == 22);
    CHECK(!SourceSpan("<built-in>").known());
    static_assert(!std::is_convertible_v<BandId, CentreId> && !std::is_convertible_v<int, NodeId>);
}

TEST_CASE("sizes and times are read as people type them", "[quantity]") {
    CHECK(parse_bytes("200MB") == 200'000'000);
    CHECK(parse_bytes("1.5 GiB") == 1'610'612'736);
    CHECK(parse_bytes("64m") == 64 << 20);
    CHECK(parse_bytes("4096") == 4096);
    for (const char* bad : {"", "-1", "1,500MB", "1e9", "nan", "12 apples", "99999999999 TB"}) CHECK(!parse_bytes(bad));
    CHECK(parse_seconds("300ms") == 0.3);
    CHECK(parse_seconds("2min") == 120);
    CHECK(parse_share("10%") == 0.1);
    CHECK(!parse_share("10"));
}

}  // namespace heapscope::test
