// A band's name, parsed once. Its label, its stable key and its groups all derive from this.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "parsers/model/source_span.h"

namespace heapscope {

/// Where the objects of a -hi band come from.
struct InfoTable {
    std::string name;
    std::string closure_type;
    std::string type;
    std::string label;
    std::string module;  // it ends in `?` if it is a guess
    SourceSpan source;
    std::string package;  // only an executable gives it
};

/// Immutable, and cheap to copy. The views in its identity last as long as it does.
class Name {
public:
    /// A type, a module, a retainer set, an era: text with no parts.
    struct Text {};
    /// `build/main/Main.CAF` of -hc.
    struct Stack {
        std::vector<std::string_view> frames;  // innermost first
        /// Whether its outer end is missing. The last frame then ends in `...`.
        [[nodiscard]] bool is_cut() const { return frames.back().ends_with("..."); }
    };
    /// A part that is not there is empty.
    struct Qualified {
        std::string_view unit;
        std::string_view module;
        std::string_view name;

        /// The unit without its version or hash.
        [[nodiscard]] std::string_view package() const;
    };
    /// `containers-0.6:Data.Map.Bin` or `THUNK` of -hT, or `<main:Main.go_s2>` of -hd.
    struct Closure {
        Qualified object;
        bool is_binding = false;  // as -hd names thunks and functions, in angle brackets
        /// What it points to, in a two-level census. Each name keeps the bracket or comma that follows it.
        std::vector<Qualified> pointees;
    };
    /// An info table of -hi. Address 0 stands for all that have no record.
    struct Info {
        std::uint64_t address = 0;
        std::shared_ptr<const InfoTable> table;  // if a record names it
    };
    struct Location {
        SourceSpan span;
    };
    /// The sum of so many bands that a view leaves out.
    struct Remainder {
        std::size_t bands = 0;
    };
    /// The live data that no census counts.
    struct Uncounted {};
    using Identity = std::variant<Text, Stack, Closure, Info, Location, Remainder, Uncounted>;

    Name() = default;
    Name(std::string text);
    Name(const char* text) : Name(std::string(text)) {}

    /// `identify(text)` gives the identity, which may hold views of that text.
    template <class Identify>
    Name(std::string text, Identify identify) {
        auto parsed = std::make_shared<Parsed>(Parsed{std::move(text), Text{}});
        parsed->identity = identify(std::string_view(parsed->text));
        parsed_ = std::move(parsed);
    }

    [[nodiscard]] static Name of_stack(std::span<const std::string> frames);
    [[nodiscard]] static Name of_closure(const Closure& closure);
    /// `step (Int, THUNK_2_0) Main.hs:12:5-20`.
    [[nodiscard]] static Name of_info_table(std::uint64_t address, InfoTable table);
    [[nodiscard]] static Name of_unnamed_info_tables();
    [[nodiscard]] static Name of_uncounted();
    [[nodiscard]] static Name of_location(const SourceSpan& span);
    /// Without text, it is shown as a count of other bands.
    [[nodiscard]] static Name of_remainder(std::size_t bands, std::string text = "");

    /// The same name with another of the numbers that tell namesakes apart within a run, or with none.
    [[nodiscard]] Name numbered(std::optional<std::uint32_t> number) const;
    [[nodiscard]] std::optional<std::uint32_t> number() const { return number_; }
    [[nodiscard]] const std::string& text() const { return parsed().text; }
    /// The text behind its number, as in `(308)build/main`.
    [[nodiscard]] std::string label() const;

    /// A closure's name without the units and the modules of its pointees, which seldom help a reader.
    [[nodiscard]] std::string brief_text() const;

    [[nodiscard]] const Identity& identity() const { return parsed().identity; }
    /// Null if it is of another kind.
    template <class Kind>
    [[nodiscard]] const Kind* as() const {
        return std::get_if<Kind>(&identity());
    }
    [[nodiscard]] bool is_remainder() const { return as<Remainder>() != nullptr; }
    /// An info table that no record names, or the pool of them.
    [[nodiscard]] bool is_unnamed() const { return as<Info>() != nullptr && !as<Info>()->table; }

    bool operator==(const Name& other) const { return number_ == other.number_ && text() == other.text(); }

private:
    struct Parsed {
        std::string text;
        Identity identity;
    };
    [[nodiscard]] const Parsed& parsed() const;

    std::shared_ptr<const Parsed> parsed_;
    std::optional<std::uint32_t> number_;
};

}  // namespace heapscope
