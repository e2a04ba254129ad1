#include "parsers/hp/follower.h"

#include "support/support.h"

namespace heapscope::test {

TEST_CASE("a .hp file that is followed in pieces of any size reads as the whole does", "[hp][watch][property]") {
    const Sandbox sandbox;
    const std::string path = sandbox.ok("printf %s \"$PWD\"") + "/app.hp";
    HpFollower follower(path);
    CHECK(!follower.read_more());
    std::mt19937 random(21);
    // The second is the program started again.
    for (const char* const name : {"shop-sessions-hT.hp", "names-hc.hp"}) {
        const std::string text = contents(sample(name));
        for (std::size_t length = 0; length < text.size();) {
            length += 1 + random() % 3000;
            sandbox.write("app.hp", text.substr(0, length));
            follower.read_more();
            CHECK(follower.has_finished() == (length >= text.size()));
        }
        CHECK(by_name(*follower.profile().heap) == by_name(*read_file(sample(name)).heap));
    }
}

TEST_CASE("a long run that is followed keeps few censuses, its latest and its peak", "[hp][watch]") {
    std::string body;
    for (int i = 1; i <= 5000; ++i)
        body += fmt::format("BEGIN_SAMPLE {0}.0\nA\t{1}\nEND_SAMPLE {0}.0\n", i, i == 1234 ? 99'999 : i);
    const Sandbox sandbox;
    sandbox.write("app.hp", hp_file(body));
    HpFollower follower(sandbox.ok("printf %s \"$PWD\"") + "/app.hp");
    follower.read_more();
    const auto& censuses = follower.profile().heap->censuses;
    CHECK((censuses.size() > 128 && censuses.size() <= 257));
    CHECK(censuses.back().total == 5000);
    CHECK(censuses[100].time - censuses[99].time == censuses[1].time - censuses[0].time);
    CHECK(follower.peak() == 99'999);
}

}  // namespace heapscope::test
