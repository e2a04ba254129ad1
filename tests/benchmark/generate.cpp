// Usage: heapscope_generate FOLDER
// Writes each of the benchmark's inputs that FOLDER lacks. The first few stand in for real profiles of the same name
// and shape; the rest are shapes that real programs rarely reach.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>
#include <random>

#include "support/eventlog_writer.h"

namespace heapscope::test {
namespace {

using Out = std::ofstream;
using NextCensus = std::function<std::vector<std::pair<std::uint32_t, std::uint64_t>>(std::uint32_t census)>;

struct HeapShape {
    std::uint32_t censuses;
    const char* flag;
    std::function<std::string(std::uint32_t band)> name;
    NextCensus next;
};

/// About `present` of the bands in each census, in no order, a few of them large.
NextCensus scattered(std::uint32_t bands, std::uint32_t present) {
    return [=, random = std::mt19937(1)](std::uint32_t census) mutable {
        std::vector<std::pair<std::uint32_t, std::uint64_t>> sizes;
        for (std::uint32_t band = 0; band < bands; ++band) {
            if (band > 20 && (band + census / 40 * 97) % bands >= present) continue;
            const std::uint64_t wave = 200 + (census + 31 * band) % (300 + 7 * band) + random() % 4;
            sizes.emplace_back(band,
                               band < 200 ? 8 * (wave * 9000 / ((band + 1) * (band + 1)) + 2) : 24 * (band % 9 + 1));
        }
        std::ranges::shuffle(sizes, random);
        return sizes;
    };
}

HeapShape stacks(std::uint32_t censuses) {
    const auto name = [](std::uint32_t band) {
        std::string text = fmt::format("({})", band + 1000);
        for (std::uint32_t frame = 0; frame < 2 + band % 12; ++frame)
            text += fmt::format("parseStep{}/", (band * 7 + frame * 13) % 600);
        return text + "main";
    };
    return {censuses, "-hc -L200", name, scattered(1262, 255)};
}

HeapShape closures() {
    return {522, "-hd",
            [](std::uint32_t band) { return fmt::format("<GHC.Core.M{}.sat_s{:x}>", band % 300, band + 4096); },
            scattered(5121, 1180)};
}

void write_hp(Out& out, const HeapShape& shape) {
    out << "JOB \"generated +RTS " << shape.flag
        << "\"\nDATE \"Tue Mar  4 09:15 2025\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n";
    std::vector<std::string> names;
    for (std::uint32_t census = 0; census <= shape.censuses + 1; ++census) {
        out << fmt::format("BEGIN_SAMPLE {:.6f}\n", census * 0.01);
        if (census > 0 && census <= shape.censuses) {
            for (const auto& [band, bytes] : shape.next(census)) {
                while (names.size() <= band) names.push_back(shape.name(static_cast<std::uint32_t>(names.size())));
                out << names[band] << '\t' << bytes << '\n';
            }
        }
        out << fmt::format("END_SAMPLE {:.6f}\n", census * 0.01);
    }
}

/// `before_census` adds the events that fall between censuses. Bands of -hc become stacks.
void write_eventlog(Out& out, const HeapShape& shape, std::uint32_t breakdown,
                    const std::function<void(EventlogWriter&, Seconds)>& before_census = {}) {
    EventlogWriter log;
    out << log.header();
    log.begin_heap_profile(breakdown);
    for (std::uint32_t id = 0; id < 600; ++id)
        log.event(Tag::CostCentre, 0.001,
                  u32(id) + c_string(fmt::format("parseStep{}", id)) + c_string(fmt::format("Text.M{}", id % 40)) +
                      c_string(fmt::format("src/M{}.hs:{}:1-9", id % 40, id)) + u8(0));
    for (std::uint32_t census = 1; census <= shape.censuses; ++census) {
        const Seconds time = census * 0.01;
        if (before_census) before_census(log, time);
        log.event(Tag::GcStart, time);
        log.event(Tag::Allocated, time, u32(0) + u64(std::uint64_t{census} << 22U));
        log.event(Tag::SampleBegin, time, u64(0));
        for (const auto& [band, bytes] : shape.next(census)) {
            std::string stack;
            for (std::uint32_t frame = 0; frame < 2 + band % 23; ++frame) stack += u32((band * 7 + frame * 13) % 600);
            log.event(breakdown == 1 ? Tag::StackBand : Tag::NamedBand, time,
                      u8(0) + u64(bytes) +
                          (breakdown == 1 ? u8(static_cast<std::uint8_t>(stack.size() / 4)) + stack
                                          : c_string(shape.name(band))));
        }
        log.event(Tag::SampleEnd, time, u64(0));
        log.event(Tag::GcEnd, time + 0.002);
        if (log.block_is_full()) out << log.block(0);
    }
    out << log.block(0) << EventlogWriter::end();
}

HeapShape few_bands(std::uint32_t censuses) {
    return {censuses, "-hy", [](std::uint32_t band) { return fmt::format("Type{}", band); }, scattered(6, 6)};
}

void write_scheduler_log(Out& out, std::uint32_t megabytes) {
    write_eventlog(out, few_bands(megabytes), 4, [](EventlogWriter& log, Seconds time) {
        const std::string thread = u32(7);
        const std::string stop = thread + u16(3) + u32(0);
        for (int i = 0; i < 29'400; ++i) {
            log.event(EventlogWriter::run_thread, time, thread);
            log.event(Tag::StopThread, time, stop);
        }
    });
}

/// Visits the nodes of a full tree in pre-order, with each one's depth and cost centre.
void visit_tree(const std::function<void(std::uint32_t depth, std::uint32_t centre)>& visit) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pending{{0, 0}};
    while (!pending.empty()) {
        const auto [depth, centre] = pending.back();
        pending.pop_back();
        visit(depth, centre);
        for (std::uint32_t child = 0; child < (depth < 12 ? 3U : 0U); ++child)
            pending.emplace_back(depth + 1, 1 + depth * 14 + (centre * 5 + child * 3) % 14);
    }
}
constexpr std::uint64_t tree_size = 797'161;

void write_text_report(Out& out) {
    out << fmt::format(
        "\tTue Mar  4 09:15 2025 Time and Allocation Profiling Report  (Final)\n\n\t   paths +RTS -P -RTS\n\n\ttotal "
        "time  = 7.97 secs   ({} ticks @ 1000 us, 1 processor)\n\ttotal alloc = {} bytes\n\n",
        (tree_size + 99) / 100, tree_size * 2976);
    out << "COST CENTRE          MODULE SRC                  no. entries  %time %alloc   %time %alloc  ticks     "
           "bytes\n\n";
    std::uint64_t row = 0;
    visit_tree([&](std::uint32_t depth, std::uint32_t centre) {
        out << fmt::format("{:20} Main   {:17} {:6} {:7}    0.0    0.0     0.0    0.0 {:6} {:9}\n",
                           fmt::format("{:{}}pass{}", "", depth, centre), fmt::format("Paths.hs:{}:1-70", centre), row,
                           12, row % 100 == 0 ? 1 : 0, 2976);
        ++row;
    });
}

void write_json_head(Out& out, std::uint64_t nodes) {
    out << fmt::format(
        "{{\n\"program\": \"paths\",\n\"total_ticks\": {},\n\"tick_interval\": "
        "1000,\n\"total_alloc\":{},\n\"cost_centres\": [\n",
        (nodes + 99) / 100, nodes * 2976);
    for (int id = 0; id < 170; ++id)
        out << fmt::format(
            R"({0}{{"id": {1}, "label": "pass{1}", "module": "Main", "src_loc": "Paths.hs:{1}:1-70", "is_caf": false}})",
            id > 0 ? ", " : "", id);
    out << "]\n,\n\"profile\": ";
}

/// `walk` gives it the nodes in pre-order.
void write_json_report(Out& out, std::uint64_t nodes,
                       const std::function<void(const std::function<void(std::uint32_t, std::uint32_t)>&)>& walk) {
    write_json_head(out, nodes);
    std::uint64_t row = 0;
    std::uint32_t open = 0;
    walk([&](std::uint32_t depth, std::uint32_t centre) {
        const bool is_first_child = open <= depth;
        for (; open > depth; --open) out << "]}\n";
        out << fmt::format(R"({}{{"id": {}, "entries": 12, "alloc": 2976, "ticks": {}, "children": [)",
                           is_first_child ? "" : ",", centre, row++ % 100 == 0 ? 1 : 0);
        ++open;
    });
    for (; open > 0; --open) out << "]}\n";
    out << "}\n";
}

const std::vector<std::pair<const char*, std::function<void(Out&)>>> inputs{
    {"convert-hc.hp", [](Out& out) { write_hp(out, stacks(1832)); }},
    {"compile-hd.hp", [](Out& out) { write_hp(out, closures()); }},
    {"convert-hc-x10.hp", [](Out& out) { write_hp(out, stacks(18'320)); }},
    {"convert-hc.eventlog", [](Out& out) { write_eventlog(out, stacks(1832), 1); }},
    {"compile-hd.eventlog", [](Out& out) { write_eventlog(out, closures(), 3); }},
    {"service.eventlog", [](Out& out) { write_scheduler_log(out, 301); }},
    {"paths-P.prof", write_text_report},
    {"paths-pj.prof", [](Out& out) { write_json_report(out, tree_size, visit_tree); }},

    {"200k-censuses.hp", [](Out& out) { write_hp(out, few_bands(200'000)); }},
    {"100k-brief-bands.hp",
     [](Out& out) {
         write_hp(out, {20'000, "-he", [](std::uint32_t band) { return std::to_string(band); },
                        [](std::uint32_t census) {
                            std::vector<std::pair<std::uint32_t, std::uint64_t>> sizes;
                            for (std::uint32_t age = 0; age < 25; ++age)
                                sizes.emplace_back(5 * census + age, 4096 * (1 + (census + age) % 50));
                            return sizes;
                        }});
     }},
    {"100k-deep.prof",
     [](Out& out) {
         write_json_report(out, 100'000, [](const auto& visit) {
             for (std::uint32_t depth = 0; depth < 100'000; ++depth) visit(depth, depth % 170);
         });
     }},
    {"1m-ipe.eventlog",
     [](Out& out) {
         write_eventlog(
             out,
             {200, "-hi", [](std::uint32_t band) { return fmt::format("{:#x}", 0x400000 + 32 * 397 * band); },
              scattered(2500, 800)},
             8, [address = 0x400000U](EventlogWriter& log, Seconds) mutable {
                 for (int i = 0; i < 5000; ++i, address += 32)
                     log.info_table(address, fmt::format("lookup{}", address % 9973),
                                    fmt::format("src/Data/Store/M{}.hs:{}:5-30", address % 211, address % 997));
             });
     }},
    {"100k-markers.eventlog",
     [](Out& out) {
         write_eventlog(out, few_bands(1000), 4, [count = 0](EventlogWriter& log, Seconds time) mutable {
             for (int i = 100; i > 0; --i)
                 log.event(Tag::UserMarker, time - i * 5e-5, fmt::format("request {}", ++count));
         });
     }},
    {"2gb-scheduler.eventlog", [](Out& out) { write_scheduler_log(out, 2000); }},
};

}  // namespace
}  // namespace heapscope::test

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): a failure may as well end it
    if (argc != 2) return 2;
    for (const auto& [name, write] : heapscope::test::inputs) {
        const auto path = std::filesystem::path(argv[1]) / name;
        if (std::filesystem::exists(path)) continue;
        fmt::print(stderr, "generating {}\n", name);
        std::ofstream out;
        out.exceptions(std::ios::failbit | std::ios::badbit);
        out.open(path.string() + ".part", std::ios::binary);
        write(out);
        out.close();
        std::filesystem::rename(path.string() + ".part", path);
    }
    return 0;
}
