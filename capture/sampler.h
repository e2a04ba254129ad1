// Takes snapshots of a program as it runs, and its censuses too if its runtime will not.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

#include "capture/census_file.h"
#include "capture/heap/snapshot.h"
#include "capture/plan.h"
#include "capture/proc.h"
#include "capture/snapshot_shelf.h"
#include "parsers/run_folder.h"

namespace heapscope {

/// Works on a thread of its own, so that the program's signals never wait for a walk.
class Sampler {
public:
    /// The process may be yet to start `executable`. It must not be reaped before `finish`.
    Sampler(pid_t process, std::string executable, const Plan& plan, std::filesystem::path folder);
    Sampler(const Sampler&) = delete;
    Sampler& operator=(const Sampler&) = delete;
    ~Sampler() { stop(); }

    /// Takes a last snapshot of a program that is about to be stopped.
    void wind_up() { stop(true); }

    /// Writes the few snapshots that are worth keeping. Says why there are none or too few, if anything went wrong.
    [[nodiscard]] std::string finish();

private:
    void stop(bool wants_last = false);
    [[nodiscard]] bool rest(Seconds time);
    void run();
    [[nodiscard]] Seconds busy_time(const Usage& usage) const;
    [[nodiscard]] bool is_snapshot_due(Seconds busy, Bytes resident) const;
    void sample(bool is_last);

    pid_t process_;
    std::string executable_;
    bool takes_censuses_;
    std::filesystem::path folder_;
    Seconds started_ = since_boot();

    std::optional<Target> target_;
    CensusFile censuses_{folder_ / recorded_heap_name};
    SnapshotShelf shelf_;
    Seconds last_snapshot_ = 0;  // in busy time
    Seconds rest_after_miss_ = 0;
    Seconds spent_ = 0;
    Seconds last_cost_ = 0;
    Seconds next_census_ = 0;
    Bytes most_resident_ = 0;  // at any snapshot
    std::string failure_;

    std::mutex mutex_;
    std::condition_variable wake_;
    bool is_stopping_ = false;
    bool wants_last_ = false;
    std::thread thread_;
};

}  // namespace heapscope
