#include "analysis/leaks/leaks.h"

#include "support/support.h"

namespace heapscope::test {
namespace {

/// A band's size at a place in the run, from 0 to 1.
using Course = std::function<double(double)>;

constexpr double megabyte = 1e6;

/// The shapes of healthy programs, each with proportions of its own.
std::map<std::string, Course> healthy_courses(std::mt19937& random) {
    const auto between = [&random](double low, double high) {
        return low + (high - low) * static_cast<double>(random() % 10'000) / 10'000;
    };
    const auto phase = [](double place, double teeth) { return std::fmod(place * teeth, 1); };
    return {
        {"start-up", [end = between(0.01, 0.1)](double u) { return 2 * megabyte * std::min(1.0, u / end); }},
        {"cache", [full = between(0.2, 0.75)](double u) { return 2 * megabyte * std::min(1.0, u / full); }},
        {"slowing cache", [time = between(0.05, 0.3)](double u) { return 2 * megabyte * (1 - std::exp(-u / time)); }},
        {"sawtooth", [=, teeth = between(3, 12)](double u) { return 3 * megabyte * phase(u, teeth); }},
        {"spikes", [=, teeth = between(2, 6), width = between(0.1, 0.35)](
                       double u) { return 5 * megabyte * std::max(0.0, phase(u, teeth) - 1 + width) / width; }},
        {"noise", [=](double /*u*/) { return megabyte * between(0.7, 1.3); }},
        {"noisy cache", [=, full = between(0.2, 0.6)](
                            double u) { return 2 * megabyte * std::min(1.0, u / full) * between(0.95, 1.05); }},
        {"one step", [at = between(0.1, 0.9)](double u) { return u > at ? 2 * megabyte : megabyte; }},
        {"drift", [](double u) { return 5000 + 600 * u; }},
    };
}

std::map<std::string, Course> leaking_courses(std::mt19937& random) {
    const auto between = [&random](double low, double high) {
        return low + (high - low) * static_cast<double>(random() % 10'000) / 10'000;
    };
    return {
        {"trickle", [](double u) { return 0.06 * megabyte * u; }},
        {"late", [start = between(0.4, 0.7)](double u) { return megabyte * std::max(0.0, u - start); }},
        {"pausing",
         [rounds = between(2.5, 6)](double u) {
             return megabyte * (std::floor(u * rounds) + std::min(1.0, 1.6 * std::fmod(u * rounds, 1)));
         }},
        {"after start-up", [](double u) { return 4 * megabyte * std::min(1.0, 20 * u) + 0.5 * megabyte * u; }},
        {"under a sawtooth",
         [teeth = between(6, 12)](double u) { return megabyte * (3 * u + std::fmod(u * teeth, 1)); }},
        {"noisy", [=](double u) { return megabyte * (2 * u + between(0, 0.3)); }},
        {"quickening", [](double u) { return 2 * megabyte * u * u; }},
        {"slowing", [](double u) { return 2 * megabyte * std::sqrt(u); }},
    };
}

/// Unevenly sampled, over a steady base, and half of the time with a last census taken during the exit.
Heap sampled(const std::vector<std::pair<std::string, Course>>& courses, std::mt19937& random) {
    std::vector<double> places{0};
    for (std::size_t count = 50 + random() % 400; places.size() < count;)
        places.push_back(places.back() + 0.5 + static_cast<double>(random() % 100) / 100);
    std::vector<std::pair<std::string, std::vector<double>>> bands{{"base", std::vector(places.size(), 3 * megabyte)}};
    for (const auto& [name, course] : courses) {
        auto& sizes = bands.emplace_back(name, std::vector<double>{}).second;
        for (const double place : places) sizes.push_back(course(place / places.back()));
    }
    if (random() % 2 == 0) {
        for (auto& band : bands) band.second.back() = 100;
    }
    Heap heap = heap_of(bands);
    for (std::size_t i = 0; i < places.size(); ++i) heap.censuses[i].time = places[i];
    return heap;
}

Heap regular(std::size_t count, const std::vector<std::pair<std::string, Course>>& courses) {
    std::vector<std::pair<std::string, std::vector<double>>> bands;
    for (const auto& [name, course] : courses) {
        auto& sizes = bands.emplace_back(name, std::vector<double>{}).second;
        for (std::size_t i = 0; i < count; ++i)
            sizes.push_back(course(static_cast<double>(i) / static_cast<double>(count - 1)));
    }
    return heap_of(bands);
}

LeakReport leaks_in(const Heap& heap) { return find_leaks(heap, measure(heap)); }

constexpr int trials = 100;

}  // namespace

TEST_CASE("healthy shapes raise almost no alarm", "[leaks][property]") {
    std::mt19937 random(11);
    std::map<std::string, int> alarms;
    for (int trial = 0; trial < trials; ++trial) {
        for (const auto& course : healthy_courses(random))
            alarms[course.first] += leaks_in(sampled({course}, random)).leaks.empty() ? 0 : 1;
    }
    for (const auto& entry : alarms) {
        CAPTURE(entry.first);
        CHECK(entry.second <= 1);
    }
}

TEST_CASE("troughs that sparse censuses happen to catch in rising order are no leak", "[leaks]") {
    // A healthy run of Ingest.hs, whose batches are let go about as often as censuses are taken.
    const Heap heap = *read_file(HEAPSCOPE_ROOT "/tests/data/ingest-batches-sparse.hp").heap;
    CHECK(leaks_in(heap).leaks.empty());
}

TEST_CASE("leaking shapes are found beside a healthy band, and named first", "[leaks][property]") {
    std::mt19937 random(12);
    std::map<std::string, int> misses;
    for (int trial = 0; trial < trials; ++trial) {
        for (const auto& course : leaking_courses(random)) {
            const auto healthy = healthy_courses(random);
            const Heap heap = sampled({course, *std::next(healthy.begin(), trial % std::ssize(healthy))}, random);
            const auto leaks = leaks_in(heap).leaks;
            misses[course.first] +=
                !leaks.empty() && heap.bands[leaks.front().suspects.front().band].name.text() == course.first ? 0 : 1;
        }
    }
    for (const auto& entry : misses) {
        CAPTURE(entry.first);
        CHECK(entry.second <= 2);
    }
}

TEST_CASE("a leak's size, rate and start leave start-up out", "[leaks]") {
    const auto leaks = leaks_in(regular(101, {{"late", [](double u) { return 1000 * std::max(0.0, 100 * u - 40); }},
                                              {"mixed", [](double u) { return u == 0 ? 0 : 2e5 + 1e6 * u; }}}))
                           .leaks;
    REQUIRE(leaks.size() == 2);
    CHECK(leaks[0].growth == Approx(1e6).epsilon(0.03));
    CHECK(leaks[1].growth == Approx(60'000).epsilon(0.01));
    CHECK(leaks[1].since == Approx(41).margin(1));
    CHECK(leaks[1].rate() == Approx(1000).epsilon(0.01));
}

TEST_CASE("bands that grow in step are one finding", "[leaks]") {
    const Heap heap = *read_file(sample("shop-sessions-hT.hp")).heap;
    const auto leaks = leaks_in(heap).leaks;
    REQUIRE(leaks.size() == 1);
    CHECK(leaks[0].suspects.size() == 3);
    CHECK(leaks[0].confidence == Confidence::High);
}

TEST_CASE("data that changes its form is no leak, and growth in band after band is", "[leaks]") {
    CHECK(leaks_in(regular(60, {{"thunks", [](double u) { return 1e6 * (1 - u); }},
                                {"values", [](double u) { return 1e6 * u; }}}))
              .leaks.empty());
    std::vector<std::pair<std::string, Course>> eras;
    for (int era = 0; era < 40; ++era)
        eras.emplace_back(std::to_string(era), [era](double u) { return 40 * u >= era ? 1e5 : 0; });
    CHECK(leaks_in(regular(80, eras)).leaks.at(0).kind == LeakKind::Spread);
}

TEST_CASE("data that is let go while the program goes on is no leak", "[leaks]") {
    CHECK(leaks_in(regular(60, {{"base", [](double /*u*/) { return 9e6; }},
                                {"phase", [](double u) { return u < 0.85 ? 1e6 * u : 0; }}}))
              .leaks.empty());
}

TEST_CASE("the textbook averages: two build up and one is clean", "[leaks]") {
    const std::string flag = GENERATE("hc", "hy");
    const auto report_on = [&](std::string_view version) {
        return leaks_in(*read_file(sample(fmt::format("average-{}-{}.hp", version, flag))).heap);
    };
    CHECK(report_on("two-pass").leaks.at(0).kind == LeakKind::BuildUp);
    CHECK(report_on("lazy-pair").leaks.at(0).kind == LeakKind::BuildUp);
    CHECK(report_on("strict").can_tell);
    CHECK(report_on("strict").leaks.empty());
}

TEST_CASE("a few censuses cannot tell", "[leaks]") {
    CHECK(!leaks_in(regular(5, {{"A", [](double u) { return 1e6 * u; }}})).can_tell);
    CHECK(!leaks_in(*read_file(sample("shop-thunks-he.hp")).heap).can_tell);
}

}  // namespace heapscope::test
