#include "render/chart/canvas.h"

#include <fmt/format.h>

#include <algorithm>

#include "parsers/strings.h"
#include "parsers/unicode.h"
#include "render/chart/palette.h"
#include "render/text/quantities.h"
#include "render/text/words.h"

namespace heapscope {
namespace {

constexpr double margin = 20;

/// Keeps the `room` heaviest entries in their order, the last of them being a count of the others.
void fit_entries(std::vector<LegendEntry>& entries, std::size_t room) {
    if (entries.size() <= room) return;
    std::vector<double> weights;
    for (const LegendEntry& entry : entries) weights.push_back(entry.weight);
    std::ranges::sort(weights, std::greater{});
    const std::size_t count = entries.size();
    std::erase_if(entries, [&](const LegendEntry& entry) { return entry.weight < weights[room - 2]; });
    entries.resize(room - 1);
    entries.push_back(
        {.name = count_of(count - entries.size(), "smaller band") + " unlisted", .fill = {ink::paper}, .quiet = true});
}

void add_swatch(Scene& scene, const LegendEntry& entry, Point left) {
    constexpr double side = 11;
    if (entry.swatch != LegendEntry::Swatch::Box) {
        scene.add(Line{
            {left, {left.x + side, left.y}}, entry.fill.colour, 2, entry.swatch == LegendEntry::Swatch::DashedLine});
        return;
    }
    const Box box{left.x, left.y - side / 2, left.x + side, left.y + side / 2};
    if (entry.fill == neutral_fill(Palette::Grey))
        scene.add_box({box.left - 0.5, box.top - 0.5, box.right + 0.5, box.bottom + 0.5}, {ink::axis});
    scene.add_box(box, entry.fill);
}

}  // namespace

Heading Heading::of(const Profile& profile, const std::string& subject) {
    const Run& run = profile.run;
    Heading heading{.title = title_for(run, subject), .subtitle = run.command == run.program ? "" : run.command};
    if (!run.date.empty()) heading.subtitle += (heading.subtitle.empty() ? "" : "  ·  ") + run.date;
    if (profile.diagnostics.condition == Condition::Unfinished)
        heading.notes.emplace_back("Incomplete: the program was killed or is still running.");
    if (profile.diagnostics.condition == Condition::Damaged)
        heading.notes.emplace_back("Incomplete: the profile is cut or damaged, and only what is whole is shown.");
    return heading;
}

Canvas::Canvas(Size size, const Heading& heading, MeasureText measure)
    : scene{size.width, size.height},
      free{margin, margin - 4, size.width - margin, size.height - margin + 6},
      measure_(std::move(measure)) {
    if (!heading.title.empty()) {
        const std::string aside = cut_to_width(heading.aside, free.width() * 0.6, body_width());
        const double room = free.width() - (aside.empty() ? 0 : width_of(aside) + margin);
        const auto title_width = [this](std::string_view text) { return measure_(text, Font::Title); };
        scene.add(Label{cut_to_width(heading.title, room, title_width),
                        {free.left, free.top + 11},
                        Align::Left,
                        ink::text,
                        Font::Title});
        if (!aside.empty()) scene.add(Label{aside, {free.right, free.top + 13}, Align::Right, ink::quiet});
        free.top += 24;
    }
    if (!heading.subtitle.empty()) {
        scene.add(Label{cut_to_width(heading.subtitle, free.width(), body_width()),
                        {free.left, free.top + line_height / 2},
                        Align::Left,
                        ink::quiet});
        free.top += line_height;
    }
    free.top += 10;

    std::vector<std::string> lines;
    for (const std::string& note : heading.notes)
        std::ranges::move(wrap(note, free.width()), std::back_inserter(lines));
    if (lines.empty()) return;
    free.bottom -= line_height * static_cast<double>(lines.size());
    double y = free.bottom - line_height / 2;
    for (std::string& line : lines)
        scene.add(Label{std::move(line), {free.left, y += line_height}, Align::Left, ink::quiet});
    free.bottom -= 6;
}

std::vector<std::string> Canvas::wrap(std::string_view text, double width) const {
    std::string whole = printable(text);
    if (width_of(whole) <= width) return {whole};
    std::vector<std::string> lines;
    for (const std::string_view word : split_words(whole)) {
        if (!lines.empty() && width_of(fmt::format("{} {}", lines.back(), word)) <= width) {
            lines.back().append(" ").append(word);
        } else {
            lines.emplace_back(word);
        }
    }
    return lines;
}

void Canvas::add_legend(std::vector<LegendEntry> entries, const std::string& figure_heading) {
    if (!entries.empty())
        free.right = add_entries(std::move(entries), figure_heading, free.width() / 3, Align::Right) - 22;
}

void Canvas::add_key(std::vector<LegendEntry> entries, const std::string& figure_heading) {
    add_entries(std::move(entries), figure_heading, free.width(), Align::Left);
}

double Canvas::add_entries(std::vector<LegendEntry> entries, const std::string& figure_heading, double most_width,
                           Align align) {
    constexpr double indent = 17;
    constexpr double gutter = 12;
    const double height = free.height() - line_height;
    fit_entries(entries, static_cast<std::size_t>(std::max(2.0, height / 13.5)));

    std::vector<Name> whole_names;
    double figure_width = 0;
    for (const LegendEntry& entry : entries) {
        whole_names.push_back(entry.name);
        figure_width = std::max(figure_width, width_of(entry.figure));
    }
    std::vector<std::string> names =
        shorten_names(whole_names, std::max(48.0, most_width - indent - gutter - figure_width), body_width());
    double name_width = 0;
    for (const std::string& name : names) name_width = std::max(name_width, width_of(name));

    const double width = indent + name_width + gutter + figure_width;
    const double left = align == Align::Left ? free.left : free.right - width;
    const double step = std::min(21.0, height / static_cast<double>(entries.size()));
    scene.add(Label{figure_heading, {left + width, free.top + line_height / 2}, Align::Right, ink::quiet});
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const double y = free.top + line_height + step * (static_cast<double>(i) + 0.5);
        add_swatch(scene, entries[i], {left, y});
        scene.add(
            Label{std::move(names[i]), {left + indent, y}, Align::Left, entries[i].quiet ? ink::quiet : ink::text});
        scene.add(Label{entries[i].figure, {left + width, y}, Align::Right, ink::quiet});
    }
    return left;
}

void Canvas::add_message(std::string_view text) {
    scene.add_box(free, {Colour{0xF6F6F6}});
    const auto lines = wrap(text, std::min(free.width() - 2 * margin, 480.0));
    double y = (free.top + free.bottom - 20 * static_cast<double>(lines.size() + 1)) / 2;
    for (const std::string& line : lines)
        scene.add(Label{line, {(free.left + free.right) / 2, y += 20}, Align::Centre});
}

}  // namespace heapscope
