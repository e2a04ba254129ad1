// The page's data on the heap.
#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <map>

#include "analysis/heap/downsample.h"
#include "analysis/heap/grouping.h"
#include "render/chart/diff_chart.h"
#include "render/describe/band_notes.h"
#include "render/page/parts.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

constexpr std::size_t most_points = 2000;

/// What one way of grouping the bands may add to the page.
struct Allowance {
    std::size_t name_bytes;
    std::size_t buckets;
};

void write_timeline(CompactJson& json, const Heap& heap, const Downsampling& sampling) {
    std::vector<double> totals;
    constexpr std::array clocks{"mutator", "wall", "sequence"};
    json.key("clock").text(clocks.at(static_cast<std::size_t>(heap.clock)));
    json.key("clockLabel").text(clock_words(heap.clock));
    json.key("times").array(sampling.picks, [&](std::size_t i) {
        json.number(heap.censuses[i].time);
        totals.push_back(static_cast<double>(heap.censuses[i].total));
    });
    write_runs(json.key("totals"), totals);
    if (sampling.picks.size() < heap.censuses.size()) {
        json.key("weights").array(sampling.weights, [&](double weight) { json.raw(fmt::format("{:.5g}", weight)); });
    } else if (heap.censuses.front().mutator_time) {
        json.key("runningTimes").array(heap.censuses, [&](const Census& census) {
            json.raw(fmt::format("{:.9g}", census.running_time()));
        });
    }
}

void write_layer(CompactJson& json, const Layer& layer, const std::string& label, Fill fill,
                 const Downsampling& sampling) {
    std::vector<double> sizes;
    for (const std::size_t i : sampling.picks) sizes.push_back(layer.sizes[i]);
    json.key("label").text(label);
    json.key("isRest").flag(layer.band.name.is_remainder());
    write_colour(json.key("colour"), fill.colour);
    write_runs(json.key("sizes"), sizes);
}

std::vector<std::string> labels_of(const Layers& layers) {
    std::vector<Name> names;
    for (const Layer& layer : layers.layers) names.push_back(layer.band.name);
    return shorten_names(names, 34, terminal_width);
}

std::vector<std::size_t> peaks_of(const Layers& layers) {
    std::vector<std::size_t> peaks;
    for (const Layer& layer : layers.layers)
        peaks.push_back(static_cast<std::size_t>(std::ranges::max_element(layer.sizes) - layer.sizes.begin()));
    return peaks;
}

/// The drawn bands, and then the largest of the others for as long as there is room for their names.
std::vector<BandId> listed_bands(const Heap& heap, const HeapFigures& figures, const std::vector<BandId>& drawn,
                                 std::size_t name_bytes) {
    constexpr std::size_t bytes_beside_name = 60;
    std::vector<BandId> listed;
    for (const BandId id :
         rank_bands(heap, [&](BandId band) { return figures.bands[band].mean; }, name_bytes / bytes_beside_name)) {
        const std::size_t bytes =
            bytes_beside_name + heap.bands[id].name.text().size() + heap.bands[id].source.text().size();
        if (bytes > name_bytes) break;
        name_bytes -= bytes;
        if (std::ranges::count(drawn, id) == 0) listed.push_back(id);
    }
    return listed;
}

class GroupingWriter {
public:
    GroupingWriter(const Heap& heap, const HeapFigures& figures, Allowance allowance)
        : heap_(heap),
          figures_(figures),
          layers_(choose_layers(heap, figures_, std::nullopt, LayerOrder::Steady)),
          sampling_(downsample(heap, most_points, peaks_of(layers_))),
          allowance_(allowance) {}

    std::string write() {
        json_.object([&] {
            json_.key("by").text(option_word(heap_.breakdown));
            json_.key("label").text(breakdown_words(heap_.breakdown));
            json_.key("censuses").number(static_cast<double>(heap_.censuses.size()));
            write_timeline(json_, heap_, sampling_);
            write_layers();
            write_bands();
            json_.key("notes").array(notes_,
                                     [&](const BandNote& note) { json_.texts(std::array{note.what, note.advice}); });
        });
        return json_.take();
    }

private:
    void write_layers() {
        const std::vector<Fill> fills = assign_fills(fill_requests(layers_.layers, Palette::Colour), Palette::Colour);
        const std::vector<std::string> labels = labels_of(layers_);
        json_.key("layers").array([&] {
            for (std::size_t i = 0; i < fills.size(); ++i) {
                const Layer& layer = layers_.layers[i];
                json_.object([&] {
                    write_layer(json_, layer, labels[i], fills[i], sampling_);
                    if (layer.id == no_id) return;
                    json_.key("row").number(static_cast<double>(drawn_.size()));
                    drawn_.push_back(layer.id);
                });
            }
        });
    }

    void write_bands() {
        const std::vector<BandId> others = listed_bands(heap_, figures_, drawn_, allowance_.name_bytes);
        const std::size_t points = sampling_.picks.size();
        const bool thinned = points < heap_.censuses.size();
        // A bucket of one census needs no mean, so it takes half the room.
        const std::size_t buckets_each =
            std::max<std::size_t>(allowance_.buckets / std::max<std::size_t>(others.size(), 1), 4);
        const std::size_t step =
            !thinned && points <= 2 * buckets_each ? 1 : (points + buckets_each - 1) / buckets_each;
        json_.key("bands").array([&] {
            write_rows(drawn_, 1, thinned);
            write_rows(others, step, thinned || step > 1);
        });

        double mean = figures_.mean;
        std::size_t count = 0;
        for (const Band& band : heap_.bands) count += band.count();
        for (const auto& listed : {drawn_, others}) {
            for (const BandId id : listed) mean -= figures_.bands[id].mean;
            count -= listed.size();
        }
        json_.key("unlisted").number(static_cast<double>(count));
        json_.key("unlistedMean").number(std::round(std::max(0.0, mean)));
    }

    /// As arrays, since there can be thousands.
    void write_rows(const std::vector<BandId>& bands, std::size_t step, bool with_means) {
        const std::vector<BucketSizes> buckets = bucket_sizes(heap_, sampling_, bands, step);
        for (std::size_t i = 0; i < bands.size(); ++i) {
            const Band& band = heap_.bands[bands[i]];
            const BandFigures& figures = figures_.bands[bands[i]];
            json_.array([&] {
                json_.integer(band.name.number() ? std::int64_t{*band.name.number()} : -1);
                json_.text(band.name.text().substr(0, 4000)).text(band.source.file_and_line());
                json_.integer(note_of(band));
                json_.integer(figures.peak);
                json_.number(std::round(figures.mean));
                json_.number(std::round(figures.fitted_growth));
                json_.number(static_cast<double>(step));
                write_runs(json_, buckets[i].highs);
                if (with_means) write_runs(json_, buckets[i].means);
            });
        }
    }

    std::int64_t note_of(const Band& band) {
        const auto note = note_on(band.name, heap_.breakdown);
        if (!note) return -1;
        const auto [place, added] = note_indices_.try_emplace(note->what, std::ssize(notes_));
        if (added) notes_.push_back(*note);
        return place->second;
    }

    const Heap& heap_;
    const HeapFigures& figures_;
    Layers layers_;
    Downsampling sampling_;
    Allowance allowance_;
    CompactJson json_;
    std::vector<BandId> drawn_;
    std::vector<BandNote> notes_;
    std::map<std::string_view, std::int64_t> note_indices_;
};

}  // namespace

void write_heap(CompactJson& json, const Heap& heap, const HeapFigures& figures) {
    const std::vector<Breakdown> others = possible_groupings(heap);
    const std::size_t ways = others.size();
    const Allowance own = ways == 0 ? Allowance{900'000, 110'000} : Allowance{800'000, 45'000};
    auto first = std::async(std::launch::async, [&] { return GroupingWriter(heap, figures, own).write(); });
    std::vector<std::string> rest;
    for (const Breakdown by : others) {
        const Heap groups = regrouped(heap, by);
        rest.push_back(GroupingWriter(groups, measure(groups), {300'000 / ways, 24'000 / ways}).write());
    }
    json.array([&] {
        json.raw(first.get());
        for (const std::string& grouping : rest) json.raw(grouping);
    });
}

void write_heap_pair(CompactJson& json, const Analysis& before, const Analysis& now, const Alignment& alignment) {
    const HeapPair pair = heap_pair_of(before, now, alignment, 12, Palette::Colour);
    json.array([&] {
        for (std::size_t side = 0; side < 2; ++side) {
            const Heap& heap = *(side == 0 ? before : now).live_heap();
            const HeapChart& chart = pair.sides.at(side);
            const Downsampling sampling = downsample(heap, most_points / 4, peaks_of(chart.layers));
            const std::vector<std::string> labels = labels_of(chart.layers);
            json.object([&] {
                json.key("label").text(pair.captions.at(side));
                write_timeline(json, heap, sampling);
                json.key("layers").array([&] {
                    for (std::size_t i = 0; i < labels.size(); ++i)
                        json.object(
                            [&] { write_layer(json, chart.layers.layers[i], labels[i], chart.fills[i], sampling); });
                });
            });
        }
    });
}

void write_markers(CompactJson& json, const std::vector<Marker>& markers) {
    constexpr std::size_t most_markers = 1000;
    const std::size_t stride = markers.size() / most_markers + 1;
    json.object([&] {
        json.key("count").number(static_cast<double>(markers.size()));
        json.key("shown").array([&] {
            for (std::size_t i = 0; i < markers.size(); i += stride) {
                json.array([&] {
                    json.number(markers[i].time);
                    json.text(cut_to_width(markers[i].text, 40, terminal_width));
                });
            }
        });
    });
}

}  // namespace heapscope
