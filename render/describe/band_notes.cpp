#include "render/describe/band_notes.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "analysis/pattern.h"
#include "parsers/strings.h"
#include "render/document/rich_text.h"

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
     {"This is a worker, the strict inner part that GHC split from the function named after $w.",
      "Look in that function for data that is built and then kept."},
     false},
    {"^$f ^$c ^$d",
     {"This is a class instance or method: $fShowFoo is instance Show Foo, and $c marks a method.",
      "Look in that instance, and in what keeps its results."},
     false},
    {"^MAIN$",
     {"This is data from code that has no cost centre.",
      "Build with -fprof-late (from GHC 9.4) or -fprof-auto to see which code that is."},
     false},
    {"^PINNED$ ^PINNED_WASTE$",
     {"This is pinned memory: ByteStrings and foreign buffers, which the collector cannot move.",
      "One small live ByteString holds its whole block, and a slice its whole parent. Copy what is kept, or use "
      "ShortByteString."},
     false},
    {"^CAF .CAF$",
     {"This is a top-level value, which lives as long as any code that names it can still run.",
      "A large lazy top-level list is kept as it is forced. Make it a function's result, or try -fno-full-laziness."},
     false},
    {"^THUNK ^AP$ ^stg_sel ^stg_ap ^sat_ ^sat$",
     {"These are thunks, or computations that nothing has forced yet.",
      "The usual cause is a lazy accumulator or field. Force it with foldl', modifyIORef', a bang pattern, a strict "
      "field or "
      "Data.Map.Strict."}},
    {"^BLACKHOLE$ ^AP_STACK$",
     {"These are thunks that are being forced right now.",
      "When there are so many at once, they form a long chain. Force each link as it is made."}},
    {"^TSO$",
     {"These are threads, each of which has a TSO and a STACK.",
      "Threads are started and never end, often blocked for ever on an MVar, a channel or STM. End each with its "
      "request, as withAsync does."}},
    {"^STACK$",
     {"These are the stacks of threads.",
      "Either threads never end, or one thread recurses ever deeper. That happens when it forces a chain of thunks, "
      "loops without a tail call, or runs mapM over a long list."}},
    {"^SYSTEM$",
     {"These are the runtime's own objects, which are nearly always thread stacks.",
      "One thread recurses ever deeper, or threads never end. +RTS -hd tells which: TSO grows only with threads."},
     false},
    {"^ARR_WORDS ^ByteString$ ^Text$ ^PS$ ^BS$ ^ForeignPtrContents$ ^PlainPtr$",
     {"These are byte arrays, the contents of ByteString, Text, Integer and unboxed arrays.",
      "Find the value that holds them. A slice keeps its whole parent, so copy small pieces that are kept for long."}},
    {"^:$ ^[]$ ^List$ ^C#$ ^Char$",
     {"These are list cells, which every String is made of too.",
      "A list is kept whole if it is walked twice or appended to for ever. Fold it in one pass, stream it, or use Text "
      "or a vector."}},
    {"^I#$ ^D#$ ^W#$ ^F#$ ^I64#$ ^W64#$ ^W8#$ ^W32#$ ^IS$ ^S#$ ^Int$ ^Double$ ^Integer$ ^Word$ ^Float$",
     {"These are boxed numbers. Under -hy, thunks that will give a number count here too.",
      "If they come from a lazy sum or counter, force it. If a container holds them, strict unpacked fields or an "
      "unboxed vector drop the boxes."}},
    {"^Bin$ ^Tip$ ^Map$ ^IntMap$ ^Set$ ^HashMap$ ^Leaf$ ^BitmapIndexed$",
     {"These are the nodes of a map or set.", "Keys are added and never removed. Evict old ones, or bound its size."}},
    {"MUT_ARR_PTRS",
     {"These are boxed arrays: Array, Vector, and the insides of hash maps.",
      "A table or buffer only ever grows. Bound it, and clear slots that are done with."}},
    {"^FUN ^PAP$ ^->",
     {"These are functions, with the variables that they captured.",
      "Callbacks or composed functions pile up, as in a difference list or a lazy Writer. Unregister them, or keep "
      "data instead."}},
    {"^MVAR ^TVAR$ ^MUT_VAR ^WEAK$",
     {"These are mutable cells and weak pointers.",
      "The usual cause is a channel that is written faster than it is read, or handles that are never closed. Use a "
      "bounded queue, or close them."}},
    {"^DRAG$",
     {"This is data that is still kept after its last use.",
      "Something holds on to it too long. +RTS -hc -hbdrag shows what made it, and -hr what keeps it."}},
    {"^VOID$",
     {"This is data that is never used at all.",
      "It is often thunks that nothing demands. +RTS -hc -hbvoid shows what made it."}},
    {"^LAG$",
     {"This is data that is made long before its first use.",
      "It is often thunks that are forced only at the end. Force them earlier, or make the data later."}},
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
            "This is live data that the censuses miss. It is mostly pinned blocks, each kept whole by a few small "
            "ByteStrings. Under -hr, the band MANY counts here too.",
            "Keep small long-lived strings as ShortByteString or Text, which the collector can move."};
    if (name.is_unnamed())
        return BandNote{"These are objects whose code has no source information.",
                        "Name the program's executable beside the profile to see what they are."};
    const bool of_code = breakdown == Breakdown::Stack || breakdown == Breakdown::CostCentre ||
                         breakdown == Breakdown::Retainer || breakdown == Breakdown::Module;
    const std::vector<std::string_view> bare = telling_words(name);
    for (const auto& [patterns, note, of_objects] : known_notes) {
        if (of_objects && of_code) continue;
        for (std::string_view rest = patterns; !rest.empty();) {
            if (std::ranges::any_of(bare, std::bind_front(matches_pattern, take_until(rest, ' ')))) return note;
        }
    }
    if (name.text() == "*")
        return BandNote{
            "GHC does not know the type of these values. They are nearly always thunks made by polymorphic code.",
            "The usual cause is a lazy container or accumulator. Use the Strict module, or force the value before it "
            "is stored."};
    if (const auto* const closure = name.as<Name::Closure>(); closure != nullptr && closure->is_binding)
        return BandNote{"These are thunks or functions that this binding made.",
                        "If it is a lazy accumulator or field, force it with a bang pattern or a strict field."};
    return std::nullopt;
}

std::string quote_with_meaning(const Name& name) {
    static const std::map<std::string, std::string> meanings{
        {"GHC.Types.:", "list cells"}, {":", "list cells"},
        {"ARR_WORDS", "byte arrays"},  {"TSO", "threads"},
        {"STACK", "thread stacks"},    {"PAP", "partly applied functions"}};
    const auto meaning = name.as<Name::Closure>() != nullptr ? meanings.find(name.brief_text()) : meanings.end();
    return quote_name(name) + (meaning != meanings.end() ? " (" + meaning->second + ")" : "");
}

BandNote general_note(Breakdown breakdown) {
    switch (breakdown) {
        case Breakdown::Stack:
        case Breakdown::CostCentre:
        case Breakdown::Module:
            return {"This code made the data, but something else may be what keeps it.",
                    "The usual cause is a collection that is only added to, a lazy accumulator, or a list that is "
                    "needed twice."};
        case Breakdown::Retainer:
            return {"This code keeps the data alive.", "Let go of it there: force the thunk, or remove the entry."};
        case Breakdown::Era:
            return {"This data was made in this era and is still live.",
                    "Data from early eras that never goes is either set-up or a leak."};
        case Breakdown::Unknown:
            return {"This data is still reachable.",
                    "The usual cause is a collection that is only added to, or a lazy accumulator."};
        default:
            return {"Values of this kind are still reachable.",
                    "The usual cause is a collection that is only added to, or a lazy field that holds more than it "
                    "needs."};
    }
}

std::string_view next_profile(Breakdown breakdown) {
    switch (breakdown) {
        case Breakdown::Retainer:
            return "read the code of these cost centres, which hold the data; no other profile says more.";
        case Breakdown::Biography:
        case Breakdown::Era: return "+RTS -hc shows which code made the data.";
        default:
            return "snapshots show what keeps this data alive. heapscope record takes them if the executable is "
                   "neither stripped nor linked with -dynamic.";
    }
}

}  // namespace heapscope
