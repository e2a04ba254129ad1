#include "support/support.h"

namespace heapscope::test {

TEST_CASE("a link named hp2ps names its files as hp2ps does", "[cli][hp2ps]") {
    const Sandbox sandbox;
    const Outcome outcome = sandbox.run(
        "mkdir sub; cp $A/plain.hp sub/z.y.hp; ln -s $(which heapscope) sub/hp2ps; sub/hp2ps -c -e5in sub/z.y");
    CHECK(outcome.status == 0);
    CHECK((outcome.out + outcome.err).empty());
    CHECK(sandbox.files() == Strings{"sub", "z.y.aux", "z.y.ps"});
    CHECK_THAT(sandbox.read("z.y.ps"), Contains("%%BoundingBox: 0 0 360 240\n"));
    CHECK_THAT(sandbox.read("z.y.aux"), StartsWith("X_RANGE 9.00\nY_RANGE 1100.00\nORDER B 1\nORDER A 2\nSHADE B "));
}

TEST_CASE("without a file, hp2ps is a filter", "[cli][hp2ps]") {
    const Sandbox sandbox;
    CHECK_THAT(sandbox.ok("heapscope hp2ps -p < $A/plain.hp"), Contains("3,750 bytes x seconds"));
    CHECK(sandbox.files().empty());
    CHECK_THAT(sandbox.ok("heapscope hp2ps -M -t0 -m25 < $S/shop-thunks-hd.hp"), Contains("%%Pages: 3"));
}

TEST_CASE("hp2ps's bugs are not copied", "[cli][hp2ps]") {
    const Sandbox sandbox;
    CHECK((sandbox.ok("heapscope hp2ps -cd < $S/names-hy.hp") == sandbox.ok("heapscope hp2ps -c -d < $S/names-hy.hp")));
    for (const std::string flag : {"-e2in", "-t6", "-x", "-?", "-m-1"})
        CHECK(sandbox.run("heapscope hp2ps '" + flag + "' $A/plain.hp").status == 1);
    sandbox.write("not-a-profile.ps", "earlier");
    CHECK(sandbox.run("heapscope hp2ps $A/not-a-profile.hp").status == 1);
    CHECK(sandbox.read("not-a-profile.ps") == "earlier");

    sandbox.ok(
        "heapscope hp2ps -c $S/shop-base-hi; cp shop-base-hi.aux first.aux; heapscope hp2ps -pc $S/shop-base-hi");
    CHECK(sandbox.read("first.aux") == sandbox.read("shop-base-hi.aux"));
}

TEST_CASE("-p takes the ranges, order and shades of the earlier run", "[cli][hp2ps]") {
    const Sandbox sandbox;
    const std::string earlier = "X_RANGE 20.00\nY_RANGE 5000.00\nORDER A 1\nORDER B 2\nSHADE A 0.50\nSHADE B 0.00\n";
    sandbox.write("plain.aux", earlier);
    sandbox.ok("heapscope hp2ps -p $A/plain.hp");
    CHECK(sandbox.read("plain.aux") == earlier);
    CHECK(sandbox.run("heapscope hp2ps -p $A/marks.hp").status == 1);
}

TEST_CASE("bands, order, ranges and area equal the real hp2ps's", "[.][peers]") {
    const std::string flags = GENERATE("", "-d", "-m5", "-i -m7", "-i- -t0 -m0", "-t5 -d -m3", "-t0.1 -m30");
    const Sandbox sandbox;
    for (const std::string& path : samples_ending(".hp")) {
        const std::string stem = fs::path(path).stem();
        CAPTURE(flags, stem);
        const auto figures = [&](const std::string& program) {
            return sandbox.ok(
                fmt::format("{} {} $S/{}.hp; grep -ao -m1 '[0-9,]* bytes x seconds' {}.ps; grep -a RANGE {}.aux",
                            program, flags, stem, stem, stem));
        };
        // Bands of equal total may change places, so a place is compared by the total of its band.
        std::map<std::string, Bytes> totals{{"OTHER", -1}};
        for (const auto& census : by_name(*read_file(path).heap)) {
            for (const auto& [name, bytes] : census) totals[name] += bytes;
        }
        const auto order = [&] {
            std::vector<Bytes> places;
            const std::string names = sandbox.ok(fmt::format("grep -a ^ORDER {}.aux | cut -d' ' -f2", stem));
            for (const std::string_view name : split_words(names)) places.push_back(totals.at(std::string(name)));
            return places;
        };
        const std::string theirs = figures("hp2ps");
        const auto their_order = order();
        CHECK(figures("heapscope hp2ps") == theirs);
        CHECK(order() == their_order);
    }
}

}  // namespace heapscope::test
