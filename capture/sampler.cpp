#include "capture/sampler.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <map>

#include "capture/pacer.h"
#include "parsers/hp/header.h"
#include "parsers/run_folder.h"
#include "parsers/snapshot/file.h"

namespace heapscope {
namespace {

/// The run's length is not known, so each snapshot comes when it is longer by a share. The last is then near its end.
constexpr Seconds first_snapshot = 0.02;
constexpr double usual_step = 1.2;
constexpr double thrifty_step = 1.6;  // once they have cost more than this much, and this share of the run
constexpr Seconds free_pauses = 0.25;
constexpr double pause_share = 0.03;
/// One more is taken whenever memory is this much above its highest point so far.
constexpr double new_height = 1.15;
/// Warm-up is taken to be over by this share of the run.
constexpr double warm_up = 0.35;
/// For this long the program may still be loading.
constexpr Seconds start_up = 0.2;

std::string census_text(Seconds time, const std::string& bands) {
    return fmt::format("BEGIN_SAMPLE {0:.6f}\n{1}END_SAMPLE {0:.6f}\n", time, bands);
}

std::string header_text(std::string program) {
    std::erase_if(program, [](char c) { return c == '"' || c == '\n'; });
    return fmt::format("JOB \"{}\"\nDATE \"{:%a %b %e %H:%M %Y}{}\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n",
                       program, fmt::localtime(std::time(nullptr)), walk_mark);
}

}  // namespace

Sampler::Sampler(pid_t process, std::string executable, const Plan& plan, std::filesystem::path folder)
    : process_(process),
      executable_(std::move(executable)),
      takes_censuses_(plan.takes_censuses),
      folder_(std::move(folder)) {
    if (plan.takes_snapshots) thread_ = std::thread([this] { run(); });
}

void Sampler::stop(bool wants_last) {
    if (!thread_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        is_stopping_ = true;
        wants_last_ = wants_last;
    }
    wake_.notify_one();
    thread_.join();
}

/// False when it is time to stop.
bool Sampler::rest(Seconds time) {
    std::unique_lock lock(mutex_);
    return !wake_.wait_for(lock, std::chrono::duration<Seconds>(time), [this] { return is_stopping_; });
}

void Sampler::run() {
    // One walk can fail by chance, as when the program is just ending. Only several in a row mean anything.
    constexpr int most_failures = 3;
    bool goes_on = true;
    for (int failures = 0; goes_on && failures < most_failures;) {
        goes_on = rest(std::clamp((since_boot() - started_) / 200, 0.001, 0.05));
        if (!goes_on && !wants_last_) return;
        try {
            if (std::error_code ignored;
                !target_ && std::filesystem::equivalent(proc_path(process_, "exe"), executable_, ignored))
                target_.emplace(process_);
            const Seconds cost_before = spent_;
            if (target_) sample(!goes_on);
            if (spent_ > cost_before) failures = 0;
        } catch (const std::exception& error) {
            if (since_boot() - started_ > start_up && ++failures == most_failures && usage_of(process_).resident > 0)
                failure_ = error.what();
            if (failures > 0) goes_on = goes_on && rest(0.05);
        }
    }
}

Seconds Sampler::busy_time(const Usage& usage) const { return std::min(since_boot() - started_, usage.cpu); }

bool Sampler::is_snapshot_due(Seconds busy, Bytes resident) const {
    if (kept_.empty()) return busy >= first_snapshot;
    const bool can_afford = takes_censuses_ || spent_ + last_cost_ < free_pauses + pause_share * busy;
    return busy >= kept_.back().busy * (can_afford ? usual_step : thrifty_step) ||
           (can_afford && static_cast<double>(resident) >= new_height * static_cast<double>(most_resident_));
}

void Sampler::sample(bool is_last) {
    const Usage usage = usage_of(process_);
    const Seconds busy = busy_time(usage);
    const bool is_due = is_last || is_snapshot_due(busy, usage.anonymous);
    if (takes_censuses_ ? !is_last && busy < next_census_ : !is_due) return;
    // Until its first collection, the runtime may still be starting.
    if (!target_->is_running_haskell() || (target_->collections() == 0 && since_boot() - started_ < start_up)) return;

    auto capture = take_snapshot(*target_, is_last ? 1 : 0);
    if (!capture) return;
    Snapshot& snapshot = capture->walk.snapshot;
    const Seconds walk = since_boot() - (snapshot.time + target_->start_time()) - capture->pause;
    snapshot.time = std::max(0.0, snapshot.time + target_->start_time() - started_);
    // The walk runs beside the program, and slows it only if the cores are busy.
    last_cost_ = capture->pause + walk / 4;
    spent_ += last_cost_;
    next_census_ = busy + census_interval(busy + spent_, spent_, last_cost_);
    if (takes_censuses_) write_census(snapshot);

    const Bytes size = snapshot.bytes() + snapshot.pinned_waste;
    const bool is_highest = std::ranges::all_of(kept_, [&](const Kept& kept) {
        return static_cast<double>(size) >= new_height * static_cast<double>(kept.size);
    });
    if (!is_due && !is_highest) return;
    most_resident_ = std::max(most_resident_, usage.anonymous);
    keep({std::max(busy, first_snapshot / usual_step), size,
          write_snapshot(target_->run(), snapshot, capture->walk.graph)});
}

/// As +RTS -hi would write it.
void Sampler::write_census(const Snapshot& snapshot) {
    if (!censuses_.is_open()) {
        censuses_.open(folder_ / recorded_heap_name);
        censuses_ << header_text(target_->run().program) << census_text(0, "");
    }
    std::map<std::uint64_t, Bytes> sizes;
    for (const ObjectKind& kind : snapshot.kinds) sizes[snapshot.counted_as(kind).address] += kind.bytes;
    std::string bands;
    for (const auto& [address, bytes] : sizes) bands += bytes > 0 ? fmt::format("{:#x}\t{}\n", address, bytes) : "";
    if (snapshot.pinned_waste > 0) bands += fmt::format("{}\t{}\n", pinned_waste_band, snapshot.pinned_waste);
    censuses_ << census_text(snapshot.time, bands) << std::flush;
}

/// The largest stays, and so does the last one from the warm-up, with all later ones.
void Sampler::keep(Kept snapshot) {
    kept_.push_back(std::move(snapshot));
    const Bytes largest = std::ranges::max_element(kept_, {}, &Kept::size)->size;
    for (std::size_t i = 0; i + 1 < kept_.size() && kept_[i + 1].busy <= warm_up * kept_.back().busy;) {
        if (kept_[i].size == largest && kept_[i + 1].size < largest) {
            ++i;
        } else {
            kept_.erase(kept_.begin() + static_cast<std::ptrdiff_t>(i));
        }
    }
}

std::string Sampler::finish() {
    stop();
    if (censuses_.is_open() && failure_.empty()) censuses_ << census_text(since_boot() - started_, "") << std::flush;
    if (kept_.empty()) return failure_;
    const Kept* const last = &kept_.back();
    const Kept* const largest = &*std::ranges::max_element(kept_, {}, &Kept::size);
    const Kept* early = kept_.data();
    while (early != last && early[1].busy <= warm_up * last->busy) ++early;
    int number = 0;
    for (const Kept& kept : kept_) {
        const bool is_peak =
            &kept == largest && static_cast<double>(kept.size) >= new_height * static_cast<double>(last->size);
        if (&kept != early && &kept != last && !is_peak) continue;
        const std::filesystem::path path =
            folder_ / fmt::format("{}-{}{}", recorded_stem, ++number, snapshot_extension);
        if (std::ofstream(path, std::ios::binary) << kept.file << std::flush) continue;
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
        failure_ = fmt::format("{} cannot be written; the disk may be full", path.filename().string());
    }
    return failure_;
}

}  // namespace heapscope
