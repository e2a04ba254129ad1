// Writes eventlogs of any shape, for the tests and the benchmark.
#pragma once

#include <map>
#include <string>

#include "parsers/eventlog/event.h"

namespace heapscope::test {

template <class Number>
std::string big_endian(Number number) {
    std::string bytes;
    for (std::size_t i = sizeof(Number); i-- > 0;)
        bytes += static_cast<char>(static_cast<std::uint64_t>(number) >> (8 * i));
    return bytes;
}
inline std::string u8(std::uint8_t number) { return big_endian(number); }
inline std::string u16(std::uint16_t number) { return big_endian(number); }
inline std::string u32(std::uint32_t number) { return big_endian(number); }
inline std::string u64(std::uint64_t number) { return big_endian(number); }
inline std::string c_string(std::string_view text) { return std::string(text) + '\0'; }

class EventlogWriter {
public:
    static constexpr std::uint16_t variable = 0xFFFF;
    static constexpr Tag run_thread{1};

    /// The payload sizes in the header, as GHC 9.10 has them.
    std::map<Tag, std::uint16_t> sizes{{run_thread, 4},
                                       {Tag::StopThread, 10},
                                       {Tag::GcStart, 0},
                                       {Tag::GcEnd, 0},
                                       {Tag::Block, 14},
                                       {Tag::UserMessage, variable},
                                       {Tag::Allocated, 12},
                                       {Tag::HeapSize, 12},
                                       {Tag::Live, 12},
                                       {Tag::RuntimeName, variable},
                                       {Tag::Arguments, variable},
                                       {Tag::WallClock, 16},
                                       {Tag::GcStatistics, 58},
                                       {Tag::UserMarker, variable},
                                       {Tag::HeapProfileBegin, variable},
                                       {Tag::CostCentre, variable},
                                       {Tag::SampleBegin, 8},
                                       {Tag::StackBand, variable},
                                       {Tag::NamedBand, variable},
                                       {Tag::SampleEnd, 8},
                                       {Tag::TimeSample, variable},
                                       {Tag::InfoTable, variable},
                                       {Tag::SyncBegin, 0},
                                       {Tag::SyncEnd, 0}};

    void event(Tag tag, Seconds time, std::string_view payload = "", int declared_surplus = 0) {
        last_time_ = static_cast<std::uint64_t>(time * 1e9);
        events_.append(big_endian(tag)).append(u64(last_time_));
        if (sizes.at(tag) == variable)
            events_ += u16(static_cast<std::uint16_t>(std::ssize(payload) + declared_surplus));
        events_ += payload;
    }

    void begin_heap_profile(std::uint32_t breakdown, std::string_view biography_filter = "") {
        event(Tag::HeapProfileBegin, 0.001,
              u8(0) + u64(0) + u32(breakdown) + std::string(6, '\0') + c_string(biography_filter));
    }

    void census(Seconds time, const std::map<std::string, std::uint64_t>& bands) {
        event(Tag::SampleBegin, time, u64(0));
        for (const auto& [name, bytes] : bands) event(Tag::NamedBand, time, u8(0) + u64(bytes) + c_string(name));
        if (sizes.contains(Tag::SampleEnd)) event(Tag::SampleEnd, time, u64(0));
    }

    /// `surplus` is 1 for the length that GHC 9.6 declares.
    void info_table(std::uint64_t address, std::string_view label, std::string_view source, int surplus = 1) {
        event(Tag::InfoTable, 0.001,
              u64(address) + c_string("sat_s4rR_info") + c_string("18") + c_string("Map Text Int") + c_string(label) +
                  c_string("Data.Store.Index") + c_string(source),
              surplus);
    }

    [[nodiscard]] std::string header() const {
        std::string text = "hdrbhetb";
        for (const auto& [tag, size] : sizes)
            text += c_string("etb") + big_endian(tag) + u16(size) + u32(0) + u32(0) + c_string("ete");
        return text + "hetehdredatb";
    }

    /// The events since the last call, as one block.
    [[nodiscard]] std::string block(std::uint16_t capability = no_capability) {
        std::string text = big_endian(Tag::Block) + u64(1) + u32(static_cast<std::uint32_t>(24 + events_.size())) +
                           u64(last_time_) + u16(capability) + events_;
        events_.clear();
        return text;
    }
    [[nodiscard]] bool block_is_full() const { return events_.size() > (2 << 20); }

    [[nodiscard]] static std::string end() { return big_endian(Tag::EndOfLog); }
    [[nodiscard]] std::string file() { return header() + block() + end(); }

private:
    std::string events_;
    std::uint64_t last_time_ = 0;
};

}  // namespace heapscope::test
