#include <protozero/pbf_reader.hpp>

#include "support/support.h"

namespace heapscope::test {
namespace {

double pprof_total(const std::string& message) {
    double total = 0;
    for (protozero::pbf_reader profile(message); profile.next(2);) {
        for (protozero::pbf_reader sample = profile.get_message(); sample.next(2);)
            total += static_cast<double>(*sample.get_packed_int64().begin());
    }
    return total;
}

}  // namespace

TEST_CASE("every export keeps the total", "[cli][export]") {
    const auto [input, total, column] = GENERATE(table<std::string, double, std::string>({
        {"$S/shop-thunks-p.prof --metric alloc", 906'851'832, "NF - 1"},
        {"$S/shop-thunks-pj.prof --metric alloc --exclude price", 951'773'672, "NF - 1"},
        {"$S/names-hc.prof --metric alloc --by module", 246'576'232, "NF - 1"},
        {"$S/names-hc.hp $S/names-hc.prof --at 1", 17'270'880, "NF"},
        {"$A/plain.hp --at 2", 1100, "NF"},
    }));
    CAPTURE(input);
    const Sandbox sandbox;
    const std::string command = "heapscope export " + input + " --to ";
    CHECK(std::stod(sandbox.ok(command + R"(folded | awk '{ s += $NF } END { printf "%.0f", s }')")) == total);
    CHECK(std::stod(sandbox.ok(command + fmt::format(R"(csv | awk -F, '{{ s += $({}) }} END {{ printf "%.0f", s }}')",
                                                     column))) == total);
    CHECK(pprof_total(sandbox.ok(command + "pprof | gzip -d")) == total);
    CHECK(Json(sandbox.ok(command + "speedscope")).number("/profiles/0/endValue") == total);
}

TEST_CASE("a tree 100,000 deep goes through every command", "[cli]") {
    constexpr int depth = 100'000;
    std::string report =
        R"({"program":"deep","total_ticks":1,"total_alloc":800000,"cost_centres":[{"id":0,"label":"a"},{"id":1,"label":"b"}],"profile":)";
    for (int i = 0; i < depth; ++i)
        report +=
            fmt::format(R"({{"id":{},"entries":1,"alloc":8,"ticks":{},"children":[)", i % 2, i + 1 == depth ? 1 : 0);
    for (int i = 0; i < depth; ++i) report += "]}";
    const Sandbox sandbox;
    sandbox.write("deep.prof", report + "}");
    const std::string small_stack = "ulimit -s 1024; heapscope ";
    CHECK(
        Json(sandbox.ok(small_stack + "summary deep.prof --calls a --format json")).number("/time/itself/0/entries") ==
        50'000);
    CHECK_THAT(sandbox.ok(small_stack + "summary deep.prof"), Contains("99,984 more frames"));
    sandbox.ok(small_stack +
               "flame deep.prof && heapscope flame deep.prof --inverted && heapscope export deep.prof --to speedscope "
               "-o a.json");
    CHECK_THAT(sandbox.run("heapscope export deep.prof --to folded --metric alloc").err, Contains("past the limit"));
}

TEST_CASE("awkward names stay text in a report's summary", "[cli]") {
    const Sandbox sandbox;
    CHECK_THAT(sandbox.ok("heapscope summary $S/names-hc.prof --format csv --top 0"), Contains("\n'=SUM(A1),Main,"));
    CHECK_THAT(sandbox.ok("heapscope summary $S/names-hy.prof --format markdown --top 0"),
               Contains("| `</script><b>x` |"));
    CHECK_THAT(sandbox.ok("heapscope flame $S/names-hc.prof --metric alloc -o -"), !Contains("script"));
}

TEST_CASE("a bottom-up tree starts where the cost is spent", "[cli]") {
    const Json json(Sandbox().ok("heapscope summary $A/spaced-source.prof --tree bottom-up --format json"));
    CHECK(json.text("/time/tree/1/name") == "build");
    CHECK(json.text("/time/tree/2/name") == "CAF:x");
    CHECK(json.number("/time/tree/2/inherited_percent") == 90);
}

TEST_CASE("flame graphs, Pareto charts and memory charts name what they show", "[.][peers]") {
    const auto [command, wanted] = GENERATE(table<std::string, std::string>({
        {"flame $S/shop-thunks-pa.prof", "not drawn: GC 131 ms"},
        {"flame $S/names-hc.hp", "合計"},
        {"flame $S/shop-thunks-hc.hp --at 0.1", "countRevenue"},
        {"chart $S/shop-thunks-pj.prof", "3 of 26 cost centres make 88% of the allocation"},
        {"chart $S/shop-sessions.per-gc.txt", "live data, at most"},
    }));
    CAPTURE(command);
    CHECK_THAT(Sandbox().ok(fmt::format("heapscope {} -o a.pdf; pdftotext a.pdf -", command)), Contains(wanted));
}

}  // namespace heapscope::test
