// pprof's profile.proto, packed with gzip as its tools expect.
#define ZLIB_CONST
#include <zlib.h>

#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "parsers/model/name_table.h"
#include "parsers/unicode.h"
#include "render/export/common.h"

namespace heapscope {
namespace {

// NOLINTBEGIN(performance-enum-size): protozero takes field numbers as 32-bit integers
enum ProfileField : protozero::pbf_tag_type {
    sample_type = 1,
    sample = 2,
    mapping = 3,
    location = 4,
    function = 5,
    string_table = 6,
    default_sample_type = 14
};
// NOLINTEND(performance-enum-size)

class GzipSink {
public:
    explicit GzipSink(const Sink& sink) : sink_(sink) {
        constexpr int with_gzip_header = 16;
        if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + with_gzip_header, 8, Z_DEFAULT_STRATEGY) !=
            Z_OK)
            throw std::bad_alloc();
    }
    GzipSink(const GzipSink&) = delete;
    GzipSink& operator=(const GzipSink&) = delete;
    ~GzipSink() { deflateEnd(&stream_); }

    void write(std::string_view bytes, bool last) {
        stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
        stream_.avail_in = static_cast<uInt>(bytes.size());
        do {
            stream_.next_out = reinterpret_cast<Bytef*>(packed_.data());
            stream_.avail_out = static_cast<uInt>(packed_.size());
            deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH);
            sink_({packed_.data(), packed_.size() - stream_.avail_out});
        } while (stream_.avail_out == 0);
    }

private:
    const Sink& sink_;
    z_stream stream_{};
    std::vector<char> packed_ = std::vector<char>(64 << 10);
};

void write_definitions(const StackExport& stacks, protozero::pbf_writer& profile) {
    NameTable strings;
    const auto text = [&](std::string_view value) { return strings.intern(valid_utf8(value)); };
    text("");
    for (const Metric metric : stacks.metrics) {
        constexpr std::array types{"time", "alloc_space", "entries"};
        constexpr std::array units{"microseconds", "bytes", "count"};
        const std::uint32_t type = text(stacks.is_heap ? "inuse_space" : types.at(static_cast<std::size_t>(metric)));
        if (metric == stacks.metrics.front()) profile.add_int64(default_sample_type, type);
        protozero::pbf_writer value_type(profile, sample_type);
        value_type.add_int64(1, type);
        value_type.add_int64(2, text(units.at(static_cast<std::size_t>(metric))));
    }
    {
        protozero::pbf_writer program(profile, mapping);
        program.add_uint64(1, 1);
        program.add_int64(5, text(stacks.title));
        for (const protozero::pbf_tag_type has_names : {7U, 8U, 9U})
            program.add_bool(has_names, true);  // so pprof looks for no binary
    }
    for (std::uint64_t id = 1; const CostCentre& centre : stacks.tree.centres) {
        {
            protozero::pbf_writer entry(profile, function);
            entry.add_uint64(1, id);
            entry.add_int64(2, text(centre.qualified()));
            if (centre.source.known()) entry.add_int64(4, text(centre.source.file()));
        }
        protozero::pbf_writer place(profile, location);
        place.add_uint64(1, id);
        place.add_uint64(2, 1);
        protozero::pbf_writer line(place, 4);
        line.add_uint64(1, id++);
        line.add_int64(2, centre.source.line().value_or(0));
    }
    for (std::uint32_t id = 0; id < strings.size(); ++id)
        profile.add_string(string_table, strings[id].data(), strings[id].size());
}

}  // namespace

void write_pprof(const StackExport& stacks, const Sink& sink) {
    require_spellable(stacks, stacks.metrics.size());
    GzipSink gzip(sink);
    std::string message;  // a message's fields can be written in any number of pieces
    protozero::pbf_writer profile(message);
    write_definitions(stacks, profile);

    std::vector<std::uint64_t> locations;
    std::vector<Rounder> rounders(stacks.metrics.size());
    std::vector<std::int64_t> values(stacks.metrics.size());
    const double tick = std::max(1.0, std::round(stacks.tree.tick * 1e6));
    const auto enter = [&](const Node& node) {
        locations.push_back(node.centre + 1);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = rounders[i](
                std::min(1e18, node.self[stacks.metrics[i]] * (stacks.metrics[i] == Metric::Time ? tick : 1)));
        if (std::ranges::all_of(values, [](std::int64_t value) { return value == 0; })) return;
        {
            protozero::pbf_writer entry(profile, sample);
            entry.add_packed_uint64(1, locations.rbegin(), locations.rend());
            entry.add_packed_int64(2, values.begin(), values.end());
        }
        if (message.size() < (128 << 10)) return;
        gzip.write(message, false);
        message.clear();
    };
    walk(stacks.tree, enter, [&] { locations.pop_back(); });
    gzip.write(message, true);
}

}  // namespace heapscope
