#include "parsers/statistics/reader.h"

#include <algorithm>
#include <array>
#include <map>

#include "parsers/command_line.h"
#include "parsers/grammar.h"
#include "parsers/input/pasted.h"
#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

using namespace grammar;

constexpr double mebibyte = 1 << 20;     // however the unit is spelt
constexpr std::size_t size_column = 16;  // the width to which -s pads its sizes
constexpr auto anything = x3::omit[*x3::char_];
constexpr auto seconds = decimal >> 's';

/// The number before `words`. The program's own output may precede it on the line.
std::optional<double> number_before(std::string_view line, std::string_view words) {
    const std::size_t end = line.find(words);
    if (end == std::string_view::npos) return std::nullopt;
    line = line.substr(0, end);
    double number = 0;
    return matches(line.substr(line.find_last_of(" \t") + 1), grouped, number) ? std::optional(number) : std::nullopt;
}

/// A line of -s that an excerpt can start with.
bool is_summary_line(std::string_view line) {
    return number_before(line, " bytes copied during GC") || number_before(line, " bytes maximum ") ||
           contains(line, " total memory in use (") || (contains(line, "Gen ") && contains(line, " colls,")) ||
           (contains(line, " time ") && line.ends_with("s elapsed)"));
}

/// Whether `parser` matches the line from one of its words on. A log or a reply can put anything before it.
template <class Parser, class... Attributes>
bool ends_in(std::string_view line, const Parser& parser, Attributes&... attributes) {
    for (line = trim(line); !line.empty(); line = trim(line.substr(std::min(line.size(), line.find_first_of(" \t"))))) {
        if (matches(line, parser, attributes...)) return true;
    }
    return false;
}

class StatisticsReader {
public:
    void read(std::string_view line, std::size_t number) {
        constexpr std::size_t longest_line = 4096;
        line_ = number;
        if (line.size() > longest_line) return;
        if (number == 1) read_command(line);
        std::ignore = read_collection(line) || read_summary(line) || read_one_line(line) || read_pair(line);
    }

    std::optional<Profile> finish() {
        RuntimeTotals& totals = runtime_.stated;
        if (!totals.allocated && !in_summary_ && runtime_.collections.empty()) return std::nullopt;
        if (pause_time_ > 0 && totals.gc_count > 0) totals.mean_pause = pause_time_ / *totals.gc_count;

        // Only a collection of the oldest generation measures what is live.
        for (std::size_t i = 0; i < runtime_.collections.size(); ++i) {
            runtime_.collections[i].major =
                runtime_.collections[i].generation == oldest_.value_or(std::max<std::uint64_t>(highest_collected_, 1));
            if (runtime_.collections[i].major) runtime_.live.push_back(runtime_.live_bound[i]);
        }
        runtime_.end = std::max(runtime_.end, totals.total_elapsed.value_or(0));
        if (!totals.allocated && !in_summary_) {
            profile_.diagnostics.warn(fmt::format("line {}: the list of collections has no summary after it, so the "
                                                  "program was killed or is still running",
                                                  line_),
                                      Condition::Unfinished);
        } else if (!ended_) {
            profile_.diagnostics.damage(
                fmt::format("line {}: the statistics are cut short; the later figures are missing", line_));
        }
        // A sum over the generations may lack one.
        if (oldest_ && (lost_line_ || !ended_)) totals.gc_count = totals.major_count = totals.mean_pause = std::nullopt;
        if (lost_line_ || !ended_) runtime_.stated_generations.clear();
        if (!runtime_.capabilities && in_summary_ && ended_ && !lost_line_)
            runtime_.capabilities = 1;  // only -threaded says
        profile_.runtime = std::move(runtime_);
        return std::move(profile_);
    }

private:
    /// A file named in the flag starts with `'./demo' +RTS '-sout.txt'`.
    void read_command(std::string_view line) {
        const std::size_t start = line.find('\'');
        if (start != npos && line.ends_with('\'')) profile_.run = run_of_statistics(line.substr(start));
    }

    void start_totals(double allocated) {
        if (runtime_.stated.allocated || in_summary_) refuse_second_run();
        runtime_.stated.allocated = allocated;
    }

    [[noreturn]] void refuse_second_run() const {
        throw Error(
            "line {}: the statistics of a second run start here (a build tool may print its own); keep one run in a "
            "file, as +RTS -sFILE does",
            line_);
    }

    /// A line of -S.
    bool read_collection(std::string_view line) {
        if (!line.ends_with(')') || !contains(line, "(Gen:")) return false;
        double allocated = 0;
        double copied = 0;
        double live = 0;
        Seconds pause = 0;
        Seconds time = 0;
        std::uint64_t generation = 0;
        const auto unused = x3::omit[decimal];
        if (!ends_in(line,
                     grouped >> grouped >> grouped >> unused >> decimal >> unused >> decimal >> unused >> unused >>
                         "(Gen:" >> natural >> ')',
                     allocated, copied, live, pause, time, generation) ||
            time > limits::plausible_seconds || pause > limits::plausible_seconds) {
            profile_.diagnostics.damage(
                fmt::format("line {}: other output has broken into this collection's line, so it is left out", line_));
            return true;
        }
        if (runtime_.stated.allocated || time < runtime_.end) refuse_second_run();
        runtime_.end = time;
        runtime_.allocated.push_back({time, static_cast<Bytes>(allocated)});
        runtime_.live_bound.push_back({time, static_cast<Bytes>(live)});
        runtime_.collections.push_back({.time = time,
                                        .copied = static_cast<Bytes>(copied),
                                        .generation = static_cast<std::uint16_t>(generation),
                                        .pause = pause});
        runtime_.pauses.push_back({std::max(0.0, time - pause), pause});
        runtime_.resolution = 0.001;
        limits::readings.enforce(runtime_.collections.size());
        highest_collected_ = std::max(highest_collected_, generation);
        return true;
    }

    void lose_line(std::string_view what) {
        lost_line_ = true;
        profile_.diagnostics.damage(fmt::format(
            "line {}: {} cannot be read; other output may have broken into it, which +RTS -sFILE avoids", line_, what));
    }

    void add_generation(std::uint64_t generation, double count) {
        if (generation != (oldest_ ? *oldest_ + 1 : 0)) lose_line("an earlier generation's line");
        RuntimeTotals& totals = runtime_.stated;
        totals.gc_count = totals.gc_count.value_or(0) + count;
        totals.major_count = count;
        runtime_.stated_generations.push_back({count});
        oldest_ = generation;
    }

    bool read_parallelism(std::string_view line) {
        if (double percent = 0; ends_in(line, "Parallel GC work balance:" >> decimal >> '%' >> anything, percent))
            runtime_.stated.balance = std::min(1.0, percent / 100);
        if (std::uint64_t count = 0; contains(line, "TASKS:") && ends_in(line, "using -N" >> natural >> ')', count))
            runtime_.capabilities = std::clamp<std::uint64_t>(count, 1, UINT16_MAX);
        return contains(line, "work balance:") || contains(line, "TASKS:");
    }

    /// A line of -s.
    bool read_summary(std::string_view line) {
        constexpr std::string_view first_words = " bytes allocated in the heap";
        if (const auto allocated = number_before(line, first_words)) {
            start_totals(*allocated);
            in_summary_ = true;
            padded_ = line.find(first_words) == size_column;
        }
        if (!in_summary_ && !ended_ && is_summary_line(line)) {
            in_summary_ = true;
            profile_.diagnostics.damage(
                fmt::format("line {}: the statistics lack their first lines, from `bytes allocated in the heap` on, so "
                            "those figures are missing",
                            line_));
        }
        return in_summary_ && !ended_ && (read_sizes(line) || read_parallelism(line) || read_times(line));
    }

    bool read_sizes(std::string_view line) {
        RuntimeTotals& totals = runtime_.stated;
        const auto take_size = [&](std::string_view words, std::optional<double>& figure, double unit = 1) {
            if (padded_ && line.find(words) < size_column) return false;  // the rest of a line cut in its number
            const auto number = number_before(line, words);
            if (number) figure = figure.value_or(0) + *number * unit;  // GHC 6.6 has two lines of bytes copied
            return number.has_value();
        };
        return take_size(" bytes copied during GC", totals.copied) ||
               take_size(" bytes maximum residency", totals.max_live) ||
               take_size(" bytes maximum slop", totals.slop) ||
               take_size(" MiB total memory in use", totals.memory_in_use, mebibyte) ||
               take_size(" MB total memory in use", totals.memory_in_use, mebibyte) ||
               take_size(" Mb total memory in use", totals.memory_in_use, mebibyte);
    }

    /// The lines of each generation, and of the times in all.
    bool read_times(std::string_view line) {
        RuntimeTotals& totals = runtime_.stated;
        std::uint64_t generation = 0;
        double count = 0;
        double parallel = 0;
        Seconds cpu = 0;
        Seconds elapsed = 0;
        Seconds longest = 0;
        const auto times = x3::lit("time") >> seconds >> '(' >> seconds >> "elapsed)";
        if (ends_in(line,
                    "Gen" >> natural >> grouped >> "colls," >> grouped >> "par" >> seconds >> seconds >>
                        x3::omit[seconds] >> seconds,
                    generation, count, parallel, cpu, elapsed, longest)) {
            add_generation(generation, count);
            runtime_.stated_generations.back() = {count, parallel, elapsed, longest};
            pause_time_ += elapsed;
            totals.max_pause = std::max(totals.max_pause.value_or(0), longest);
        } else if (ends_in(line, "Gen" >> x3::omit[natural >> grouped >> "syncs," >> seconds >> seconds] >> seconds,
                           longest)) {
            totals.max_pause = std::max(totals.max_pause.value_or(0), longest);
        } else if (ends_in(line, "Generation" >> natural >> ':' >> grouped >> "collections" >> anything, generation,
                           count) ||
                   ends_in(line, grouped >> "collections in generation" >> natural >> anything, count,
                           generation)) {  // GHC 6
            add_generation(generation, count);
        } else if (ends_in(line, "MUT" >> times, cpu, elapsed)) {
            totals.mutator_cpu = cpu;
        } else if (!contains(line, "CONC GC") && ends_in(line, "GC" >> times, cpu, elapsed)) {
            std::tie(totals.gc_cpu, totals.gc_elapsed) = std::tie(cpu, elapsed);
        } else if (ends_in(line, "Total" >> times, cpu, elapsed)) {
            std::tie(totals.total_cpu, totals.total_elapsed) = std::tie(cpu, elapsed);
            ended_ = true;
            if (totals.allocated && totals.major_count > 0 && !totals.max_live) lose_line("the maximum residency");
        } else {
            for (const std::string_view words :
                 {"bytes copied", "maximum residency", "total memory in use", " colls,"}) {
                if (contains(line, words)) lose_line(fmt::format("the line with `{}`", trim(words)));
            }
            return false;
        }
        return true;
    }

    /// The line of -t.
    bool read_one_line(std::string_view line) {
        const std::size_t start = line.find("<<ghc:");
        if (start == std::string_view::npos) return false;
        std::array<double, 5> sizes{};
        std::array<Seconds, 6> times{};
        const auto phase = [](const char* name) { return decimal >> name >> '(' >> decimal >> "elapsed)"; };
        if (!matches(line.substr(start),
                     "<<ghc:" >> grouped >> "bytes," >> grouped >> "GCs," >> x3::omit[grouped] >> '/' >> grouped >>
                         "avg/max bytes residency" >> '(' >> grouped >> "samples)," >> grouped >> "M in use," >>
                         phase("INIT") >> ',' >> phase("MUT") >> ',' >> phase("GC") >> ":ghc>>" >> anything,
                     sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], times[0], times[1], times[2], times[3], times[4],
                     times[5])) {
            return false;
        }
        start_totals(sizes[0]);
        runtime_.stated = {.allocated = sizes[0],
                           .max_live = sizes[2],
                           .memory_in_use = sizes[4] * mebibyte,
                           .gc_count = sizes[1],
                           .major_count = sizes[3],
                           .gc_cpu = times[4],
                           .gc_elapsed = times[5],
                           .mutator_cpu = times[2],
                           .total_cpu = times[0] + times[2] + times[4],
                           .total_elapsed = times[1] + times[3] + times[5]};
        return ended_ = true;
    }

    /// Such as `gen_1_wall_seconds`.
    void read_generation_pair(std::string_view key, double value) {
        if (!key.starts_with("gen_") || key.size() < 7 || !is_digit(key[4])) return;
        auto& generations = runtime_.stated_generations;
        const auto number = static_cast<std::size_t>(key[4] - '0');
        generations.resize(std::max(generations.size(), number + 1));
        key.remove_prefix(6);
        if (key == "collections") generations[number].count = value;
        if (key == "par_collections") generations[number].parallel_count = value;
        if (key == "wall_seconds") generations[number].elapsed = value;
        if (key == "max_pause_seconds") generations[number].max_pause = value;
    }

    /// A line of -t --machine-readable.
    bool read_pair(std::string_view line) {
        if (in_list_ && (trim(line) == "]" || line.ends_with(" ]"))) return ended_ = true;
        const std::size_t start = line.find("(\"");
        std::string key;
        double value = 0;
        if (start == std::string_view::npos ||
            !matches(line.substr(start), x3::lexeme["(\"" >> +~x3::char_('"') >> '"'] >> ',' >> '"' >> decimal >> "\")",
                     key, value) ||
            value > static_cast<double>(limits::plausible_bytes))
            return false;
        if (key == "bytes allocated") start_totals(value);
        in_list_ = in_list_ || key == "bytes allocated";
        if (!in_list_ || ended_) return false;

        RuntimeTotals& totals = runtime_.stated;
        static const std::map<std::string_view, std::optional<double> RuntimeTotals::*> figures{
            {"num_GCs", &RuntimeTotals::gc_count},
            {"max_bytes_used", &RuntimeTotals::max_live},
            {"num_byte_usage_samples", &RuntimeTotals::major_count},
            {"copied_bytes", &RuntimeTotals::copied},
            {"max_slop_bytes", &RuntimeTotals::slop},
            {"GC_cpu_seconds", &RuntimeTotals::gc_cpu},
            {"GC_wall_seconds", &RuntimeTotals::gc_elapsed},
            {"mut_cpu_seconds", &RuntimeTotals::mutator_cpu},
            {"total_cpu_seconds", &RuntimeTotals::total_cpu},
            {"total_wall_seconds", &RuntimeTotals::total_elapsed}};
        if (const auto figure = figures.find(key); figure != figures.end()) totals.*figure->second = value;
        if (key == "n_capabilities")
            runtime_.capabilities = static_cast<std::uint32_t>(std::clamp(value, 1.0, 65535.0));
        if (key == "work_balance" && runtime_.capabilities > 1) totals.balance = std::min(1.0, value);
        read_generation_pair(key, value);
        if (key == "peak_megabytes_allocated") totals.memory_in_use = value * mebibyte;
        if (key.ends_with("max_pause_seconds") && !contains(key, "concurrent"))
            totals.max_pause = std::max(totals.max_pause.value_or(0), value);
        if (key.starts_with("gen_") && key.ends_with("_wall_seconds")) pause_time_ += value;
        // Before GHC 8.6 there are no totals, so they are summed until the stated ones come.
        if (key.starts_with("init_") || key.starts_with("mut") || key.starts_with("GC_")) {
            auto& total = key.ends_with("cpu_seconds") ? totals.total_cpu : totals.total_elapsed;
            total = total.value_or(0) + value;
        }
        return true;
    }

    Profile profile_{.format = FileKind::Statistics};
    Runtime runtime_;
    std::size_t line_ = 0;
    std::uint64_t highest_collected_ = 0;
    std::optional<std::uint64_t> oldest_;
    Seconds pause_time_ = 0;
    bool lost_line_ = false;
    bool padded_ = false;
    bool in_summary_ = false;
    bool in_list_ = false;
    bool ended_ = false;
};

}  // namespace

bool mentions_statistics(std::string_view text) {
    return std::ranges::any_of(std::array{"bytes allocated", "maximum residency", "<<ghc:", "(Gen:", "s elapsed)"},
                               [text](std::string_view words) { return contains(text, words); });
}

std::optional<Profile> read_statistics(Input& input) {
    StatisticsReader reader;
    while (const auto line = input.next_line()) reader.read(trim_end(plain_line(*line)), input.line_number());
    return reader.finish();
}

}  // namespace heapscope
