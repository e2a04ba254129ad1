#include "render/describe/band_notes.h"

#include <algorithm>
#include <array>

#include "analysis/pattern.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

struct NoteEntry {
    std::string_view patterns;  // separated by spaces, and tried on the bare name
    BandNote note;
    bool of_objects = true;  // false if it can also be the name of a cost centre
};

// The first that matches is used.
constexpr std::array<NoteEntry, 20> known_notes{{
    {"^$w",
     {"A worker: the strict inner part that GHC split from the function named after $w.",
      "Look in that function for data that is built and then kept."},
     false},
    {"^$f ^$c ^$d",
     {"A class instance or method: $fShowFoo is instance Show Foo, and $c marks a method.",
      "Look in that instance, and in what keeps its results."},
     false},
    {"^MAIN$",
     {"Data from code that has no cost centre.",
      "Build with -fprof-late (from GHC 9.4) or -fprof-auto to see which code that is."},
     false},
    {"^PINNED$ ^PINNED_WASTE$",
     {"Pinned memory: ByteStrings and foreign buffers, which the collector cannot move.",
      "One small live ByteString holds its whole block, and a slice its whole parent. Copy what is kept, or use "
      "ShortByteString."},
     false},
    {"^CAF .CAF$",
     {"A top-level value, which lives as long as any code that names it can still run.",
      "A large lazy top-level list is kept as it is forced. Make it a function's result, or try -fno-full-laziness."},
     false},
    {"^THUNK ^AP$ ^stg_sel ^stg_ap ^sat_ ^sat$",
     {"Thunks: computations that nothing has forced yet.",
      "Usually a lazy accumulator or field. Force it with foldl', modifyIORef', a bang pattern, a strict field or "
      "Data.Map.Strict."}},
    {"^BLACKHOLE$ ^AP_STACK$",
     {"Thunks that are being forced right now.",
      "So many at once means a long chain of them. Force each link as it is made."}},
    {"^TSO$",
     {"Threads: each has a TSO and a STACK, so more and more of them are alive.",
      "Threads are started and never end, often blocked for ever on an MVar, a channel or STM. End each with its "
      "request, as withAsync does."}},
    {"^STACK$",
     {"Thread stacks.",
      "One thread recurses ever deeper, to force a chain of thunks, in a loop that is not a tail call or in mapM over "
      "a long list; or threads "
      "never end."}},
    {"^SYSTEM$",
     {"The runtime's own objects, which are nearly always thread stacks.",
      "One thread recurses ever deeper, or threads never end. +RTS -hd tells which: TSO grows only with threads."},
     false},
    {"^ARR_WORDS ^ByteString$ ^Text$ ^PS$ ^BS$ ^ForeignPtrContents$ ^PlainPtr$",
     {"Byte arrays: the contents of ByteString, Text, Integer and unboxed arrays.",
      "Find the value that holds them. A slice keeps its whole parent, so copy small pieces that are kept for long."}},
    {"^:$ ^[]$ ^List$ ^C#$ ^Char$",
     {"List cells, which includes every String.",
      "A list is kept whole if it is walked twice or appended to for ever. Fold it in one pass, stream it, or use Text "
      "or a vector."}},
    {"^I#$ ^D#$ ^W#$ ^F#$ ^I64#$ ^W64#$ ^W8#$ ^W32#$ ^IS$ ^S#$ ^Int$ ^Double$ ^Integer$ ^Word$ ^Float$",
     {"Boxed numbers; under -hy, also thunks that will give a number.",
      "Often a lazy sum or counter: force it. Otherwise a container holds them, and strict unpacked fields or an "
      "unboxed vector drop the boxes."}},
    {"^Bin$ ^Tip$ ^Map$ ^IntMap$ ^Set$ ^HashMap$ ^Leaf$ ^BitmapIndexed$",
     {"The nodes of a map or set.", "Keys are added and never removed. Evict old ones, or bound its size."}},
    {"MUT_ARR_PTRS",
     {"Boxed arrays: Array, Vector, and the insides of hash maps.",
      "A table or buffer only ever grows. Bound it, and clear slots that are done with."}},
    {"^FUN ^PAP$ ^->",
     {"Functions, with the variables that they captured.",
      "Callbacks or composed functions pile up, as in a difference list or a lazy Writer. Unregister them, or keep "
      "data instead."}},
    {"^MVAR ^TVAR$ ^MUT_VAR ^WEAK$",
     {"Mutable cells and weak pointers.",
      "Often a channel that is written faster than it is read, or handles that are never closed. Use a bounded "
      "queue."}},
    {"^DRAG$",
     {"Data that is still kept after its last use.",
      "Something holds on to it too long. +RTS -hc -hbdrag shows what made it, and -hr what keeps it."}},
    {"^VOID$",
     {"Data that is never used at all.", "Often thunks that nothing demands. +RTS -hc -hbvoid shows what made it."}},
    {"^LAG$",
     {"Data that is made long before its first use.",
      "Often thunks that are forced only at the end. Force them earlier, or make the data later."}},
}};

/// The parts of a name that the patterns above are tried on.
std::vector<std::string_view> telling_words(const Name& name) {
    if (const auto* const stack = name.as<Name::Stack>()) return {stack->frames.front()};
    if (const auto* const closure = name.as<Name::Closure>()) return {closure->object.name};
    const auto* const info = name.as<Name::Info>();
    if (info == nullptr) return {name.text()};
    std::vector<std::string_view> words = split_words(info->table->type);
    words.insert(words.end(), {info->table->closure_type, info->table->label});
    return words;
}

}  // namespace

std::optional<BandNote> note_on(const Name& name, Breakdown breakdown) {
    if (name.as<Name::Uncounted>() != nullptr)
        return BandNote{
            "Live data that the censuses miss: mostly pinned blocks, each kept whole by a few small ByteStrings; under "
            "-hr, also the band MANY.",
            "Keep small long-lived strings as ShortByteString or Text, which the collector can move."};
    if (name.is_unnamed())
        return BandNote{"Objects whose code has no source information.",
                        "Name the program's executable beside the profile to see what they are."};
    const bool of_code = breakdown == Breakdown::Stack || breakdown == Breakdown::CostCentre ||
                         breakdown == Breakdown::Retainer || breakdown == Breakdown::Module;
    const std::vector<std::string_view> bare = telling_words(name);
    for (const auto& [patterns, note, of_objects] : known_notes) {
        for (const std::string_view pattern : split_words(patterns)) {
            if (!(of_objects && of_code) &&
                std::ranges::any_of(bare, [&](std::string_view word) { return matches_pattern(pattern, word); }))
                return note;
        }
    }
    if (name.text() == "*")
        return BandNote{
            "Values whose type GHC does not know here: nearly always thunks made by polymorphic code.",
            "Usually a lazy container or accumulator. Use the Strict module, or force the value before it is stored."};
    if (const auto* const closure = name.as<Name::Closure>(); closure != nullptr && closure->is_binding)
        return BandNote{"Thunks or functions made by this binding.",
                        "If it is a lazy accumulator or field, force it with a bang pattern or a strict field."};
    return std::nullopt;
}

BandNote general_note(Breakdown breakdown) {
    switch (breakdown) {
        case Breakdown::Stack:
        case Breakdown::CostCentre:
        case Breakdown::Module:
            return {"Data that this code made; something else may be what keeps it.",
                    "Usually a collection that is only added to, a lazy accumulator, or a list that is needed twice."};
        case Breakdown::Retainer:
            return {"Data that this code keeps alive.", "Let go of it there: force the thunk, or remove the entry."};
        case Breakdown::Era:
            return {"Data made in this era that is still live.",
                    "Data from early eras that never goes is either set-up or a leak."};
        case Breakdown::Unknown:
            return {"Data that is still reachable.",
                    "Usually a collection that is only added to, or a lazy accumulator."};
        default:
            return {"Values of this kind that are still reachable.",
                    "Usually a collection that is only added to, or a lazy field that holds more than it needs."};
    }
}

std::string_view next_profile(Breakdown breakdown) {
    switch (breakdown) {
        case Breakdown::Stack:
        case Breakdown::CostCentre:
        case Breakdown::Module: return "heapscope record takes snapshots, which show what keeps this data alive.";
        case Breakdown::InfoTable:
        case Breakdown::Source: return "heapscope record takes snapshots, which show what keeps them.";
        case Breakdown::Retainer:
            return "read the code of these cost centres, which hold the data; no other profile says more.";
        case Breakdown::Biography:
        case Breakdown::Era: return "+RTS -hc shows which code made the data.";
        case Breakdown::Unknown: return "heapscope record shows what the data is and what keeps it.";
        default: return "heapscope record shows where they are made and what keeps them.";
    }
}

}  // namespace heapscope
