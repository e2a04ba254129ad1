#include "parsers/unicode.h"
#include "support/support.h"

namespace heapscope::test {

TEST_CASE("each picture format is written, and the same bytes each time", "[cli]") {
    const auto [extension, magic] = GENERATE(table<std::string, std::string>({{"svg", "<?xml"},
                                                                              {"png", "\x89PNG"},
                                                                              {"pdf", "%PDF"},
                                                                              {"ps", "%!PS-Adobe-3.0\n"},
                                                                              {"eps", "%!PS-Adobe-3.0 EPSF"}}));
    const Sandbox sandbox;
    sandbox.ok(
        fmt::format("heapscope chart $S/names-hc.hp -o a.{0}; LC_ALL=C TZ=Asia/Tokyo heapscope chart - --to {0} -o - < "
                    "$S/names-hc.hp > b",
                    extension));
    const std::string picture = sandbox.read("a." + extension);
    CHECK_THAT(picture, StartsWith(std::string(magic)));
    CHECK((picture == sandbox.read("b")));
    CHECK_THAT(picture, !Contains("%%CreationDate"));
}

TEST_CASE("the chart goes to <stem>.svg in the current folder", "[cli]") {
    const Sandbox sandbox;
    sandbox.ok("heapscope chart $A/gzipped.hp.gz");
    CHECK(sandbox.files() == Strings{"gzipped.svg"});
}

TEST_CASE("packed and re-encoded copies read like the file", "[cli]") {
    const std::string filter = GENERATE("gzip", "zstd -q", "iconv -f UTF-8 -t UTF-16", "sed 's/$/ \\r/'",
                                        "(dd bs=1000 count=1 status=none | gzip; gzip)");
    const Sandbox sandbox;
    CAPTURE(filter);
    CHECK(sandbox.ok(filter + " < $S/names-hc.hp | heapscope summary - --format json") ==
          sandbox.ok("heapscope summary $S/names-hc.hp --format json"));
}

TEST_CASE("a cut archive gives what is whole and says so", "[cli]") {
    const Json json(
        Sandbox().ok("gzip < $A/shop-killed.hp > whole.gz; head -c 3000 whole.gz | heapscope summary - --format json"));
    CHECK(!json.at("/complete").get<bool>());
    CHECK(json.number("/heap/censuses") > 10);
}

TEST_CASE("a failure says why, exits 2 and leaves earlier files alone", "[cli]") {
    const auto [command, cause] = GENERATE(table<std::string, std::string>({
        {"chart $A/not-a-profile.hp -o old.svg", "not-a-profile.hp: this is not a GHC"},
        {"chart $A/zero-bytes.hp -o old.svg", "empty"},
        {"chart missing.hp -o old.svg", "missing.hp: cannot open it"},
        {"chart . -o old.svg", "folder"},
        {"chart old.svg", "is an input"},
        {"chart $A/plain.hp -o old.svg --since 7", "no census lies"},
        {"chart $A/plain.hp -o old.svg --top -1", "--top -1"},
        {"chart $A/plain.hp -o old.svg --y-range 5..2", "--y-range"},
        {"chart $A/plain.hp -o old.gif", "must end in"},
        {"chart $A/plain.hp -o nowhere/a.svg", "cannot write it"},
        {"chart $A/plain.hp -o /dev/full", "No space left"},
    }));
    const Sandbox sandbox;
    sandbox.write("old.svg", "earlier");
    const Outcome outcome = sandbox.run("heapscope " + command);
    CAPTURE(command, outcome.err);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(cause));
    CHECK(sandbox.files() == Strings{"old.svg"});
    CHECK(sandbox.read("old.svg") == "earlier");
}

TEST_CASE("too few censuses name the flag to change", "[cli]") {
    const std::string file = GENERATE("no-censuses.hp", "past-32-bits.hp");
    const Outcome outcome = Sandbox().run("heapscope chart $A/" + file);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.err, Contains("+RTS -i0"));
}

TEST_CASE("the summary fits the terminal", "[cli]") {
    const std::size_t width = GENERATE(50, 80, 100);
    const std::string text = Sandbox().ok(fmt::format("COLUMNS={} heapscope summary $S/names-hc.hp", width));
    for (std::string_view rest = text; !rest.empty();) CHECK(columns_of(take_until(rest, '\n')) <= width);
    if (width >= 80) CHECK_THAT(text, Contains("▇█"));
}

TEST_CASE("viewers open the pictures without complaint, and a PDF can be searched", "[.][peers]") {
    const std::string options = GENERATE("", "--grey", "--style line --y-range 1MiB");
    const Sandbox sandbox;
    sandbox.ok(fmt::format("for e in svg pdf ps eps; do heapscope chart $S/names-hc.hp {} -o a.$e; done", options));
    const Outcome viewed = sandbox.run(
        "rsvg-convert a.svg -o v.png && pdftoppm -r 30 a.pdf v && gs -q -dBATCH -dNOPAUSE -sDEVICE=nullpage a.ps "
        "a.eps");
    CHECK(viewed.status == 0);
    CHECK((viewed.out + viewed.err).empty());
    const std::string text = sandbox.ok("pdftotext a.pdf -");
    for (const char* wanted : {"heap by cost-centre stack", "λογος", "合計", "</script><b>x"})
        CHECK_THAT(text, Contains(wanted));
}

}  // namespace heapscope::test
