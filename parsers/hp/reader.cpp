#include "parsers/hp/reader.h"

#include <algorithm>

#include "parsers/band_names.h"
#include "parsers/hp/header.h"
#include "parsers/hp/scanner.h"
#include "parsers/input/pipeline.h"
#include "parsers/model/census_builder.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// Puts tokens together into censuses. A sample that is not whole is dropped, and reading goes on at the next.
class SampleAssembler {
public:
    SampleAssembler(Profile& profile, std::size_t lines_read, const ReadOptions& options)
        : profile_(profile), heap_(*profile.heap), line_(lines_read), check_ends_(options.check_sample_ends) {}

    void consume(const HpScanner::Batch& batch) {
        const auto& bands = batch.names.apply([this](std::string_view name) { return names_.intern(name); });
        limits::bands.enforce(names_.size());
        for (const HpToken& token : batch.lines) {
            ++line_;
            if (token.kind == HpToken::Kind::Band && state_ == State::Inside) {
                if (!census_.add(BandId(bands[token.name]), token.bytes)) lose("this size is too large to be true");
            } else {
                on_other(token, batch.last_line_open && &token == &batch.lines.back());
            }
        }
    }

    void finish() {
        if (state_ == State::Inside) lose("the file ends here, so the program was killed or is still running");
        auto& censuses = heap_.censuses;
        if (has_closing_sample()) {
            heap_.closed = censuses.back().time;
            censuses.pop_back();
        } else if (state_ == State::Between) {
            profile_.diagnostics.warn(fmt::format("line {}: the profile has no closing sample, so the program was "
                                                  "killed or is still running; anything later is missing",
                                                  line_),
                                      Condition::Unfinished);
        }
        if (steps_back_ > 0) {
            profile_.diagnostics.warn(fmt::format(
                "line {}: time steps back{}; such a census is placed at the time of the one before", first_step_back_,
                steps_back_ > 1 ? fmt::format(", here and at {} later samples", steps_back_ - 1) : ""));
        }
        name_bands();
        std::ranges::stable_sort(profile_.markers, {}, &Marker::time);
    }

private:
    enum class State : std::uint8_t { Between, Inside, Lost };

    [[nodiscard]] bool has_closing_sample() const {
        return !heap_.censuses.empty() && heap_.censuses.back().sizes.empty() && ended_between_samples_;
    }

    void name_bands() {
        heap_.bands.resize(names_.size());
        std::vector<std::string_view> labels;
        if (profile_.diagnostics.condition == Condition::Damaged) {
            for (const BandId id : drop_unused_bands(heap_)) labels.push_back(names_[id]);
        } else {
            labels = names_.all();
        }
        heap_.is_filtered = std::ranges::any_of(
            profile_.run.rts_flags, [](std::string_view flag) { return flag.starts_with("-h") && flag.size() > 3; });
        if (!heap_.is_walked) heap_.breakdown = infer_breakdown(profile_.run.rts_flags, labels);
        for (const BandId id : heap_.bands.ids()) heap_.bands[id].name = parse_name(labels[id], heap_.breakdown);
    }

    void on_other(const HpToken& token, bool may_be_cut) {
        switch (token.kind) {
            case HpToken::Kind::Blank: return;
            case HpToken::Kind::Begin: begin(token.time); return;
            case HpToken::Kind::End: end(token.time, may_be_cut); return;
            case HpToken::Kind::Mark:
                profile_.markers.push_back({token.time, ""});
                limits::markers.enforce(profile_.markers.size());
                return;
            case HpToken::Kind::Job:
                throw Error("line {}: a second profile starts here; keep each run in a file of its own", line_);
            case HpToken::Kind::Band: lose("this band is outside any sample"); return;
            case HpToken::Kind::Unreadable:
                if (has_closing_sample() &&
                    !may_be_cut) {  // a log goes on after the profile; this is damage only if the profile goes on too
                    if (stray_line_ == 0) stray_line_ = line_;
                    return;
                }
                lose(may_be_cut
                         ? "the file ends in the middle of this line, so the program was killed or is still running"
                         : "this is neither a band with its size nor a keyword (two processes may have written the "
                           "file at once)");
        }
    }

    void begin(Seconds time) {
        if (const std::size_t line = std::exchange(stray_line_, 0); line > 0)
            profile_.diagnostics.damage(
                fmt::format("line {}: this is neither a band with its size nor a keyword", line));
        if (state_ == State::Inside) lose("a sample begins before the last one has ended");
        state_ = State::Inside;
        ended_between_samples_ = false;
        time_ = time;
    }

    void end(Seconds time, bool may_be_cut) {
        if (state_ == State::Between) lose("a sample ends that has not begun");
        if (state_ == State::Inside && check_ends_ && time != time_ && !may_be_cut)
            lose("the sample ends at another time than it began");
        if (state_ == State::Inside) keep(census_.take(time_));
        state_ = State::Between;
    }

    void keep(Census census) {
        if (census.time < 0) census.time = heap_.censuses.empty() ? 0 : heap_.censuses.back().time;
        const bool first = !heap_.opened && heap_.censuses.empty();
        if (first && census.sizes.empty()) {
            heap_.opened = census.time;
            return;
        }
        if (!heap_.censuses.empty() && census.time < heap_.censuses.back().time) {  // GHC 6.4 wrote 14.00 as 13.100
            if (steps_back_++ == 0) first_step_back_ = line_;
            census.time = heap_.censuses.back().time;
        }
        heap_.censuses.push_back(std::move(census));
        limits::censuses.enforce(heap_.censuses.size());
        ended_between_samples_ = true;
    }

    void lose(std::string_view cause) {
        if (state_ == State::Lost) return;
        profile_.diagnostics.damage(
            state_ == State::Inside ? fmt::format("line {}: {}; the census at {} s is left out", line_, cause, time_)
                                    : fmt::format("line {}: {}; nothing is read up to the next sample", line_, cause));
        census_.clear();
        state_ = State::Lost;
    }

    Profile& profile_;
    Heap& heap_;
    std::size_t line_;
    bool check_ends_;

    NameTable names_;
    CensusBuilder census_;
    State state_ = State::Between;
    Seconds time_ = 0;
    bool ended_between_samples_ = false;  // no sample has begun since the last one that was kept
    std::size_t stray_line_ = 0;
    std::size_t steps_back_ = 0;
    std::size_t first_step_back_ = 0;
};

}  // namespace

bool looks_like_hp(std::string_view start) {
    start = trim(start);
    return start.starts_with("JOB") && trim(start.substr(3)).starts_with('"');
}

Profile read_hp(Input& input, const ReadOptions& options) {
    Profile profile = read_hp_header(input);
    SampleAssembler assembler(profile, input.line_number(), options);
    std::vector<HpScanner> scanners(options.threads);
    Pipeline(input, scanners, [&](const HpScanner::Batch& batch) { assembler.consume(batch); }).run();
    assembler.finish();
    return profile;
}

}  // namespace heapscope
