#include "render/text/shorten.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <span>

#include "parsers/strings.h"
#include "parsers/unicode.h"
#include "render/text/words.h"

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

/// `text` without its first word, if both that and the next are like the parts of a module's name. Else nothing.
std::optional<std::string_view> after_leading_module(std::string_view text) {
    std::string_view rest = text;
    for (int words = 0; words < 2; ++words) {
        const std::string_view word = take_until(rest, '.');
        if (rest.empty() || word.empty() || !is_upper(word.front()) || contains(word, " ")) return std::nullopt;
    }
    return text.substr(text.find('.') + 1);
}

/// What is left of a name when the parts that never help a reader are gone.
std::string plain_form(const Name& name) {
    const std::string text = printable(name.is_remainder() ? label_of(name) : name.brief_text());
    return text.ends_with("...") && text.size() > 4 ? text.substr(0, text.size() - 3) + "…" : text;
}

Frames frames_of(const Name& name) {
    return name.as<Name::Stack>() != nullptr ? Frames(name.as<Name::Stack>()->frames) : Frames();
}

std::string joined(Frames frames) { return printable(fmt::format("{}", fmt::join(frames, "/"))); }

/// The source that the name's text ends in, if it does.
const SourceSpan* source_in(const Name& name) {
    if (const auto* const location = name.as<Name::Location>()) return &location->span;
    const auto* const info = name.as<Name::Info>();
    return info != nullptr && info->table && info->table->source.known() ? &info->table->source : nullptr;
}

class Shortener {
public:
    Shortener(double width, const TextWidth& measure) : width_(width), measure_(measure) {}

    /// `suffix` is kept whole.
    [[nodiscard]] std::string fit(const Name& name, std::string_view suffix = "") const {
        const std::string plain = plain_form(name);
        if (std::string whole = fmt::format("{}{}", plain, suffix); fits(whole)) return whole;
        if (const Frames frames = frames_of(name); frames.size() > 1) {
            const auto inner = [&](std::size_t count) {
                return fmt::format("{}/…{}", joined(frames.first(count)), suffix);
            };
            const std::size_t count = most_that_fit(frames.size() - 1, [&](std::size_t n) { return fits(inner(n)); });
            return count > 0 ? inner(count) : fit_text(printable(frames.front()), fmt::format("/…{}", suffix));
        }
        if (const SourceSpan* const source = source_in(name)) {
            const std::string before = printable(name.text().substr(0, name.text().size() - source->text().size()));
            if (std::string text = fit_before(before, *source, suffix); fits(text)) return text;
        }
        return fit_text(plain, suffix);
    }

    /// Shows the innermost frame and the one at `telling`, where this stack parts from those that it resembles.
    [[nodiscard]] std::string fit_around(Frames frames, std::size_t telling) const {
        const std::string tail =
            fmt::format("/…/{}{}", printable(frames[telling]), telling + 1 < frames.size() ? "/…" : "");
        const auto inner = [&](std::size_t count) { return joined(frames.first(count)) + tail; };
        const std::size_t count = most_that_fit(telling - 1, [&](std::size_t n) { return fits(inner(n)); });
        return count > 0 ? inner(count) : "";
    }

    /// Dotted text loses its leading words, and then its middle.
    [[nodiscard]] std::string fit_text(std::string_view text, std::string_view suffix) const {
        if (std::string whole = fmt::format("{}{}", text, suffix); fits(whole)) return whole;
        const std::string_view bracket = text.substr(0, text.starts_with('<') ? 1 : 0);
        for (auto rest = after_leading_module(text.substr(bracket.size())); rest; rest = after_leading_module(*rest)) {
            if (std::string shorter = fmt::format("{}…{}{}", bracket, *rest, suffix); fits(shorter)) return shorter;
        }
        const auto ends = [&](std::size_t bytes) {
            return fmt::format("{}…{}{}", head_of(text, bytes - bytes / 2), tail_of(text, bytes / 2), suffix);
        };
        return ends(most_that_fit(text.size(), [&](std::size_t bytes) { return fits(ends(bytes)); }));
    }

private:
    [[nodiscard]] bool fits(std::string_view text) const { return text.size() < 2000 && measure_(text) <= width_; }

    /// A source keeps its file's name and its line. What stands before those gives way.
    [[nodiscard]] std::string fit_before(std::string_view before, const SourceSpan& source,
                                         std::string_view suffix) const {
        const std::size_t folders = source.file().find_last_of("/\\") + 1;
        const std::string place = fmt::format("{}{}{}", folders > 0 && before.empty() ? "…/" : "",
                                              printable(source.file_and_line().substr(folders)), suffix);
        const auto lead = [&](std::size_t bytes) {
            return fmt::format("{}{}{}", head_of(before, bytes), bytes < before.size() ? "… " : "", place);
        };
        return lead(most_that_fit(before.size(), [&](std::size_t bytes) { return fits(lead(bytes)); }));
    }

    double width_;
    const TextWidth& measure_;
};

/// The sets of labels that are equal although their names are not.
std::vector<std::vector<std::size_t>> clashes(const std::vector<std::string>& labels, const std::vector<Name>& names) {
    tsl::robin_map<std::string_view, std::size_t> ids;
    std::vector<std::vector<std::size_t>> sets;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        const std::size_t id = ids.try_emplace(labels[i], sets.size()).first->second;
        (id == sets.size() ? sets.emplace_back() : sets[id]).push_back(i);
    }
    std::erase_if(sets, [&](const std::vector<std::size_t>& set) {
        return std::ranges::all_of(set, [&](std::size_t i) { return names[i] == names[set.front()]; });
    });
    return sets;
}

/// Gives each stack of a clashing set the first frame that tells it from the stack most like it.
void show_telling_frames(std::vector<std::size_t> set, const std::vector<Name>& names, const Shortener& shortener,
                         std::vector<std::string>& labels) {
    std::ranges::sort(set, {}, [&](std::size_t i) -> const std::string& { return names[i].text(); });
    std::vector<Frames> stacks;
    for (const std::size_t i : set) stacks.push_back(frames_of(names[i]));
    for (std::size_t position = 0; position < set.size(); ++position) {
        const auto& frames = stacks[position];
        const auto shared_with = [&](std::size_t other) {
            return other < set.size()
                       ? static_cast<std::size_t>(std::ranges::mismatch(frames, stacks[other]).in1 - frames.begin())
                       : 0;
        };
        const std::size_t telling = std::max(shared_with(position - 1), shared_with(position + 1));
        if (telling < 2 || telling >= frames.size()) continue;
        if (std::string label = shortener.fit_around(frames, telling); !label.empty())
            labels[set[position]] = std::move(label);
    }
}

}  // namespace

double width_in_columns(std::string_view text) { return static_cast<double>(columns_of(text)); }

std::string cut_to_width(std::string_view text, double width, const TextWidth& measure) {
    std::string whole = printable(head_of(text, 2000));
    if (measure(whole) <= width) return whole;
    const auto start = [&](std::size_t bytes) { return fmt::format("{}…", head_of(whole, bytes)); };
    return start(most_that_fit(whole.size(), [&](std::size_t bytes) { return measure(start(bytes)) <= width; }));
}

std::vector<std::string> shorten_names(const std::vector<Name>& names, double width, const TextWidth& measure) {
    const Shortener shortener(width, measure);
    std::vector<std::string> labels;
    for (const Name& name : names) labels.push_back(shortener.fit(name));

    for (auto& set : clashes(labels, names)) show_telling_frames(std::move(set), names, shortener, labels);
    for (const auto& set : clashes(labels, names)) {
        for (const std::size_t i : set) {
            const Name& name = names[i];
            if (name.number()) labels[i] = shortener.fit(name, fmt::format(" ({})", *name.number()));
            if (name.brief_text() != name.text()) labels[i] = shortener.fit_text(printable(name.text()), "");
        }
    }
    for (const auto& set : clashes(labels, names)) {
        for (std::size_t position = 0; position < set.size(); ++position)
            labels[set[position]] = shortener.fit(names[set[position]], fmt::format(" #{}", position + 1));
    }
    return labels;
}

}  // namespace heapscope
