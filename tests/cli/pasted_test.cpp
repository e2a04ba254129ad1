// Files as people really save them: copied from a log, a reply or a web page, and often only in part.
#include "support/support.h"

namespace heapscope::test {

TEST_CASE("text that was copied through a log, a reply or a web page reads like the file itself", "[cli][pasted]") {
    const std::string copy =
        GENERATE("sed 's/^/> /'", "sed 's/^/shop-0.1.0> /; s/ *$//'",
                 R"(awk '{ printf "2027-01-02T10:%02d:%02d.%dZ %s\n", NR / 60, NR % 60, NR * 997, $0 }')",
                 R"(awk '{ printf "#12 %.3f %s\n", NR / 3, $0 }')", R"(sed 's/^/\x1b[36mapp-1  | \x1b[0m/')",
                 R"(sed 's/.*/\x1b[1;32m&\x1b[0m/')", R"(sed 's/ /\xc2\xa0/g')", "sed 's/^/    /'",
                 R"((printf '\033[1mBuild\033[0m\n'; seq -f 'Compiling module %g' 900; sed '9,$s/^/\x1b[0m/'))",
                 "(seq -f 'Compiling module %g' 900; cat; echo 'Process completed.'; echo done) | sed 's/^/[job] /'");
    const Sandbox sandbox;
    for (const std::string file :
         {"shop-sessions.s.txt", "shop-sessions.per-gc.txt", "shop-sessions.machine-readable.txt", "shop-thunks-p.prof",
          "shop-base-exact.prof", "shop-thunks-hy.hp"}) {
        CAPTURE(file, copy);
        const auto summary = [&](const std::string& through) {
            return Json(
                sandbox.ok(fmt::format("< $S/{} cat | {} | heapscope summary - --format json --top 0", file, through)));
        };
        const Json clean = summary("cat");
        const Json copied = summary(copy);
        CHECK(copied.at("/warnings") == clean.at("/warnings"));
        for (const char* section : {"/heap", "/time", "/runtime"}) {
            if (clean.has(section)) CHECK(copied.at(section) == clean.at(section));
        }
    }
}

TEST_CASE("a report of which only the title is decorated keeps its program and date", "[cli][pasted]") {
    const std::string edit = GENERATE(R"(1s/ /\xc2\xa0/g)", R"(1s/.*/\x1b[32m&\x1b[0m/)");
    const Sandbox sandbox;
    const auto run = [&](const std::string& script) {
        return Json(sandbox.ok(
                        fmt::format("sed '{}' $S/shop-thunks-p.prof | heapscope summary - --format json", script)))
            .at("/run");
    };
    CHECK(run(edit) == run(""));
}

TEST_CASE("an excerpt is read as far as it goes", "[cli][pasted]") {
    const Sandbox sandbox;
    const auto summary = [&](std::string_view file, std::string_view from) {
        return Json(sandbox.ok(fmt::format("sed -n '/{}/,$p' $S/{} | heapscope summary - --format json", from, file)));
    };
    const Json statistics = summary("shop-sessions.s.txt", "bytes copied");
    CHECK(statistics.at("/complete") == false);
    CHECK(statistics.at("/runtime/allocated_bytes").is_null());
    for (const char* figure : {"/runtime/max_live_bytes", "/runtime/gc_count"})
        CHECK(statistics.number(figure) == summary("shop-sessions.s.txt", ".").number(figure));
    CHECK(summary("shop-sessions.s.txt", "Gen  1").at("/runtime/gc_count").is_null());
    CHECK(summary("shop-thunks-p.prof", "total time").at("/time") == summary("shop-thunks-p.prof", ".").at("/time"));
}

TEST_CASE("a file that cannot be read is called what it is", "[cli][pasted]") {
    const auto [source, message] = GENERATE(table<std::string, std::string>({
        {"tail -n +7 $S/shop-thunks-p.prof", "a part of a .prof report without its head"},
        {"tail -n 12 $S/shop-base-exact.prof", "a part of a .prof report without its head"},
        {"tail -n 50 $S/shop-thunks-hy.hp", "a part of a heap profile without its header"},
        {R"(tr '\n' '\r' < $S/shop-thunks-hy.hp)", "end in a carriage return alone"},
        {R"(tr '\n' '\r' < $S/shop-sessions.s.txt)", "end in a carriage return alone"},
        {R"(printf 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n')", "Git LFS pointer"},
        {R"(head -c 16 $A/plain.eventlog; printf '\x7f'; tail -c +18 $A/plain.eventlog)", "header is damaged"},
    }));
    CAPTURE(source);
    CHECK_THAT(Sandbox().run(fmt::format("({}) | heapscope summary -", source)).err, Contains(message));
}

}  // namespace heapscope::test
