#include "analysis/retainers/censuses.h"

#include <algorithm>
#include <map>

#include "parsers/band_names.h"
#include "parsers/model/census_builder.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

/// An array or a stack can point to any number of things.
constexpr std::size_t most_pointees = 8;

class SeriesBuilder {
public:
    explicit SeriesBuilder(Breakdown breakdown)
        : heap_{.breakdown = breakdown, .clock = Clock::Sequence, .is_walked = true} {}

    void add(const Name& name, const SourceSpan& source, Objects objects, Bytes bytes) {
        const BandId id(names_.intern(name.text()));
        if (id == heap_.bands.size()) heap_.bands.add({name, source});
        limits::bands.enforce(heap_.bands.size());
        heap_.bands[id].objects += objects;
        census_.add(id, static_cast<std::uint64_t>(bytes));
    }

    void begin_census() {
        for (Band& band : heap_.bands) band.objects = {};
    }
    void end_census() { heap_.censuses.push_back(census_.take(static_cast<Seconds>(heap_.censuses.size() + 1))); }
    [[nodiscard]] Heap take() { return std::move(heap_); }

private:
    Heap heap_;
    NameTable names_;
    CensusBuilder census_;
};

Name closure_name(std::string_view text) { return parse_name(text, Breakdown::ClosureType); }

void add_kinds(SeriesBuilder& series, const Snapshot& snapshot, bool by_table) {
    snapshot.for_each_counted_kind([&](const ObjectKind& kind, const ObjectKind& named) {
        series.add(by_table ? Name::of_info_table(named.address, named.table) : closure_name(named.band),
                   by_table ? named.table.source : SourceSpan(), kind.role == Role::Frame ? Objects{} : kind.objects,
                   kind.bytes);
    });
}

/// As ghc-debug spells it: `Bin[Key,Value,Bin,Tip]`.
std::string two_level_name(const std::vector<KindId>& shape, const Snapshot& snapshot) {
    const ObjectKind& kind = snapshot.kinds[shape.front()];
    std::string text = kind.role == Role::Frame ? "STACK" : kind.band;
    for (std::size_t i = 1; i < shape.size(); ++i) {
        const ObjectKind& pointee = snapshot.kinds[shape[i]];
        text += i == 1 ? "[" : ",";
        if (i > most_pointees) return text + "...]";
        text += pointee.role == Role::TopLevel ? "CAF" : pointee.band;
    }
    return shape.size() > 1 ? text + "]" : text;
}

void add_two_levels(SeriesBuilder& series, const Snapshot& snapshot) {
    const ObjectGraph graph = snapshot.load_graph();
    NameTable shapes;  // each is the numbers of an object's kind and of its pointees' kinds
    std::vector<std::pair<Objects, Bytes>> sums;
    std::vector<KindId> shape;
    for (ObjectId object = 0; object < graph.size(); ++object) {
        shape.assign(1, graph.kinds[object]);
        const Role role = snapshot.kinds[shape.front()].role;
        if (role != Role::Array && role != Role::Stack && role != Role::Frame && role != Role::Thread) {
            for (const ObjectId target : graph.edges_of(object) | std::views::take(most_pointees + 1))
                shape.push_back(graph.kinds[target]);
        }
        const std::uint32_t id =
            shapes.intern({reinterpret_cast<const char*>(shape.data()), shape.size() * sizeof(KindId)});
        sums.resize(shapes.size());
        sums[id].first += {1, graph.bytes_of(object)};
        sums[id].second += graph.bytes_of(object);
    }
    for (std::uint32_t id = 0; id < shapes.size(); ++id) {
        shape.resize(shapes[id].size() / sizeof(KindId));
        shapes[id].copy(reinterpret_cast<char*>(shape.data()), shapes[id].size());
        const ObjectKind& kind = snapshot.kinds[shape.front()];
        if (!kind.is_in_heap()) continue;
        series.add(closure_name(two_level_name(shape, snapshot)), {},
                   kind.role == Role::Frame ? Objects{} : sums[id].first, sums[id].second);
    }
}

}  // namespace

Heap heap_of_snapshots(std::span<const Snapshot> snapshots, std::optional<Breakdown> by) {
    const Breakdown wanted = by.value_or(Breakdown::ClosureType);
    const bool by_table = wanted != Breakdown::ClosureType && wanted != Breakdown::TwoLevel;
    SeriesBuilder series(by_table ? Breakdown::InfoTable : wanted);
    for (const Snapshot& snapshot : snapshots) {
        series.begin_census();
        if (wanted == Breakdown::TwoLevel) {
            add_two_levels(series, snapshot);
        } else {
            add_kinds(series, snapshot, by_table);
        }
        series.end_census();
    }
    return series.take();
}

std::vector<RisingCount> rising_counts(std::span<const Snapshot> snapshots) {
    if (snapshots.size() < 3) return {};
    std::map<std::string_view, std::vector<double>> counts;
    for (std::size_t i = 0; i < snapshots.size(); ++i) {
        for (const ObjectKind& kind : snapshots[i].kinds) {
            if (kind.is_in_heap() && kind.role != Role::Frame)
                counts.try_emplace(kind.lasting_band(), snapshots.size()).first->second[i] +=
                    static_cast<double>(kind.objects.count);
        }
    }
    std::vector<RisingCount> rising;
    for (auto& [band, series] : counts) {
        if (std::ranges::adjacent_find(series, std::greater_equal{}) == series.end())
            rising.push_back({closure_name(band), std::move(series)});
    }
    std::ranges::stable_sort(rising, std::greater{},
                             [](const RisingCount& kind) { return kind.counts.back() - kind.counts.front(); });
    return rising;
}

}  // namespace heapscope
