#include "analysis/heap/grouping.h"
#include "analysis/join/join.h"
#include "analysis/phases.h"
#include "analysis/runtime/figures.h"
#include "analysis/stable_key.h"
#include "analysis/window.h"
#include "parsers/band_names.h"
#include "support/eventlog_writer.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

/// A .hp cuts the names of stacks, so censuses are compared by their sizes.
std::vector<std::vector<Bytes>> sizes_of(const Heap& heap) {
    std::vector<std::vector<Bytes>> censuses;
    for (const Census& census : heap.censuses) {
        auto& sizes = censuses.emplace_back();
        for (const auto [band, bytes] : census.sizes) sizes.push_back(bytes);
        std::ranges::sort(sizes);
    }
    return censuses;
}

template <class Item>
bool is_subsequence(const std::vector<Item>& some, const std::vector<Item>& all) {
    auto next = all.begin();
    return std::ranges::all_of(some, [&](const Item& item) {
        next = std::find(next, all.end(), item);
        if (next == all.end()) return false;
        ++next;
        return true;
    });
}

}  // namespace

TEST_CASE("an eventlog's censuses equal those of the run's .hp", "[eventlog]") {
    const std::string stem =
        GENERATE("shop-thunks-hc", "shop-thunks-hm", "shop-thunks-hd", "shop-thunks-hy", "shop-thunks-hr",
                 "shop-thunks-hb", "shop-sessions-hT", "shop-base-hi", "shop-thunks-he");
    const Heap hp = *read_file(sample(stem + ".hp")).heap;
    const Heap log = *read_file(sample(stem + ".eventlog")).heap;
    CAPTURE(stem);
    CHECK(log.breakdown == hp.breakdown);
    CHECK(log.clock == Clock::Wall);
    CHECK(sizes_of(log) == sizes_of(hp));
    if (hp.breakdown != Breakdown::Stack) CHECK(by_name(log) == by_name(hp));
}

TEST_CASE("a log that GHC garbled loses one census, and the rest are true", "[eventlog]") {
    const std::string stem = GENERATE("spliced-bad-tag", "spliced-silent");
    const auto all = sizes_of(*read_file(awkward(stem + ".hp")).heap);
    const auto recovered = sizes_of(*read_file(awkward(stem + ".eventlog")).heap);
    CHECK(recovered.size() + 1 == all.size());
    CHECK(is_subsequence(recovered, all));
}

TEST_CASE("bytes put into or taken out of a census cost at most two", "[eventlog][property]") {
    const std::string whole = contents(sample("shop-thunks-hc.eventlog"));
    const auto all = sizes_of(*read_bytes(whole).heap);
    std::mt19937 random(7);
    for (int trial = 0; trial < 150; ++trial) {
        std::string bytes = whole;
        const std::size_t place = whole.size() - 200 - random() % 12'000;
        const std::size_t count = 1 + random() % 9;
        if (trial % 2 == 0) {
            bytes.erase(place, count);
        } else {
            bytes.insert(place, whole.substr(place - 40, count));
        }
        const Profile profile = read_bytes(bytes);
        const auto some = sizes_of(*profile.heap);
        CAPTURE(trial, place, count);
        CHECK(!profile.diagnostics.complete());
        CHECK(some.size() + 2 >= all.size());
        CHECK(is_subsequence(some, all));
    }
}

TEST_CASE("a log cut at any byte gives a prefix of its censuses and is never complete", "[eventlog][property]") {
    const bool samples_have_ends = GENERATE(true, false);
    EventlogWriter writer;
    if (!samples_have_ends) writer.sizes.erase(Tag::SampleEnd);
    writer.info_table(1, "f", "A.hs:1:1");
    for (std::uint64_t i = 1; i <= 6; ++i) writer.census(static_cast<Seconds>(i), {{"A", 100 * i}, {"B", 0xFFFF}});
    const std::string whole =
        samples_have_ends && GENERATE(true, false) ? contents(awkward("plain.eventlog")) : writer.file();
    const Profile full = read_bytes(whole);
    REQUIRE(full.diagnostics.complete());
    const auto all = by_name(*full.heap);
    for (std::size_t length = 0; length < whole.size(); ++length) {
        CAPTURE(length);
        Profile cut;
        if (!error_of([&] { cut = read_bytes(whole.substr(0, length)); }).empty()) {
            REQUIRE(length < whole.find("datb") + 4);
            continue;
        }
        const auto some = cut.heap ? by_name(*cut.heap) : decltype(all){};
        REQUIRE(!cut.diagnostics.complete());
        REQUIRE(some.size() <= all.size());
        REQUIRE(std::equal(some.begin(), some.end(), all.begin()));
        if (length + 2 >= whole.size() && samples_have_ends) REQUIRE(some == all);
    }
}

TEST_CASE("a stretch of zeros is damage, not events", "[eventlog]") {
    std::string bytes = contents(sample("shop-sessions-N2.eventlog"));
    bytes.replace(20'000, 4096, 4096, '\0');
    CHECK(read_bytes(bytes).diagnostics.condition == Condition::Damaged);
}

TEST_CASE("IPE records name bands whatever length they declare, however many there are", "[eventlog]") {
    const int surplus = GENERATE(0, 1);
    EventlogWriter writer;
    for (std::uint64_t address = 1; address <= 30'000; ++address)
        writer.info_table(address, fmt::format("f{}", address), "src/A.hs:7:1-9", surplus);
    writer.begin_heap_profile(8);
    writer.census(1, {{"0x10", 5}, {"0x7530", 6}, {"0xffffff", 7}});
    Heap heap = *join_run({read_bytes(writer.file())}).heap;
    CHECK(band_names(heap) == Strings{"f16 (Map Text Int, THUNK_2_0) src/A.hs:7:1-9",
                                      "f30000 (Map Text Int, THUNK_2_0) src/A.hs:7:1-9", "0xffffff"});
    CHECK(stable_key(heap.bands.front().name).text() == "Data.Store.Index.f16 (Map Text Int, THUNK_2_0)");
    select_bands(heap, Breakdown::Type, {});
    CHECK(by_name(heap).at(0) == std::map<std::string, Bytes>{{"Map Text Int", 11}, {"(unnamed)", 7}});
}

TEST_CASE("an eventlog without censuses still names its run's .hp", "[eventlog]") {
    const Sandbox sandbox;
    EventlogWriter writer;
    writer.info_table(16, "f", "A.hs:7:1");
    sandbox.write("a.eventlog", writer.file());
    sandbox.write("a.hp", hp_file("BEGIN_SAMPLE 1.0\n0x10\t5\nEND_SAMPLE 1.0\n"));
    CHECK(Json(sandbox.ok("heapscope summary - a.hp --format json < a.eventlog")).text("/heap/bands/0/source") ==
          "A.hs:7:1");
}

TEST_CASE("a biography filter loses the times, so censuses are numbered", "[eventlog]") {
    EventlogWriter writer;
    writer.begin_heap_profile(4, "drag");
    writer.census(9.5, {{"A", 1}});
    writer.census(9.5, {{"A", 2}});
    const Heap heap = *read_bytes(writer.file()).heap;
    CHECK(heap.clock == Clock::Sequence);
    CHECK(heap.censuses.at(1).time == 2);
}

TEST_CASE("a pause is the interval of the capability that ran the collection", "[eventlog]") {
    EventlogWriter writer;
    std::string bytes = writer.header();
    for (const std::uint16_t capability : {1, 0}) {
        for (const int second : {1, 3}) {
            writer.event(Tag::GcStart, second);
            if (capability == 0) writer.event(Tag::GcStatistics, second + 0.25, std::string(58, '\0'));
            writer.event(Tag::GcEnd, second + (capability == 0 ? 0.25 : 1.9));
        }
        bytes += writer.block(capability);
    }
    CHECK(measure(*read_bytes(bytes + EventlogWriter::end()).runtime).totals.gc_elapsed == 0.5);
}

TEST_CASE("without statistics, pauses are the union over capabilities, and allocation their sum", "[eventlog]") {
    EventlogWriter writer;
    std::string bytes = writer.header();
    for (const std::uint16_t capability : {1, 0}) {
        for (const int second : {1, 3}) {
            writer.event(Tag::GcStart, second + 0.25 * capability);
            writer.event(Tag::Allocated, second + 0.3, u32(0) + u64(std::uint64_t{100} * second));
            writer.event(Tag::GcEnd, second + 0.5 + 0.25 * capability);
        }
        bytes += writer.block(capability);
    }
    writer.event(Tag::UserMarker, 2, "half");
    writer.event(Tag::SyncBegin, 4.5);
    writer.event(Tag::SyncEnd, 5);
    Profile profile = read_bytes(bytes + writer.block() + EventlogWriter::end());
    const RuntimeFigures figures = measure(*profile.runtime);
    CHECK(figures.totals.gc_elapsed == 2);
    CHECK(figures.totals.max_pause == 0.75);
    CHECK(figures.gc_share == 0.4);
    CHECK(figures.totals.allocated == 600);
    CHECK(phases_of(profile, 0).longest.at(1).allocated == 400);
    apply_window(profile, resolve_window("half", "", profile.markers));
    CHECK(measure(*profile.runtime).totals.allocated == 400);
}

TEST_CASE("time samples are picked by capability and by time", "[eventlog]") {
    const Sandbox sandbox;
    const auto ticks = [&](const std::string& options) {
        return Json(sandbox.ok("heapscope summary $S/shop-sessions-N2.eventlog --format json " + options))
            .number("/time/total_ticks");
    };
    CHECK(ticks("--capability 0") == 360);
    CHECK(ticks("--until 0.1") > 100);
    CHECK(ticks("--until 0.1") + ticks("--since 0.1") == 720);
    // Without the runtime's own cost centres, the samples are the report's ticks.
    CHECK(Json(sandbox.ok("heapscope summary $S/shop-thunks-p.eventlog --format json")).number("/time/program_ticks") ==
          223);
}

TEST_CASE("ticky counters are summed, ranked and placed", "[eventlog]") {
    const Json json(Sandbox().ok("heapscope summary $S/shop-thunks-ticky.eventlog --sort entries --format json"));
    CHECK(json.number("/ticky/counters/0/entries") == 400'000);
    CHECK_THAT(json.text("/ticky/counters/0/source"), StartsWith("Shop.hs:54:"));
}

TEST_CASE("the environment reaches no output", "[eventlog]") {
    REQUIRE_THAT(contents(awkward("environment.eventlog")), Contains("keep-this-private"));
    const std::string command = GENERATE("summary --format json", "summary --format markdown --messages",
                                         "chart --to ps -o -", "export --to hp", "export --to speedscope");
    const Outcome outcome = Sandbox().run(fmt::format("heapscope {} $A/environment.eventlog", command));
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out + outcome.err, !Contains("keep-this-private"));
}

TEST_CASE("a killed run says how to keep its log", "[eventlog]") {
    CHECK_THAT(read_file(awkward("shop-killed.eventlog")).diagnostics.warnings.at(0), Contains("stop it with Ctrl-C"));
}

TEST_CASE("ghc-debug censuses of either spelling make a series", "[snapshot]") {
    const Heap heap = *join_run(read_files(open_files({awkward("census-later.txt"), awkward("census.txt")}))).heap;
    CHECK(heap.bands.size() == 6);
    CHECK(by_name(heap).at(0).at("ghc-prim:GHC.Tuple:(,)") == 30'369'528);
    CHECK(by_name(heap).at(1).at("ghc-prim:GHC.Types::") == 144'895'080);
    CHECK(heap.bands.at(0).objects.count == 4'573'257);
    CHECK(stable_key(parse_name("text-2.0:Data.Text:T[p-1.2-abc:A:B,ARR_WORDS]", heap.breakdown)).text() ==
          "text:Data.Text.T[p:A.B,ARR_WORDS]");
    CHECK(
        !read_bytes("key; total; count; max; avg\nA; 2400; 100; 24; 24.0\nB; 2400; 100; 24; 2").diagnostics.complete());
}

TEST_CASE("the real hp2ps accepts an exported eventlog", "[.][peers]") {
    const std::string file = GENERATE("$S/names-hc.eventlog", "$S/shop-base-hi.eventlog", "$A/keyword-names.hp",
                                      "$A/spaced-names.hp", "$A/census.txt $A/census-later.txt");
    const Sandbox sandbox;
    const double peak = Json(sandbox.ok("heapscope summary --format json " + file)).number("/heap/peak_bytes");
    CHECK(sandbox.ok(fmt::format("heapscope export {} --to hp -o a.hp; hp2ps -t0 a.hp; grep Y_RANGE a.aux", file)) ==
          fmt::format("Y_RANGE {:.2f}\n", peak));
}

}  // namespace heapscope::test
