#include "analysis/leaks/leaks.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/blame.h"
#include "analysis/leaks/build_up.h"
#include "analysis/leaks/growers.h"
#include "analysis/leaks/thresholds.h"
#include "analysis/stable_key.h"
#include "analysis/statistics.h"

namespace heapscope {
namespace {

/// Makes findings of the bands that grow.
class Findings {
public:
    Findings(const Heap& heap, const HeapSeries& series, const OwnCode& own, double least_growth)
        : heap_(heap), series_(series), own_(own), least_growth_(least_growth) {}

    /// Bands that grow in step are one finding, apart from the user's own lines, of which each gets its own.
    void add_growth(std::vector<Grower> growers) {
        std::ranges::stable_sort(growers, std::greater{}, [](const Grower& grower) { return grower.rise.growth; });
        while (!growers.empty()) {
            const Grower leader = growers.front();
            const auto others = std::ranges::stable_partition(
                growers, [&](const Grower& grower) { return grower.row == leader.row || in_step(leader, grower); });
            if (leader.row == series_.bands.size()) {
                found_.push_back(of_whole_heap(LeakKind::Spread, leader, leader.rise.last + 1));
            } else {
                add_by_line({growers.begin(), others.begin()});
            }
            growers.erase(growers.begin(), others.begin());
        }
    }

    /// A build-up takes the place of the growth that it is made of, unless that says more: it is a leak that lasts
    /// until the exit, or a cache that levels off.
    void add_build_up(const BuildUp& build_up) {
        double told = 0;
        for (const Leak& leak : found_)
            told += leak.doubt == Doubt::None || leak.doubt == Doubt::LevelsOff ? leak.growth : 0;
        const bool lasts = series_.positions[build_up.rise.last] >= threshold::exit;
        if (told >= build_up.rise.growth / 2 && (lasts || !build_up.is_classic)) return;

        const Doubt doubt = build_up.is_classic ? Doubt::None : Doubt::OtherWork;
        Leak leak = of_whole_heap(LeakKind::BuildUp, {0, build_up.rise, Confidence::High, doubt}, build_up.end);
        const auto is_part = [&](const Leak& other) {
            return std::ranges::count(leak.suspects, other.suspects.front().band, &Suspect::band) > 0;
        };
        if (!build_up.is_classic && std::ranges::any_of(found_, [&](const Leak& other) {
                return other.doubt == Doubt::None && is_part(other);
            }))
            return;
        std::erase_if(found_, is_part);
        found_.push_back(std::move(leak));
    }

    /// The user's own lines come first. Then each step of confidence counts as much as twice the size.
    [[nodiscard]] std::vector<Leak> ranked() && {
        std::erase_if(found_, [](const Leak& leak) { return leak.growth < threshold::least_bytes; });
        std::ranges::stable_sort(found_, std::greater{}, [&](const Leak& leak) {
            const Suspect& first = leak.suspects.front();
            const bool is_own = is_own_line(first) && leak.growth >= least_growth_;
            return std::pair(is_own,
                             std::ldexp(is_own ? first.growth : leak.growth, static_cast<int>(leak.confidence)) *
                                 helpfulness_of(heap_.bands[first.band].name));
        });
        return std::move(found_);
    }

private:
    [[nodiscard]] bool in_step(const Grower& a, const Grower& b) const {
        // What levels off or passes with a phase is told once. Only leaks are worth telling apart.
        if (a.doubt != Doubt::None || b.doubt != Doubt::None) return a.doubt == b.doubt;
        const double apart = std::abs(series_.positions[a.rise.first] - series_.positions[b.rise.first]);
        if (apart > threshold::warm_up && std::max(a.rise.first, b.rise.first) > series_.total().warm_index())
            return false;
        const auto floor = [&](const Grower& grower) {
            const Series series = series_.band(grower.row).between(0, std::min(a.rise.last, b.rise.last) + 1);
            return floor_of(series.from(series.warm_index()), threshold::blocks.back()).sizes;
        };
        return correlation(floor(a), floor(b)) > threshold::in_step;
    }

    [[nodiscard]] Suspect suspect_of(std::size_t row, double growth) const {
        return {series_.bands[row], growth, own_.made(heap_.bands[series_.bands[row]], heap_)};
    }
    [[nodiscard]] bool is_own_line(const Suspect& suspect) const {
        return suspect.is_own && heap_.bands[suspect.band].source.known();
    }

    [[nodiscard]] Leak finding_of(LeakKind kind, const Grower& leader) const {
        return {.kind = kind,
                .doubt = leader.doubt,
                .since = series_.times[leader.rise.first],
                .until = series_.times[leader.rise.last],
                .confidence = leader.confidence};
    }

    void add_by_line(std::span<const Grower> group) {
        const auto line_of = [&](const Grower& grower) {
            const Suspect suspect = suspect_of(grower.row, 0);
            return is_own_line(suspect) && grower.doubt == Doubt::None
                       ? heap_.bands[suspect.band].source.file_and_line()
                       : "";
        };
        std::map<std::string, double> growths;
        for (const Grower& grower : group) growths[line_of(grower)] += grower.rise.growth;
        std::erase_if(growths, [&](const auto& line) { return line.first.empty() || line.second < least_growth_; });

        std::map<std::string, std::vector<Grower>> lines;
        for (const Grower& grower : group)
            lines[growths.contains(line_of(grower)) ? line_of(grower) : ""].push_back(grower);
        // The libraries' data can be put down to a line only if there is no other.
        if (growths.size() == 1 && lines.size() == 2) {
            std::ranges::copy(lines[""], std::back_inserter(lines.rbegin()->second));
            lines.erase("");
        }
        for (const auto& [line, growers] : lines) {
            Leak leak = finding_of(LeakKind::Growth, growers.front());
            for (const Grower& grower : growers) {
                leak.suspects.emplace_back(suspect_of(grower.row, grower.rise.growth)).confidence = grower.confidence;
                leak.from += grower.rise.from;
                leak.growth += grower.rise.growth;
                leak.confidence = std::max(leak.confidence, grower.confidence);
            }
            if (line.empty()) put_a_name_first(leak);
            found_.push_back(std::move(leak));
        }
    }

    /// Its suspects are the bands that make up most of the area above its start, each with its own highest gain.
    [[nodiscard]] Leak of_whole_heap(LeakKind kind, const Grower& whole, std::size_t end) const {
        std::vector<std::pair<double, Suspect>> areas;
        for (std::size_t row = 0; row < series_.bands.size(); ++row) {
            const auto [positions, sizes] = series_.band(row).between(whole.rise.first, end);
            double area = 0;
            for (std::size_t i = 1; i < sizes.size(); ++i)
                area += (sizes[i] - sizes[0]) * (positions[i] - positions[i - 1]);
            areas.emplace_back(area, suspect_of(row, std::ranges::max(sizes) - sizes[0]));
        }
        std::ranges::stable_sort(areas, std::greater{}, [](const auto& entry) { return entry.first; });
        Leak leak = finding_of(kind, whole);
        leak.from = whole.rise.from;
        leak.growth = whole.rise.growth;
        for (const auto& [area, suspect] : areas) {
            if (leak.suspects.empty() || area > threshold::suspect * areas.front().first)
                leak.suspects.push_back(suspect);
        }
        put_a_name_first(leak);
        return leak;
    }

    void put_a_name_first(Leak& leak) const {
        put_named_first(leak.suspects, &Suspect::growth,
                        [&](const Suspect& suspect) { return heap_.bands[suspect.band].name; });
    }

    const Heap& heap_;
    const HeapSeries& series_;
    const OwnCode& own_;
    double least_growth_;
    std::vector<Leak> found_;
};

}  // namespace

LeakReport find_leaks(const Heap& heap, const HeapFigures& figures, const OwnCode& own,
                      std::span<const double> allocated) {
    if (heap.censuses.size() < threshold::censuses_to_accuse || heap.is_all_filtered_out()) return {};
    const HeapSeries series = series_of(heap, figures, allocated, threshold::movement * figures.mean);
    if (series.positions.size() < threshold::censuses_to_accuse) return {};
    const std::span warm = series.total().from(series.total().warm_index()).sizes;
    const double heap_size = median_of({warm.begin(), warm.end()});
    LeakReport report{.least_growth = least_leak(heap_size)};

    if (!series.bands.empty()) {
        Findings findings(heap, series, own, report.least_growth);
        findings.add_growth(find_growers(series, heap_size));
        if (const auto build_up = find_build_up(series)) findings.add_build_up(*build_up);
        for (Leak& leak : std::move(findings).ranked())
            (leak.doubt == Doubt::None ? report.leaks : report.observations).push_back(std::move(leak));
    }
    report.can_tell = !report.leaks.empty() || series.positions.size() >= threshold::censuses_to_clear;
    return report;
}

}  // namespace heapscope
