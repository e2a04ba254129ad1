#include "analysis/leaks/leaks.h"

#include "support/support.h"

namespace heapscope::test {
namespace {

/// A band's size at a position in the run, from 0 to 1.
using Shape = std::function<double(double)>;

constexpr double megabyte = 1e6;

/// The shapes of healthy programs, each with proportions of its own.
std::map<std::string, Shape> healthy_shapes(std::mt19937& random) {
    const auto between = [&random](double low, double high) {
        return low + (high - low) * static_cast<double>(random() % 10'000) / 10'000;
    };
    const auto phase = [](double position, double teeth) { return std::fmod(position * teeth, 1); };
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

std::map<std::string, Shape> leaking_shapes(std::mt19937& random) {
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
Heap sampled(const std::vector<std::pair<std::string, Shape>>& shapes, std::mt19937& random) {
    std::vector<double> positions{0};
    for (std::size_t count = 50 + random() % 400; positions.size() < count;)
        positions.push_back(positions.back() + 0.5 + static_cast<double>(random() % 100) / 100);
    std::vector<std::pair<std::string, std::vector<double>>> bands{
        {"base", std::vector(positions.size(), 3 * megabyte)}};
    for (const auto& [name, shape] : shapes) {
        auto& sizes = bands.emplace_back(name, std::vector<double>{}).second;
        for (const double position : positions) sizes.push_back(shape(position / positions.back()));
    }
    if (random() % 2 == 0) {
        for (auto& band : bands) band.second.back() = 100;
    }
    Heap heap = heap_of(bands);
    for (std::size_t i = 0; i < positions.size(); ++i) heap.censuses[i].time = positions[i];
    return heap;
}

Heap regular(std::size_t count, const std::vector<std::pair<std::string, Shape>>& shapes) {
    std::vector<std::pair<std::string, std::vector<double>>> bands;
    for (const auto& [name, shape] : shapes) {
        auto& sizes = bands.emplace_back(name, std::vector<double>{}).second;
        for (std::size_t i = 0; i < count; ++i)
            sizes.push_back(shape(static_cast<double>(i) / static_cast<double>(count - 1)));
    }
    return heap_of(bands);
}

LeakReport leaks_in(const Heap& heap) { return find_leaks(heap, measure(heap)); }

/// Bands that wander about a fixed mean, each as an AR(1) process.
Heap wandering(std::size_t band_count, std::size_t censuses, double correlation, std::mt19937& random) {
    const auto normal = [&random] {
        double sum = -6;
        for (int i = 0; i < 12; ++i) sum += static_cast<double>(random()) / 0x1p32;
        return sum;
    };
    std::vector<std::pair<std::string, std::vector<double>>> bands;
    while (bands.size() < band_count) {
        auto& sizes = bands.emplace_back(std::to_string(bands.size()), std::vector<double>{}).second;
        for (double offset = normal(); sizes.size() < censuses;
             offset = correlation * offset + std::sqrt(1 - correlation * correlation) * normal())
            sizes.push_back(megabyte * std::max(0.0, 1 + 0.2 * offset));
    }
    return heap_of(bands);
}

double flat(double /*position*/) { return 9 * megabyte; }

constexpr int trials = 100;

std::map<std::string, std::function<void(Heap&)>> harmless_changes(std::mt19937& random) {
    return {{"thinning",
             [](Heap& heap) {
                 std::size_t index = 0;
                 std::erase_if(heap.censuses, [&](const Census& /*census*/) { return index++ % 2 == 1; });
             }},
            {"scale",
             [](Heap& heap) {
                 for (Census& census : heap.censuses) {
                     census.time *= 60;
                     census.total *= 100;
                     for (BandSize& size : census.sizes) size.bytes = size.bytes * 100;
                 }
             }},
            {"one bad census", [&random](Heap& heap) {
                 Census& census = heap.censuses[random() % heap.censuses.size()];
                 const bool doubled = random() % 2 == 0;
                 census.total = 0;
                 for (BandSize& size : census.sizes)
                     census.total += size.bytes = doubled ? size.bytes * 2 : size.bytes / 10;
             }}};
}

}  // namespace

TEST_CASE("healthy shapes raise almost no alarm", "[leaks][property]") {
    std::mt19937 random(11);
    std::map<std::string, int> alarms;
    for (int trial = 0; trial < trials; ++trial) {
        for (const auto& shape : healthy_shapes(random))
            alarms[shape.first] += leaks_in(sampled({shape}, random)).leaks.empty() ? 0 : 1;
    }
    for (const auto& entry : alarms) {
        CAPTURE(entry.first);
        CHECK(entry.second <= 1);
    }
}

TEST_CASE("bands that only wander raise an alarm in at most 2% of runs, however many they are",
          "[leaks][property][unsanitized]") {
    const auto [bands, runs] = GENERATE(table<std::size_t, int>({{1, 1000}, {50, 200}, {1000, 50}}));
    const auto [censuses, correlation] = GENERATE(table<std::size_t, double>({{30, 0.7}, {60, 0.9}, {120, 0.97}}));
    std::mt19937 random(13);
    int alarms = 0;
    for (int run = 0; run < runs; ++run)
        alarms += leaks_in(wandering(bands, censuses, correlation, random)).leaks.empty() ? 0 : 1;
    CAPTURE(bands, censuses, correlation);
    CHECK(alarms <= runs / 50);
}

TEST_CASE("a verdict survives thinning, a change of scale and one bad census", "[leaks][property]") {
    std::mt19937 random(14);
    const auto changes = harmless_changes(random);
    std::map<std::string, int> flips;
    int runs = 0;
    for (int trial = 0; trial < 10; ++trial) {
        for (const auto& shapes : {healthy_shapes(random), leaking_shapes(random)}) {
            for (const auto& shape : shapes) {
                const Heap heap = sampled({shape}, random);
                const bool is_clean = leaks_in(heap).leaks.empty();
                for (const auto& [name, change] : changes) {
                    Heap changed = heap;
                    change(changed);
                    flips[name] += leaks_in(changed).leaks.empty() == is_clean ? 0 : 1;
                }
                ++runs;
            }
        }
    }
    for (const auto& entry : flips) {
        CAPTURE(entry.first);
        CHECK(entry.second <= runs / 50);
    }
}

TEST_CASE("one dip of a few censuses does not hide a leak, wherever it falls", "[leaks]") {
    const double length = GENERATE(0.01, 0.02, 0.05);
    for (const double start : {0.1, 0.35, 0.5, 0.62, 0.8, 0.9}) {
        CAPTURE(length, start);
        CHECK(leaks_in(regular(100, {{"base", flat},
                                     {"leak",
                                      [=](double u) {
                                          return u >= start && u < start + length ? megabyte : 400 * megabyte * u;
                                      }}}))
                  .leaks.size() == 1);
    }
}

TEST_CASE("a few censuses that crowd the start of a run still show a leak", "[leaks]") {
    const std::vector<double> times{0.01, 0.04, 0.07, 0.13, 0.24, 0.49, 1.4, 3.8, 90};
    std::vector<double> sizes = times;
    for (double& size : sizes) size *= 20 * megabyte;
    Heap heap = heap_of({{"leak", sizes}});
    for (std::size_t i = 0; i < times.size(); ++i) heap.censuses[i].time = times[i];
    CHECK(leaks_in(heap).leaks.size() == 1);
}

TEST_CASE("weak pointers that only wait for their finalisers are no leak, and live ones are", "[leaks]") {
    const Shape rising = [](double u) { return megabyte * u; };
    CHECK(leaks_in(regular(50, {{"base", flat}, {"DEAD_WEAK", rising}, {"C_FINALIZER_LIST", rising}})).leaks.empty());
    CHECK(leaks_in(regular(50, {{"base", flat}, {"WEAK", rising}, {"C_FINALIZER_LIST", rising}})).leaks.size() == 1);
}

TEST_CASE("growth that is spread over thousands of tiny bands is a leak", "[leaks]") {
    std::vector<std::pair<std::string, Shape>> bands;
    while (bands.size() < 6000)
        bands.emplace_back(std::to_string(bands.size()), [](double u) { return 1000 + 20'000 * u; });
    CHECK(leaks_in(regular(12, bands)).leaks.at(0).kind == LeakKind::Spread);
}

TEST_CASE("an array that keeps doubling is a leak wherever the run ends, and one that has stopped is not", "[leaks]") {
    const auto doubling = [](double last_step) {
        return regular(
            200, {{"base", flat}, {"array", [=](double u) {
                                       return 16 * megabyte *
                                              std::exp2(std::floor(std::log2(std::clamp(u / last_step, 0.01, 1.0))));
                                   }}});
    };
    for (const double last_step : {0.51, 0.7, 0.95}) CHECK(leaks_in(doubling(last_step)).leaks.size() == 1);
    CHECK(leaks_in(doubling(0.3)).leaks.empty());
}

TEST_CASE("growth that the evidence does not call a leak is an observation, with its reason", "[leaks]") {
    using Shapes = std::vector<std::pair<std::string, Shape>>;
    const auto rising = [](double megabytes) { return [=](double u) { return megabytes * megabyte * u; }; };
    const std::map<Doubt, Shapes> runs{
        {Doubt::LevelsOff, {{"base", flat}, {"cache", [](double u) { return 5 * megabyte * std::min(u, 0.7); }}}},
        {Doubt::Trifle, {{"base", flat}, {"log", rising(0.02)}}},
        {Doubt::ChangesForm,
         {{"base", flat}, {"values", rising(0.5)}, {"thunks", [](double u) { return 0.5 * megabyte * (1 - u); }}}},
        {Doubt::Phases,
         {{"result", rising(3)}, {"input", [](double u) { return u < 0.75 ? 9 * megabyte : 5 * megabyte; }}}},
        {Doubt::OtherWork, {{"base", flat}, {"pile", [](double u) { return u < 0.4 ? 200 * megabyte * u : 0; }}}}};
    for (const auto& [doubt, shapes] : runs) {
        const LeakReport report = leaks_in(regular(60, shapes));
        CAPTURE(static_cast<int>(doubt));
        CHECK(report.leaks.empty());
        REQUIRE(report.observations.size() == 1);
        CHECK(report.observations[0].doubt == doubt);
    }
}

TEST_CASE("a slow leak is found beside a cache that takes most of the run to fill", "[leaks]") {
    const Heap heap = regular(60, {{"cache", [](double u) { return 9 * megabyte * std::min(1.0, u / 0.7); }},
                                   {"log", [](double u) { return 0.09 * megabyte * u; }}});
    const auto leaks = leaks_in(heap).leaks;
    REQUIRE(leaks.size() == 1);
    CHECK(heap.bands[leaks[0].suspects.at(0).band].name.text() == "log");
}

TEST_CASE("each of the user's own lines is a finding, ahead of larger growth in libraries", "[leaks]") {
    const auto rising = [](double megabytes) { return [=](double u) { return megabytes * megabyte * u; }; };
    Heap heap = regular(40, {{"0", rising(90)}, {"1", rising(30)}, {"2", rising(1)}, {"3", rising(2)}});
    const std::vector<InfoTable> tables{
        {.label = "insert", .module = "Data.Map.Internal", .source = "src/Data/Map/Internal.hs:7:1"},
        {.label = "count", .module = "Shop.Stats", .source = "src/Shop/Stats.hs:11:4"},
        {.label = "remember", .module = "Main", .source = "app/Main.hs:40:9"}};
    for (const BandId id : heap.bands.ids()) {
        Band& band = heap.bands[id];
        const std::size_t number = std::stoul(band.name.text());
        band = number == 0 ? Band{Name::of_unnamed_info_tables()}
                           : Band{Name::of_info_table(number, tables[number - 1]), tables[number - 1].source};
    }
    const auto lines_of = [&](const OwnCode& own) {
        std::vector<std::string> lines;
        for (const Leak& leak : find_leaks(heap, measure(heap), own).leaks)
            lines.push_back(heap.bands[leak.suspects[0].band].source.file_and_line());
        return lines;
    };
    CHECK(lines_of({}) ==
          std::vector<std::string>{"app/Main.hs:40", "src/Shop/Stats.hs:11", "src/Data/Map/Internal.hs:7"});
    CHECK(lines_of({{"Shop."}}) == std::vector<std::string>{"src/Shop/Stats.hs:11"});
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
        for (const auto& shape : leaking_shapes(random)) {
            const auto healthy = healthy_shapes(random);
            const Heap heap = sampled({shape, *std::next(healthy.begin(), trial % std::ssize(healthy))}, random);
            const auto leaks = leaks_in(heap).leaks;
            misses[shape.first] +=
                !leaks.empty() && heap.bands[leaks.front().suspects.front().band].name.text() == shape.first ? 0 : 1;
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
    CHECK(leaks[1].growth == Approx(60'000).epsilon(0.02));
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
    std::vector<std::pair<std::string, Shape>> eras;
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
    CHECK(!leaks_in(regular(9, {{"A", flat}})).can_tell);
    CHECK(leaks_in(regular(10, {{"A", flat}})).can_tell);
}

}  // namespace heapscope::test
