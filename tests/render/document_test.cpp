#include <set>

#include "parsers/band_names.h"
#include "parsers/unicode.h"
#include "render/document/rich_text.h"
#include "render/document/writers.h"
#include "render/text/quantities.h"
#include "render/text/shorten.h"
#include "support/support.h"

namespace heapscope::test {
namespace {

Strings shortened(const Strings& labels, double width, Breakdown breakdown = Breakdown::Stack) {
    std::vector<Name> names;
    for (const std::string& label : labels) names.push_back(parse_name(label, breakdown));
    return shorten_names(names, width, width_in_columns);
}

Document listing(const Strings& names) {
    Table table{
        .key = "bands", .label = "Bands", .columns = {{"name", "Band", Unit::Name}, {"bytes", "Size", Unit::Size}}};
    for (const std::string& name : names) table.rows.push_back({name, 2048});
    return {.title = "test", .sections = {{.tables = {table}}}};
}

}  // namespace

TEST_CASE("quantities have three digits and a unit", "[text]") {
    CHECK(format_bytes(Bytes{13'002'342}) == "12.4 MiB");
    CHECK(format_bytes(Bytes{1023}) == "1023 B");
    CHECK(format_bytes(Bytes{1'048'570}) == "1.00 MiB");
    CHECK(format_seconds(0.0032) == "3.20 ms");
    CHECK(format_count(-1234567) == "-1,234,567");
    CHECK(count_of(2, "census") == "2 censuses");
}

TEST_CASE("names are shortened where they say least", "[text]") {
    CHECK(shortened({"(12)parse/expression/statement/main"}, 20) == Strings{"parse/expression/…"});
    CHECK(shortened({"containers-0.6.4.1:Data.Map.Internal.Bin"}, 18, Breakdown::ClosureType) ==
          Strings{"…Map.Internal.Bin"});
    CHECK(shortened({"go/step/loop/readInput/main", "go/step/loop/writeOutput/main"}, 14).size() == 2);
    CHECK(shortened({"go/step/loop/again/read/main", "go/step/loop/again/write/main"}, 17) ==
          Strings{"go/step/…/read/…", "go/step/…/write/…"});
    CHECK(shortened({"(1)go/main", "(2)go/main"}, 30) == Strings{"go/main (1)", "go/main (2)"});
}

TEST_CASE("shortened names fit and stay distinct", "[text][property]") {
    const double width = GENERATE(12, 20, 40);
    for (const std::string& path : samples_ending(".hp")) {
        const Heap heap = *read_file(path).heap;
        const Strings labels = shortened(band_names(heap), width, heap.breakdown);
        CAPTURE(path, width);
        CHECK(std::set(labels.begin(), labels.end()).size() == labels.size());
        CHECK(std::ranges::all_of(
            labels, [&](const std::string& label) { return static_cast<double>(columns_of(label)) <= width; }));
    }
}

TEST_CASE("names stay text in every format", "[document]") {
    const Document document = listing({"=SUM(A1)", "a|b`c*", "\x1b[31mred", "cut\xE5\x90", "say \"a,b\""});
    std::string csv;
    write_csv(document, "", [&](std::string_view piece) { csv += piece; });
    std::string json;
    write_json(document, [&](std::string_view piece) { json += piece; });
    CHECK(csv ==
          "name,bytes\n'=SUM(A1),2048\na|b`c*,2048\n\uFFFD[31mred,2048\ncut\uFFFD\uFFFD,2048\n\"say "
          "\"\"a,b\"\"\",2048\n");
    CHECK_THAT(write_markdown(document), Contains("| `` a\\|b`c* `` | 2.00 KiB |"));
    CHECK_THAT(write_text(document, {}), !Contains("\x1b"));
    CHECK(Json(json).text("/bands/3/name") == "cut\uFFFD\uFFFD");
    CHECK_THAT(write_markdown({.title = "<b>", .verdict = "blame " + quote_name("@me *x*")}),
               Contains("## \\<b\\>\n\nblame `@me *x*`"));
}

TEST_CASE("Markdown fits in one GitHub comment and says what it cut", "[document]") {
    Strings names;
    for (int i = 0; i < 3000; ++i) names.push_back(fmt::format("a band with quite a long name, number {}", i));
    const std::string markdown = write_markdown(listing(names));
    CHECK(markdown.size() < 65'536);
    CHECK_THAT(markdown, Contains("more rows left out"));
}

}  // namespace heapscope::test
