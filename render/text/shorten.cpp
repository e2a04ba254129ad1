#include "render/text/shorten.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "analysis/stable_key.h"
#include "parsers/model/band_name.h"
#include "parsers/strings.h"
#include "parsers/unicode.h"

namespace heapscope {
namespace {

using Frames = std::span<const std::string_view>;

/// The largest n up to `most` for which `fits(n)`, given that it holds up to some point and not beyond; else 0.
template <class Fits>
std::size_t most_that_fit(std::size_t most, Fits fits) {
    std::size_t least = 0;
    while (least < most) {
        const std::size_t middle = (least + most + 1) / 2;
        if (fits(middle)) {
            least = middle;
        } else {
            most = middle - 1;
        }
    }
    return least;
}

std::string_view head_of(std::string_view text, std::size_t bytes) {
    while (bytes > 0 && bytes < text.size() && is_continuation(text[bytes])) --bytes;
    return text.substr(0, bytes);
}

std::string_view tail_of(std::string_view text, std::size_t bytes) {
    return text.substr(head_of(text, text.size() - bytes).size());
}

class Shortener {
public:
    Shortener(double width, const TextWidth& measure) : width_(width), measure_(measure) {}

    [[nodiscard]] bool fits(std::string_view text) const { return text.size() < 2000 && measure_(text) <= width_; }

    /// `suffix` is kept whole.
    [[nodiscard]] std::string fit(std::string_view name, std::string_view suffix = "") const {
        if (std::string whole = fmt::format("{}{}", name, suffix); fits(whole)) return whole;
        const auto frames = split_stack(name);
        if (frames.size() > 1 && !contains(name, " ") && !contains(frames.back(), "hs:")) {
            const auto inner = [&](std::size_t count) {
                return fmt::format("{}/…{}", fmt::join(Frames(frames).first(count), "/"), suffix);
            };
            const std::size_t count = most_that_fit(frames.size() - 1, [&](std::size_t n) { return fits(inner(n)); });
            return count > 0 ? inner(count) : fit_single(frames.front(), fmt::format("/…{}", suffix));
        }
        return fit_single(name, suffix);
    }

    /// Shows the innermost frame and the one at `telling`, where this stack parts from those that it resembles.
    [[nodiscard]] std::string fit_around(Frames frames, std::size_t telling) const {
        const std::string tail = fmt::format("/…/{}{}", frames[telling], telling + 1 < frames.size() ? "/…" : "");
        const auto inner = [&](std::size_t count) {
            return fmt::format("{}{}", fmt::join(frames.first(count), "/"), tail);
        };
        const std::size_t count = most_that_fit(telling - 1, [&](std::size_t n) { return fits(inner(n)); });
        return count > 0 ? inner(count) : "";
    }

private:
    [[nodiscard]] std::string fit_single(std::string_view name, std::string_view suffix) const {
        if (const QualifiedName parts = split_qualified(name); !parts.module.empty()) {
            const bool bracketed = name.starts_with('<');
            std::string_view module = parts.module;
            for (std::string_view lead; !module.empty(); take_until(module, '.'), lead = "…") {
                std::string text = fmt::format("{}{}{}.{}{}{}", bracketed ? "<" : "", lead, module, parts.name,
                                               bracketed ? ">" : "", suffix);
                if (fits(text)) return text;
            }
        }
        if (const std::size_t span = name.rfind("hs:"); span != std::string_view::npos) {
            // A location keeps its file and line. What stands before it gives way.
            const std::size_t start = name.find_last_of(' ', span) + 1;
            const std::size_t file = std::max(start, name.find_last_of("/\\", span) + 1);
            const std::string place =
                fmt::format("{}{}{}", file > start && start == 0 ? "…/" : "", file_and_line(name.substr(file)), suffix);
            const auto lead = [&](std::size_t bytes) {
                return fmt::format("{}{}{}", head_of(name, bytes), bytes < start ? "… " : "", place);
            };
            if (std::string text = lead(most_that_fit(start, [&](std::size_t bytes) { return fits(lead(bytes)); }));
                fits(text))
                return text;
        }
        const auto ends = [&](std::size_t bytes) {
            return fmt::format("{}…{}{}", head_of(name, bytes - bytes / 2), tail_of(name, bytes / 2), suffix);
        };
        return ends(most_that_fit(name.size(), [&](std::size_t bytes) { return fits(ends(bytes)); }));
    }

    double width_;
    const TextWidth& measure_;
};

/// In a two-level key of ghc-debug, the objects pointed to are known well enough by their constructors.
std::string bare_children(std::string_view name) {
    std::string bare;
    for (std::size_t mark = 0; (mark = name.find_first_of("[,")) != std::string_view::npos;) {
        bare += name.substr(0, mark + 1);
        name.remove_prefix(mark + 1);
        if (const QualifiedName child = split_qualified(name); !child.unit.empty()) name = child.name;
    }
    return bare.append(name);
}

/// What is left of a name when the parts that never help a reader are gone.
std::string plain_form(std::string_view name) {
    const std::string text = printable(split_id(name).text);
    const QualifiedName parts = split_qualified(text);
    if (parts.unit.empty())
        return text.ends_with("...") && text.size() > 4 ? text.substr(0, text.size() - 3) + "…" : text;
    return text.starts_with('<') ? fmt::format("<{}.{}>", parts.module, parts.name)
                                 : fmt::format("{}.{}", parts.module, bare_children(parts.name));
}

/// The sets of labels that are equal although their names are not.
std::vector<std::vector<std::size_t>> clashes(const std::vector<std::string>& labels,
                                              const std::vector<std::string>& names) {
    std::map<std::string_view, std::vector<std::size_t>> by_label;
    for (std::size_t i = 0; i < labels.size(); ++i) by_label[labels[i]].push_back(i);
    std::vector<std::vector<std::size_t>> sets;
    for (auto& [label, set] : by_label) {
        const std::string& first = names[set.front()];
        if (std::ranges::any_of(set, [&](std::size_t i) { return names[i] != first; })) sets.push_back(std::move(set));
    }
    return sets;
}

/// Gives each stack of a clashing set the first frame that tells it from the stack most like it.
void show_telling_frames(std::vector<std::size_t> set, const std::vector<std::string>& plain,
                         const Shortener& shortener, std::vector<std::string>& labels) {
    std::ranges::sort(set, {}, [&](std::size_t i) -> const std::string& { return plain[i]; });
    std::vector<std::vector<std::string_view>> stacks;
    for (const std::size_t i : set) stacks.push_back(split_stack(plain[i]));
    for (std::size_t place = 0; place < set.size(); ++place) {
        const auto& frames = stacks[place];
        const auto shared_with = [&](std::size_t other) {
            return other < set.size()
                       ? static_cast<std::size_t>(std::ranges::mismatch(frames, stacks[other]).in1 - frames.begin())
                       : 0;
        };
        const std::size_t telling = std::max(shared_with(place - 1), shared_with(place + 1));
        if (telling < 2 || telling >= frames.size()) continue;
        if (std::string label = shortener.fit_around(frames, telling); !label.empty())
            labels[set[place]] = std::move(label);
    }
}

}  // namespace

double terminal_width(std::string_view text) { return static_cast<double>(columns_of(text)); }

std::string cut_to_width(std::string_view text, double width, const TextWidth& measure) {
    std::string whole = printable(head_of(text, 2000));
    if (measure(whole) <= width) return whole;
    const auto start = [&](std::size_t bytes) { return fmt::format("{}…", head_of(whole, bytes)); };
    return start(most_that_fit(whole.size(), [&](std::size_t bytes) { return measure(start(bytes)) <= width; }));
}

std::vector<std::string> shorten_names(const std::vector<std::string>& names, double width, const TextWidth& measure) {
    const Shortener shortener(width, measure);
    std::vector<std::string> plain;
    std::vector<std::string> labels;
    for (const std::string& name : names) labels.push_back(shortener.fit(plain.emplace_back(plain_form(name))));

    for (auto& set : clashes(labels, names)) show_telling_frames(std::move(set), plain, shortener, labels);
    for (const auto& set : clashes(labels, names)) {
        for (const std::size_t i : set) {
            const auto id = split_id(names[i]).id;
            const std::string_view unit = split_qualified(names[i]).unit;
            if (id) labels[i] = shortener.fit(plain[i], fmt::format(" ({})", *id));
            if (!unit.empty()) labels[i] = shortener.fit(printable(names[i]));
        }
    }
    for (const auto& set : clashes(labels, names)) {
        for (std::size_t place = 0; place < set.size(); ++place)
            labels[set[place]] = shortener.fit(plain[set[place]], fmt::format(" #{}", place + 1));
    }
    return labels;
}

}  // namespace heapscope
