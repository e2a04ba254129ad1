#include "parsers/model/name.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "parsers/strings.h"

namespace heapscope {
namespace {

/// Removes and returns the start of `text` that is as long as `part`, and then passes `gap` more characters.
std::string_view take_like(std::string_view& text, std::string_view part, std::size_t gap) {
    const std::string_view taken = text.substr(0, part.size());
    text.remove_prefix(std::min(text.size(), part.size() + gap));
    return taken;
}

}  // namespace

std::string_view Name::Qualified::package() const {
    // The version is the first part made of digits and dots: `base64-bytestring-1.2.1-inplace`.
    for (std::size_t dash = unit.find('-'); dash != npos; dash = unit.find('-', dash + 1)) {
        const std::string_view part = unit.substr(dash + 1, unit.find('-', dash + 1) - dash - 1);
        if (!part.empty() && part.find_first_not_of("0123456789.") == npos) return unit.substr(0, dash);
    }
    return unit.substr(0, unit.find('_'));  // GHC 7.10 wrote `conta_2C3ZI8RgPO2LBMidXKTvIU`
}

Name::Name(std::string text) : Name(std::move(text), [](std::string_view /*text*/) { return Text{}; }) {}

Name Name::of_stack(std::span<const std::string> frames) {
    return {fmt::format("{}", fmt::join(frames, "/")), [&](std::string_view text) {
                Stack stack;
                stack.frames.reserve(frames.size());
                for (const std::string& frame : frames) stack.frames.push_back(take_like(text, frame, 1));
                return stack;
            }};
}

Name Name::of_closure(const Closure& closure) {
    std::string whole = closure.is_binding ? "<" : "";
    const auto append = [&](const Qualified& part) {
        whole.append(part.unit).append(part.unit.empty() ? "" : ":");
        whole.append(part.module).append(part.module.empty() ? "" : ".").append(part.name);
    };
    append(closure.object);
    std::ranges::for_each(closure.pointees, append);
    if (closure.is_binding) whole += '>';

    return {std::move(whole), [&](std::string_view text) {
                Closure own = closure;
                text.remove_prefix(closure.is_binding ? 1 : 0);
                const auto point_into_text = [&](Qualified& part) {
                    part = {take_like(text, part.unit, part.unit.empty() ? 0 : 1),
                            take_like(text, part.module, part.module.empty() ? 0 : 1), take_like(text, part.name, 0)};
                };
                point_into_text(own.object);
                std::ranges::for_each(own.pointees, point_into_text);
                return own;
            }};
}

Name Name::of_info_table(std::uint64_t address, InfoTable table) {
    const std::string& label = table.label.empty() ? table.name : table.label;
    const std::string kind = table.type.empty() ? table.closure_type : table.type + ", " + table.closure_type;
    const std::string text = fmt::format("{} {}", label.empty() ? kind : fmt::format("{} ({})", label, kind),
                                         table.source.known() ? table.source.text() : table.module);
    return {std::string(trim(text)), [&](std::string_view /*text*/) {
                return Info{address, std::make_shared<const InfoTable>(std::move(table))};
            }};
}

Name Name::of_unnamed_info_tables() {
    static const Name pool("(unnamed info tables)", [](std::string_view /*text*/) { return Info{}; });
    return pool;
}

Name Name::of_uncounted() {
    static const Name name("(not in the censuses)", [](std::string_view /*text*/) { return Uncounted{}; });
    return name;
}

Name Name::of_location(const SourceSpan& span) {
    return {span.text(), [&](std::string_view /*text*/) { return Location{span}; }};
}

Name Name::of_remainder(std::size_t bands, std::string text) {
    return {std::move(text), [bands](std::string_view /*text*/) { return Remainder{bands}; }};
}

Name Name::numbered(std::optional<std::uint32_t> number) const {
    Name name = *this;
    name.number_ = number;
    return name;
}

std::string Name::label() const { return number_ ? fmt::format("({}){}", *number_, text()) : text(); }

std::string Name::brief_text() const {
    if (as<Closure>() == nullptr) return text();
    Closure brief = *as<Closure>();
    brief.object.unit = {};
    for (Qualified& pointee : brief.pointees) pointee = {.name = pointee.name};
    return of_closure(brief).text();
}

const Name::Parsed& Name::parsed() const {
    static const Parsed empty{"", Text{}};
    return parsed_ ? *parsed_ : empty;
}

}  // namespace heapscope
