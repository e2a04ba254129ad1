#include "parsers/eventlog/reader.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <set>

#include "parsers/command_line.h"
#include "parsers/eventlog/censuses.h"
#include "parsers/eventlog/info_tables.h"
#include "parsers/eventlog/runtime_events.h"
#include "parsers/eventlog/stream.h"
#include "parsers/eventlog/ticky.h"
#include "parsers/eventlog/time_samples.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

std::vector<Tag> wanted_tags(const ReadOptions& options) {
    using enum Tag;
    std::vector tags{GcStart,           GcEnd,
                     RuntimeName,       Arguments,
                     WallClock,         Allocated,
                     HeapSize,          Live,
                     HeapInfo,          GcStatistics,
                     UserMarker,        MemoryReturn,
                     BlocksSize,        HeapProfileBegin,
                     CostCentre,        SampleBegin,
                     StackBand,         NamedBand,
                     SampleEnd,         BiographySampleBegin,
                     TimeSample,        TimeProfileBegin,
                     InfoTable,         ConcurrentMarkBegin,
                     ConcurrentMarkEnd, SyncBegin,
                     SyncEnd,           TickyDefinition,
                     TickySample,       CreateThread,
                     StopThread,        ThreadLabel,
                     RequestGc,         RequestParallelGc};
    if (options.messages_as_markers) tags.push_back(UserMessage);
    return tags;
}

/// Hands each event to the part that knows its kind, and tells users what was lost.
class EventlogReader {
public:
    EventlogReader(Input& input, const ReadOptions& options)
        : options_(options),
          stream_(input, wanted_tags(options), threads_),
          censuses_(profile_.diagnostics, stream_.types().has(Tag::SampleEnd)),
          time_samples_(options.keep_time_samples) {}

    Profile read() {
        using Step = EventStream::Step;
        Event event;
        Step step = Step::Event;
        while ((step = stream_.next(event)) == Step::Event || step == Step::Damage) {
            if (step == Step::Event) {
                dispatch(event);
            } else {
                profile_.diagnostics.damage(
                    fmt::format("byte {}: {} bytes are garbled, as GHC sometimes leaves them under -hc -p -l; {}",
                                stream_.damage_offset(), stream_.damage_length(), loss("the events in them are lost")));
            }
        }
        if (step == Step::SecondLog)
            throw Error("a second eventlog follows the first; keep each run in a file of its own");
        if (step == Step::End) censuses_.close();
        if (step == Step::Cut)
            profile_.diagnostics.damage(fmt::format("byte {}: the log breaks off; {}", stream_.damage_offset(),
                                                    loss("anything later is lost")));
        if (step == Step::Unfinished) {
            if (const std::string lost = loss(""); !lost.empty())
                profile_.diagnostics.damage("the log breaks off; " + lost);
        }
        assemble(step == Step::End);
        if (step != Step::End) warn_unfinished();
        return std::move(profile_);
    }

private:
    void dispatch(const Event& event) {
        switch (event.tag) {
            case Tag::StackBand:
            case Tag::NamedBand: censuses_.add_band(event); break;
            case Tag::SampleBegin:
            case Tag::BiographySampleBegin: censuses_.begin_sample(event); break;
            case Tag::SampleEnd: censuses_.end_sample(); break;
            case Tag::HeapProfileBegin: censuses_.begin_profile(event); break;
            case Tag::CostCentre: centres_.define(event); break;
            case Tag::TimeSample: time_samples_.add(event); break;
            case Tag::TimeProfileBegin: time_samples_.begin_profile(event); break;
            case Tag::InfoTable: info_tables_.add(event); break;
            case Tag::TickyDefinition: ticky_.define(event); break;
            case Tag::TickySample: ticky_.add(event); break;
            case Tag::CreateThread:
            case Tag::StopThread:
            case Tag::ThreadLabel: threads_.add(event); break;
            case Tag::UserMessage:
            case Tag::UserMarker:
                profile_.markers.push_back({event.time(), std::string(event.payload)});
                limits::markers.enforce(profile_.markers.size());
                limits::all_name_bytes.enforce(marker_bytes_ += event.payload.size());
                break;
            case Tag::RuntimeName:
            case Tag::Arguments:
            case Tag::WallClock: note_run(event); break;
            default:
                if (event.tag == Tag::GcStart) threads_.note_collection(event.nanoseconds);
                if (!runtime_.add(event))
                    profile_.diagnostics.damage(
                        fmt::format("a reading of memory at {:.6f} s cannot be true, and is left out", event.time()));
        }
    }

    void note_run(const Event& event) {
        Cursor fields = event.fields();
        fields.u32();
        if (event.tag == Tag::Arguments) {
            command_ = fields.rest();
        } else if (event.tag == Tag::RuntimeName) {
            std::string_view name = fields.rest();  // `GHC-9.0.2 rts_thr_p`
            take_until(name, '-');
            version_ = take_until(name, ' ');
            way_ = std::string(name) + '_';
        } else if (const std::uint64_t seconds = fields.u64(); seconds < (std::uint64_t{1} << 35U)) {
            date_ = fmt::format("{:%Y-%m-%d %H:%M} UTC", fmt::gmtime(static_cast<std::time_t>(seconds)));
        }
    }

    std::string loss(std::string_view otherwise) {
        const auto time = censuses_.abandon();
        return time ? fmt::format("the census at {:.6f} s is left out", *time) : std::string(otherwise);
    }

    void assemble(bool has_shut_down) {
        std::vector<std::string_view> argv;
        for (std::string_view rest = command_; !rest.empty();) argv.push_back(take_until(rest, '\0'));
        profile_.run = run_of_argv(argv);
        profile_.run.profiled = contains(way_, "_p_");
        if (!way_.empty()) profile_.run.threaded = contains(way_, "_thr_");
        profile_.run.ghc_version = version_;
        profile_.run.date = date_;
        profile_.heap = censuses_.finish(centres_, profile_.run);
        profile_.tree = time_samples_.finish(centres_);
        profile_.runtime =
            runtime_.finish(from_nanoseconds(stream_.latest()), threads_.finish(stream_.latest(), has_shut_down));
        if (profile_.runtime) profile_.runtime->misses_returned_memory = !stream_.types().has(Tag::MemoryReturn);
        profile_.ticky = ticky_.finish();
        std::ranges::stable_sort(profile_.markers, {}, &Marker::time);

        std::set<std::uint64_t> addresses = options_.info_tables_wanted;
        addresses.insert(options_.snapshot_tables.begin(), options_.snapshot_tables.end());
        if (profile_.heap) addresses.merge(profile_.heap->addresses());
        for (const TickyCounter& counter : profile_.ticky) addresses.insert(counter.info_table);
        profile_.info_tables = info_tables_.look_up(addresses);
    }

    void warn_unfinished() {
        const bool empty = !profile_.tree && !profile_.runtime && (!profile_.heap || profile_.heap->censuses.empty());
        profile_.diagnostics.append(
            {Condition::Unfinished,
             {fmt::format("the log has no end marker{}, so the program was killed or is still running, and what it had "
                          "not yet written is missing; stop it with Ctrl-C (SIGINT), which lets it write everything",
                          empty ? " and holds little more than its header" : "")}});
    }

    const ReadOptions& options_;
    Profile profile_{.format = FileKind::Eventlog};
    ThreadCollector threads_;
    EventStream stream_;
    CostCentreTable centres_;
    CensusCollector censuses_;
    TimeSampleCollector time_samples_;
    RuntimeCollector runtime_;
    std::size_t marker_bytes_ = 0;
    InfoTableSpool info_tables_;
    TickyCollector ticky_;
    std::string command_;
    std::string version_;
    std::string way_;
    std::string date_;
};

}  // namespace

Profile read_eventlog(Input& input, const ReadOptions& options) { return EventlogReader(input, options).read(); }

}  // namespace heapscope
