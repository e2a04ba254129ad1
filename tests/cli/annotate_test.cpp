#include "support/support.h"

namespace heapscope::test {
namespace {

/// A report in which each of these places allocates, the first most.
std::string report_of(const std::vector<std::pair<std::string, std::string>>& places) {
    nlohmann::ordered_json centres{{{"id", 1}, {"label", "MAIN"}, {"module", "MAIN"}, {"src_loc", "<built-in>"}}};
    auto children = nlohmann::ordered_json::array();
    std::size_t total = 0;
    for (const auto& [label, source] : places) {
        const std::size_t bytes = 1000 * (places.size() - children.size());
        centres.push_back({{"id", centres.size() + 1}, {"label", label}, {"module", "M"}, {"src_loc", source}});
        children.push_back({{"id", centres.size()},
                            {"entries", 1},
                            {"alloc", bytes},
                            {"ticks", 0},
                            {"children", nlohmann::json::array()}});
        total += bytes;
    }
    return nlohmann::ordered_json{
        {"program", "app"},
        {"total_time", 0},
        {"total_ticks", 0},
        {"tick_interval", 1000},
        {"total_alloc", total},
        {"cost_centres", centres},
        {"profile", {{"id", 1}, {"entries", 0}, {"alloc", 0}, {"ticks", 0}, {"children", children}}}}
        .dump();
}

/// The text of each line, or a dash for one that is not quoted.
Strings quoted(const Sandbox& sandbox, const std::string& command) {
    const Json json(sandbox.ok(command + " --top 0 --format json"));
    Strings texts;
    for (const auto& line : json.at("/lines"))
        texts.push_back(line["text"].is_null() ? "-" : line["text"].get<std::string>());
    return texts;
}

}  // namespace

TEST_CASE("annotate gives each line the figures that summary has for its source", "[cli][annotate]") {
    const Sandbox sandbox;
    const Json costs(sandbox.ok("heapscope annotate $S/shop-thunks-pa.prof --source-root $S --format json"));
    const Json centres(sandbox.ok("heapscope summary $S/shop-thunks-pa.prof --format json"));
    CHECK(costs.number("/lines/0/line") == 42);
    CHECK_THAT(costs.text("/lines/0/text"), StartsWith("price"));
    for (const std::string figure : {"time_percent", "alloc_percent", "alloc_bytes"})
        CHECK(costs.number("/lines/0/" + figure) == Approx(centres.number("/time/cost_centres/0/" + figure)));
    CHECK(costs.at("/lines/0/live_bytes").is_null());

    const Json heap(sandbox.ok("heapscope annotate $S/shop-sessions-hi.eventlog --sort growth --format json"));
    const Json bands(
        sandbox.ok("heapscope summary $S/shop-sessions-hi.eventlog --by source --include Shop.hs:47 --format json"));
    CHECK(heap.number("/lines/0/line") == 47);
    CHECK(heap.number("/lines/0/live_bytes") == bands.number("/heap/bands/0/peak_bytes"));
    CHECK(Json(sandbox.ok("heapscope annotate $S/holders-2.snapshot --format json")).number("/lines/0/retained_bytes") >
          1e6);
    CHECK_THAT(sandbox.run("heapscope annotate $S/shop-sessions-hT.hp").err,
               Contains("no cost in this has a source line"));
}

TEST_CASE("leaks quotes the guilty line, and a page does only when asked to", "[cli][annotate]") {
    const Sandbox sandbox;
    sandbox.ok("cp $S/src/Shop.hs $S/shop-sessions-hi.eventlog .");
    const std::string line = "openSession _ i = IntMap.insert";
    CHECK_THAT(sandbox.ok("heapscope leaks *.eventlog"), Contains("Made at Shop.hs:47:45-57: " + line));
    CHECK_THAT(page_data(sandbox.ok("heapscope report *.eventlog -o -")), !Contains(line));
    CHECK_THAT(page_data(sandbox.ok("heapscope report *.eventlog -o - --with-source")), Contains(line));
}

TEST_CASE("sources are found in a project's packages, however it lists them", "[cli][annotate]") {
    const auto [name, project] = GENERATE(table<std::string, std::string>({
        {"cabal.project", "packages: libs/*/*.cabal,\r\n  -- comment\r\n  \"my app/\"\r\nwith-compiler: ghc\r\n"},
        {"cabal.project", "packages: \"my app\"\noptional-packages: libs/{a,b}\n"},
        {"stack.yaml", "resolver: lts\npackages:\n- libs/a # comment\n- 'my app'\n- libs/b\nextra-deps: []\n"},
        {"stack.yaml", "packages: [libs/a, libs/b, \"my app\"]\n"},
    }));
    CAPTURE(project);
    const Sandbox sandbox;
    sandbox.ok("mkdir -p libs/{a,b}/src 'my app' unlisted; touch libs/a/a.cabal libs/b/b.cabal");
    sandbox.write(name, project);
    sandbox.write("my app/Main.hs", "\xEF\xBB\xBFmain =\trun\r\n");
    sandbox.write("libs/a/src/Util.hs", "first = 1\nsame = 1\n");
    sandbox.write("libs/b/src/Util.hs", "second = 2\nsame = 2\n");
    sandbox.write("unlisted/Other.hs", "other = 3\n");
    sandbox.write("app.prof", report_of({{"main", "Main.hs:1:1-9"},
                                         {"second", "src/Util.hs:1:1-9"},
                                         {"same", "src/Util.hs:2:1-9"},
                                         {"other", "Other.hs:1:1-9"},
                                         {"stale", "Main.hs:7:1-9"},
                                         {"other", "/another/machine/unlisted/Other.hs:1:1-9"}}));
    CHECK(quoted(sandbox, "heapscope annotate app.prof") == Strings{"main =  run", "second = 2", "-", "-", "-", "-"});
    CHECK(quoted(sandbox, "heapscope annotate app.prof --source-root .") ==
          Strings{"main =  run", "second = 2", "-", "other = 3", "-", "other = 3"});
    CHECK_THAT(sandbox.run("heapscope annotate app.prof").err, Contains("several files are named src/Util.hs"));
}

TEST_CASE("a profile gets no file quoted that is outside the roots or is no source, and source stays text",
          "[cli][annotate]") {
    const Sandbox sandbox;
    const std::string here(trim(sandbox.ok("pwd")));
    sandbox.ok(
        "mkdir root root-2; echo hunter2 | tee Secret.hs root-2/Secret.hs root/.env; "
        "ln -s ../Secret.hs root/Link.hs; ln -s .env root/Env.hs; ln -s .. root/up; mkfifo root/Pipe.hs");
    sandbox.write("root/Fine.hs", "x | y = `f` <b>\x1b[31m\n");
    sandbox.write("app.prof", report_of({{"x", "Fine.hs:1:1"},
                                         {"a", "../Secret.hs:1:1"},
                                         {"b", here + "/Secret.hs:1:1"},
                                         {"c", "../root-2/Secret.hs:1:1"},
                                         {"d", "Link.hs:1:1"},
                                         {"e", ".env:1:1"},
                                         {"f", "Env.hs:1:1"},
                                         {"g", "up/Secret.hs:1:1"},
                                         {"h", "Pipe.hs:1:1"}}));
    for (const std::string format : {"text", "markdown", "json"})
        CHECK_THAT(sandbox.ok("heapscope annotate app.prof --source-root root --format " + format),
                   Contains("<b>") && !Contains("hunter2") && !Contains("\x1b"));
    CHECK(sandbox.run("heapscope annotate app.prof --source-root absent").status == 2);
}

}  // namespace heapscope::test
