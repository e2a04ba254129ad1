#include "analysis/runtime/advice.h"

#include <fmt/format.h>

#include <cmath>

#include "parsers/model/ghc_version.h"

namespace heapscope {
namespace {

constexpr double mebibyte = 1 << 20;
/// Advice on memory must save this much, and this share of it.
constexpr double least_saving = 100 * mebibyte;
constexpr double least_saving_share = 0.2;
/// Advice on time needs the collections in question to take this long, and this share of the run.
constexpr Seconds least_gc_time = 0.2;
constexpr double least_gc_share = 0.25;
/// People notice a longer pause than this.
constexpr Seconds long_pause = 0.1;

class Adviser {
public:
    Adviser(const Profile& run, const RuntimeFigures& figures, const MemoryHistory& memory)
        : run_(run), figures_(figures), memory_(memory), settings_(settings_of(run, figures)) {
        if (figures.generations.size() < 2) return;
        minor_ = figures.generations.front();
        major_ = figures.generations.back();
    }

    [[nodiscard]] bool is_slowed_by_growth() const {
        return !settings_.takes_censuses && figures_.gc_share > 0.5 && figures_.totals.gc_elapsed > 0.02 &&
               live() > 4 * nurseries() && !is_steady();
    }

    std::vector<Advice> all() && {
        if (memory_.peak) on_memory(*memory_.peak);
        // Censuses force collections, so a run with them says nothing about time.
        if (!settings_.takes_censuses) {
            on_threads();
            on_gc_time();
            on_pauses();
        }
        return std::move(advice_);
    }

private:
    [[nodiscard]] double live() const { return figures_.totals.max_live.value_or(0); }
    [[nodiscard]] double nurseries() const { return static_cast<double>(settings_.all_nurseries().value_or(0)); }
    [[nodiscard]] bool copies_old_data() const { return !settings_.compacts && !settings_.is_nonmoving; }

    /// Whether the old data stays at about one size through several major collections, and does not just grow.
    [[nodiscard]] bool is_steady() const {
        if (settings_.takes_censuses || !run_.runtime) return false;
        if (run_.runtime->live.empty())
            return major_.count >= 12 &&
                   figures_.totals.memory_in_use >= nurseries() + (settings_.factor + 0.6) * live();
        return std::ranges::count_if(run_.runtime->live, [&](const Reading& reading) {
                   return static_cast<double>(reading.bytes) >= 0.8 * live();
               }) >= 3;
    }

    void offer_for_memory(Remedy remedy, std::string flag, double saving, Seconds cost = 0) {
        const auto held = static_cast<double>(memory_.peak->total());
        if (saving >= std::max(least_saving, least_saving_share * held))
            advice_.push_back({remedy, std::move(flag), held, held - saving, cost});
    }

    void on_memory(const MemoryAccount& peak) {
        const auto size = [&](MemoryPart part) { return static_cast<double>(peak.size_of(part)); };
        const double data = size(MemoryPart::Live) + size(MemoryPart::PinnedWaste);
        if (const double smaller = settings_.capabilities > 4 ? 4 : 16;
            peak.largest() == MemoryPart::Nursery && !settings_.has_suggested_size)
            offer_for_memory(Remedy::SmallerNursery, fmt::format("-A{}m", smaller),
                             size(MemoryPart::Nursery) - smaller * mebibyte * settings_.capabilities);
        if (size(MemoryPart::PinnedWaste) > size(MemoryPart::Live)) {
            // The room for the next collection is in proportion to all that counts as live, and the strings will be
            // copied.
            const double rest =
                size(MemoryPart::Nursery) + size(MemoryPart::Outside) + (settings_.factor + 1) * size(MemoryPart::Live);
            offer_for_memory(Remedy::MovableStrings, "", static_cast<double>(peak.total()) - rest);
        } else if (size(MemoryPart::Room) + data > static_cast<double>(peak.total()) / 2) {
            on_room(static_cast<double>(peak.total()) - size(MemoryPart::Outside));
        }
    }

    void on_room(double in_use) {
        if (!copies_old_data() || settings_.takes_censuses) return;
        // Large and pinned objects are never copied, so neither flag does as much for them.
        const bool is_copied = major_.copied ? major_.copied >= 0.7 * live() * std::min(2.0, major_.count - 1)
                                             : figures_.totals.copied >= 3 * live();
        if (!is_copied) return;
        if (memory_.most_occupied) {
            offer_for_memory(Remedy::Compaction, "-c", in_use - 1.04 * static_cast<double>(*memory_.most_occupied),
                             2 * major_.elapsed.value_or(0));
        } else if (is_steady()) {
            offer_for_memory(Remedy::Compaction, "-c", 0.9 * live(), 2 * major_.elapsed.value_or(0));
        }
        if (constexpr double smaller = 1.25; is_steady() && settings_.factor > smaller)
            offer_for_memory(
                Remedy::SmallerFactor, "-F1.25",
                std::min((settings_.factor - smaller) * live(), in_use - nurseries() - (smaller + 1) * live()),
                major_.elapsed.value_or(0) * (settings_.factor - smaller) / (smaller - 1));
    }

    [[nodiscard]] bool takes_much_time(std::optional<Seconds> time) const {
        return time >= std::max(least_gc_time, least_gc_share * figures_.totals.total_elapsed.value_or(0));
    }

    /// Threads that find nothing to copy spin until the one that has work is done.
    void on_threads() {
        const RuntimeTotals& totals = figures_.totals;
        if (figures_.gc_threads < 2 || !totals.balance || totals.balance > 0.35 || !takes_much_time(totals.gc_elapsed))
            return;
        const Seconds cpu = totals.gc_cpu.value_or(0);
        // With no CPU time known, only many threads are sure to be worth it.
        if (cpu < 1.4 * *totals.gc_elapsed && (cpu > 0 || figures_.gc_threads < 4)) return;
        const double working = 1 + *totals.balance * (figures_.gc_threads - 1);
        if (working < 2) advice_.push_back({Remedy::FewerGcThreads, "-qg", cpu, working * *totals.gc_elapsed});
    }

    void on_gc_time() {
        const Seconds now = figures_.totals.gc_elapsed.value_or(0);
        // A larger nursery helps only with data that dies soon after a minor collection has copied it.
        constexpr double larger = 64 * mebibyte;
        const double short_lived = minor_.copied.value_or(figures_.totals.copied.value_or(0) - major_.count * live());
        if (takes_much_time(now) && settings_.nursery && settings_.nursery <= 16 << 20 && short_lived >= 10 * live() &&
            2 * live() < larger && !settings_.has_suggested_size) {
            const double survivors = std::min(
                short_lived, live() * figures_.totals.allocated.value_or(0) / (larger * settings_.capabilities));
            if (survivors < short_lived / 2)
                advice_.push_back({Remedy::LargerNursery, "-A64m", now, now * survivors / short_lived,
                                   larger * settings_.capabilities - nurseries()});
        } else if (takes_much_time(major_.elapsed) && is_steady() && settings_.factor < 3 && !has_advice_on_memory()) {
            advice_.push_back({Remedy::LargerFactor, "-F4", now,
                               now - *major_.elapsed * (4 - std::max(1.0, settings_.factor)) / 3,
                               (4 - settings_.factor) * live()});
        }
    }

    void on_pauses() {
        const bool is_too_old =
            !run_.run.ghc_version.empty() && GhcVersion::parse(run_.run.ghc_version) < GhcVersion{8, 10};
        // A program that only builds its result stops as long, and nobody waits for it meanwhile.
        if (major_.max_pause >= long_pause && major_.max_pause >= 2 * minor_.max_pause.value_or(0) && is_steady() &&
            !settings_.is_nonmoving && !is_too_old)
            advice_.push_back({Remedy::Nonmoving, "--nonmoving-gc", *major_.max_pause, minor_.max_pause.value_or(0)});
    }

    [[nodiscard]] bool has_advice_on_memory() const { return std::ranges::any_of(advice_, &Advice::is_for_memory); }

    const Profile& run_;
    const RuntimeFigures& figures_;
    const MemoryHistory& memory_;
    CollectorSettings settings_;
    GenerationTotals minor_;
    GenerationTotals major_;
    std::vector<Advice> advice_;
};

}  // namespace

bool is_slowed_by_growth(const Profile& run, const RuntimeFigures& figures) {
    return Adviser(run, figures, {}).is_slowed_by_growth();
}

std::vector<Advice> advise(const Profile& run, const RuntimeFigures& figures, const MemoryHistory& memory) {
    return Adviser(run, figures, memory).all();
}

}  // namespace heapscope
