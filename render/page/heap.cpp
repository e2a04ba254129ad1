// The page's data on the heap.
#include <array>
#include <map>
#include <set>
#include <utility>

#include "analysis/heap/deltas.h"
#include "analysis/heap/grouping.h"
#include "analysis/stable_key.h"
#include "render/describe/band_notes.h"
#include "render/describe/holders.h"
#include "render/page/parts.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

constexpr std::size_t most_bands = 20'000;
constexpr std::size_t most_name_bytes = 8'000'000;
constexpr std::size_t longest_band_name = 8000;
constexpr std::size_t most_changes = 800'000;
constexpr std::size_t bands_with_holders = 100;
constexpr double label_width = 34;

void write_clock(CompactJson& json, Clock clock) {
    constexpr std::array clocks{"mutator", "wall", "sequence"};
    json.key("clock").text(clocks.at(static_cast<std::size_t>(clock)));
    json.key("clockLabel").text(clock_words(clock));
}

std::vector<BandId> bands_with_room(const Heap& heap, const HeapFigures& figures, Allowance allowance) {
    std::vector<BandId> bands = rank_by_importance(heap, figures, allowance.of(most_bands));
    std::size_t bytes = 0;
    std::erase_if(bands, [&](BandId id) {
        return (bytes += std::min(heap.bands[id].name.text().size(), longest_band_name)) >
               allowance.of(most_name_bytes);
    });
    return bands;
}

/// Those that `chart` gives, unless the comparison on the same page has given another.
std::map<BandId, Colour> colours_of(const Analysis& run, const HeapPair* pair, const Alignment* alignment) {
    const Layers layers = choose_layers(run.drawn_heap(), run.drawn_figures(), std::nullopt, LayerOrder::Steady);
    std::vector<FillRequest> requests = fill_requests(layers.layers, Palette::Colour);
    if (pair != nullptr) {
        const HeapChart& shared = pair->sides.back();
        for (std::size_t i = 0; i < shared.fills.size(); ++i) {
            const Name& key = shared.layers.layers[i].band.name;
            const auto has_key = [&](const Layer& layer) {
                return alignment->key_of(layer.band.name).text() == key.text();
            };
            // A colour that stands for no band here, or for a sum of several, is only taken out of use.
            const auto same =
                static_cast<std::size_t>(std::ranges::find_if(layers.layers, has_key) - layers.layers.begin());
            FillRequest& request =
                std::ranges::count_if(layers.layers, has_key) == 1 ? requests[same] : requests.emplace_back();
            request.fixed = shared.fills[i];
        }
    }
    const std::vector<Fill> fills = assign_fills(requests, Palette::Colour);
    std::map<BandId, Colour> colours;
    for (std::size_t i = 0; i < layers.layers.size(); ++i) colours[layers.layers[i].id] = fills[i].colour;
    return colours;
}

/// The largest total of each stretch, each layer's peak, and both ends.
std::vector<std::size_t> points_to_draw(const Layers& layers, std::size_t stretches) {
    std::vector<double> totals(layers.times.size());
    std::set<std::size_t> points{0, totals.size() - 1};
    for (const Layer& layer : layers.layers) {
        std::ranges::transform(totals, layer.sizes, totals.begin(), std::plus{});
        points.insert(static_cast<std::size_t>(std::ranges::max_element(layer.sizes) - layer.sizes.begin()));
    }
    for (std::size_t first = 0, length = totals.size() / stretches + 1; first < totals.size(); first += length) {
        const auto stretch = std::span(totals).subspan(first, std::min(length, totals.size() - first));
        points.insert(first + static_cast<std::size_t>(std::ranges::max_element(stretch) - stretch.begin()));
    }
    return {points.begin(), points.end()};
}

/// The members that say what some bands are called and what they mean.
void write_names(CompactJson& json, const Bands& bands, const std::vector<BandId>& ids, Breakdown breakdown) {
    std::vector<Name> names;
    for (const BandId id : ids) names.push_back(bands[id].name);
    const std::vector<std::string> labels = shorten_names(names, label_width, width_in_columns);
    std::vector<BandNote> notes;
    json.key("by").text(option_word(breakdown));
    json.key("label").text(breakdown_words(breakdown));
    json.key("bands").array([&] {
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const std::optional<BandNote> note = note_on(names[i], breakdown);
            const auto known = std::ranges::find(notes, note ? note->what : "", &BandNote::what) - notes.begin();
            if (note && known == std::ssize(notes)) notes.push_back(*note);
            json.array([&] {
                json.integer(names[i].number() ? std::int64_t{*names[i].number()} : -1);
                json.text(std::string_view(names[i].text()).substr(0, longest_band_name));
                json.text(labels[i] == names[i].text() ? "" : labels[i]).text(bands[ids[i]].source.file_and_line());
                json.integer(note ? known : -1);
            });
        }
    });
    json.key("notes").array(notes, [&](const BandNote& note) { json.texts(std::array{note.what, note.advice}); });
}

void write_grouping(CompactJson& json, const Heap& heap, const std::vector<BandId>& listed, Breakdown by) {
    const BandMapping mapping = map_by_group(heap, by);
    std::vector<BandId> groups;
    std::vector<std::uint32_t> rows(mapping.bands.size(), no_id);
    json.object([&] {
        json.key("groupOf").array(listed, [&](BandId id) {
            std::uint32_t& row = rows[mapping.new_ids[id]];
            if (row == no_id) row = static_cast<std::uint32_t>(groups.size());
            if (row == groups.size()) groups.push_back(mapping.new_ids[id]);
            json.integer(row);
        });
        write_names(json, mapping.bands, groups, by);
    });
}

void write_censuses(CompactJson& json, const Heap& heap, const BandDeltas& deltas) {
    const auto write_each = [&](const char* key, auto value_of) {
        json.key(key).array(deltas.censuses,
                            [&](std::size_t i) { json.number(static_cast<double>(value_of(heap.censuses[i]))); });
    };
    write_clock(json, heap.clock);
    json.key("censuses").number(static_cast<double>(heap.censuses.size()));
    json.key("isByAllocation").flag(heap.is_by_allocation);
    write_each("times", std::mem_fn(&Census::time));
    if (heap.censuses.front().mutator_time) write_each("runningTimes", std::mem_fn(&Census::running_time));
    write_each("totals", std::mem_fn(&Census::total));
    json.key("changes").array(deltas.changes, [&](const std::vector<SizeChange>& changes) {
        std::uint32_t last = 0;
        json.array(changes, [&](const SizeChange& change) {
            json.integer(change.census - std::exchange(last, change.census));
            json.integer(change.by);
        });
    });
}

/// By a band's row: the holders of the leak that it is in, or else of a fair part of it.
void write_band_holders(CompactJson& json, const Analysis& run, const std::vector<BandId>& listed) {
    constexpr double fair_part = 0.15;
    std::map<BandId, std::vector<const Holder*>> of_leaks;
    for (const auto* const leaks : {&run.leaks().observations, &run.leaks().leaks}) {
        for (const Leak& leak : *leaks) {
            const std::vector<const Holder*> holders = run.holders_of_leak(leak);
            for (const Suspect& suspect : leak.suspects) of_leaks[suspect.band] = holders;
        }
    }
    json.object([&] {
        for (std::size_t row = 0; row < listed.size(); ++row) {
            std::vector<const Holder*> holders = of_leaks[listed[row]];
            if (holders.empty() && row < bands_with_holders)
                holders = run.holders_of_key(stable_key(run.drawn_heap().bands[listed[row]].name), fair_part);
            if (holders.empty()) continue;
            json.key(std::to_string(row)).array(holders, [&](const Holder* holder) {
                write_rich_text(json, describe_holder(*holder).headline);
            });
        }
    });
}

}  // namespace

void write_heap(CompactJson& json, const Analysis& run, const HeapPair* pair, const Alignment* alignment,
                Allowance allowance) {
    const Heap& heap = run.drawn_heap();
    const HeapFigures& figures = run.drawn_figures();
    const BandDeltas deltas =
        band_deltas_of(heap, bands_with_room(heap, figures, allowance), allowance.of(most_changes));
    const std::map<BandId, Colour> colours = colours_of(run, pair, alignment);
    const auto count_of_bands = [&](bool of_remainder) {
        std::size_t count = 0;
        for (const Band& band : heap.bands) count += band.name.is_remainder() == of_remainder ? band.count() : 0;
        return count;
    };
    json.object([&] {
        write_censuses(json, heap, deltas);
        json.key("unlisted").number(static_cast<double>(count_of_bands(false) - deltas.bands.size()));
        json.key("filteredOut").number(static_cast<double>(count_of_bands(true)));
        if (deltas.censuses.size() < heap.censuses.size()) {
            json.key("wholeRun").array(deltas.bands, [&](BandId id) {
                const BandFigures& band = figures.bands[id];
                json.numbers(std::array{static_cast<double>(band.peak), band.mean, band.fitted_growth});
            });
            json.key("wholeMean").number(figures.mean);
        }
        json.key("palette").array(fills_of(Palette::Colour), [&](Fill fill) { write_colour(json, fill.colour); });
        json.key("colours").object([&] {
            for (std::size_t row = 0; row < deltas.bands.size(); ++row) {
                if (const auto known = colours.find(deltas.bands[row]); known != colours.end())
                    write_colour(json.key(std::to_string(row)), known->second);
            }
        });
        if (!run.profile().snapshots.empty()) write_band_holders(json.key("holders"), run, deltas.bands);
        json.key("groupings").array([&] {
            json.object([&] { write_names(json, heap.bands, deltas.bands, heap.breakdown); });
            for (const Breakdown by : possible_groupings(heap)) write_grouping(json, heap, deltas.bands, by);
        });
    });
}

void write_chart(CompactJson& json, const HeapChart& chart, std::string_view caption) {
    const Layers& layers = chart.layers;
    std::vector<Name> names;
    for (const Layer& layer : layers.layers) names.push_back(layer.band.name);
    const std::vector<std::string> labels = shorten_names(names, label_width, width_in_columns);
    const std::vector<std::size_t> points = points_to_draw(layers, 1000);
    json.object([&] {
        json.key("label").text(caption);
        write_clock(json, layers.clock);
        json.key("times").array(points, [&](std::size_t i) { json.number(layers.times[i]); });
        json.key("layers").array([&] {
            for (std::size_t row = 0; row < labels.size(); ++row) {
                json.object([&] {
                    json.key("label").text(labels[row]);
                    write_colour(json.key("colour"), chart.fills[row].colour);
                    json.key("values").array(points, [&](std::size_t i) { json.number(layers.layers[row].sizes[i]); });
                });
            }
        });
    });
}

}  // namespace heapscope
