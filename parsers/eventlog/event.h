// One event, and the tags of those that heapscope uses.
#pragma once

#include "parsers/eventlog/cursor.h"
#include "parsers/model/units.h"

namespace heapscope {

enum class Tag : std::uint16_t {
    CreateThread = 0,
    StopThread = 2,
    GcStart = 9,
    GcEnd = 10,
    RequestGc = 11,
    RequestParallelGc = 12,
    Block = 18,
    UserMessage = 19,
    RuntimeName = 29,
    Arguments = 30,  // 31, the environment, can hold secrets and is never looked at
    WallClock = 43,
    ThreadLabel = 44,
    Allocated = 49,
    HeapSize = 50,
    Live = 51,
    HeapInfo = 52,
    GcStatistics = 53,
    UserMarker = 58,
    MemoryReturn = 90,
    BlocksSize = 91,
    HeapProfileBegin = 160,
    CostCentre = 161,
    SampleBegin = 162,
    StackBand = 163,
    NamedBand = 164,
    SampleEnd = 165,
    BiographySampleBegin = 166,
    TimeSample = 167,
    TimeProfileBegin = 168,
    InfoTable = 169,
    ConcurrentMarkBegin = 200,
    ConcurrentMarkEnd = 201,
    SyncBegin = 202,
    SyncEnd = 203,
    TickyDefinition = 210,
    TickySample = 211,
    EndOfLog = 0xFFFF,
};

constexpr std::uint16_t no_capability = 0xFFFF;

[[nodiscard]] constexpr Seconds from_nanoseconds(std::uint64_t time) { return static_cast<double>(time) / 1e9; }

struct Event {
    Tag tag{};
    std::uint16_t capability = no_capability;  // of its block
    std::uint64_t nanoseconds = 0;
    std::string_view payload;

    [[nodiscard]] Seconds time() const { return from_nanoseconds(nanoseconds); }
    [[nodiscard]] Cursor fields() const { return Cursor(payload); }
};

}  // namespace heapscope
