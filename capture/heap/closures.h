// Finds the size and the pointers of any object in a copy of the heap.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "capture/heap/layouts.h"

namespace heapscope {

/// A pointer's low bits say what it leads to.
[[nodiscard]] inline Address untagged(Address pointer) { return pointer & ~Address{7}; }

class Closures {
public:
    /// The walk writes over the headers of the objects that it has met, so only it knows their layouts.
    using LayoutOfObject = std::function<const Layout&(Address)>;

    Closures(const MemoryCopy& memory, Layouts& layouts, bool is_threaded, LayoutOfObject layout_of_object)
        : memory_(memory),
          layouts_(layouts),
          layout_of_object_(std::move(layout_of_object)),
          entry_words_(is_threaded ? 4 : 3) {}

    /// In words. It is no thread and no frame.
    [[nodiscard]] Word size(const Layout& layout, const Word* object) const {
        const Word* const fields = object + layout.first_field;
        switch (layout.shape) {
            case Shape::Application: return layout.first_field + 2 + (fields[0] >> 32U);
            case Shape::SavedStack:
                return saved_frames(layout, fields).data() + saved_frames(layout, fields).size() - object;
            case Shape::ByteArray: return layout.first_field + 1 + (fields[0] + sizeof(Word) - 1) / sizeof(Word);
            case Shape::Array: return layout.first_field + 2 + fields[1];
            case Shape::SmallArray: return layout.first_field + 1 + fields[0];
            case Shape::Stack: return layout.first_field + 2 + static_cast<std::uint32_t>(fields[0]);
            case Shape::TransactionChunk: return layout.first_field + 2 + chunk_entries * entry_words_;
            case Shape::ByteCode: return fields[3] >> 32U;
            case Shape::Compact: return fields[0];
            default: return layout.words;
        }
    }

    /// Calls `visit` with each pointer. It is no thread, stack or frame.
    template <class Visit>
    void for_each_pointer(const Layout& layout, const Word* object, Visit visit) {
        const Word* const fields = object + layout.first_field;
        const auto visit_all = [&](const Word* first, Word count) { std::for_each(first, first + count, visit); };
        switch (layout.shape) {
            case Shape::Fixed: visit_all(fields, layout.pointers); break;
            case Shape::Selector:
            case Shape::Blackhole: visit(fields[0]); break;
            case Shape::Array: visit_all(fields + 2, std::min(fields[0], fields[1])); break;
            case Shape::SmallArray: visit_all(fields + 1, fields[0]); break;
            case Shape::ByteCode: visit_all(fields, 3); break;
            case Shape::Weak:  // all but its key
                visit(fields[0]);
                if (untagged(fields[2]) != untagged(fields[1])) visit(fields[2]);
                visit(fields[3]);
                break;
            case Shape::Application:
                visit(fields[1]);
                visit_marked(fields + 2, fields[0] >> 32U, arguments_of(fields[1]), visit);
                break;
            case Shape::SavedStack:
                if (layout.role == Role::Thunk) visit(fields[1]);
                for_each_frame(saved_frames(layout, fields), [&](const Layout& frame, std::span<const Word> words) {
                    if (frame.references != 0) visit(frame.references);
                    for_each_pointer_in_frame(frame, words.data(), visit);
                });
                break;
            case Shape::TransactionChunk:
                visit(fields[0]);
                for (Word i = 0; i < std::min(fields[1], chunk_entries); ++i)
                    visit_all(fields + 2 + i * entry_words_, 3);
                break;
            default: break;
        }
    }

    /// The part of a stack that is in use.
    [[nodiscard]] std::span<const Word> frames_of_stack(const Layout& layout, const Word* stack) const {
        const Address top = stack[layout.first_field + 1];
        const Word* const end = stack + size(layout, stack);
        if (!memory_.heap().holds(top - 1) || memory_.in_heap(top) < stack || memory_.in_heap(top) > end)
            refuse_heap("a stack's top lies outside it");
        return {memory_.in_heap(top), end};
    }

    /// From the innermost outwards.
    template <class Visit>
    void for_each_frame(std::span<const Word> frames, Visit visit) {
        while (!frames.empty()) {
            Layout& frame = layouts_.of(frames[0]);
            const Word words = frame_size(frame, frames.data());
            if (frame.role != Role::Frame || words > frames.size())
                refuse_heap("a stack holds something that is no frame");
            visit(frame, frames.first(words));
            frames = frames.subspan(words);
        }
    }

    template <class Visit>
    void for_each_pointer_in_frame(const Layout& layout, const Word* frame, Visit visit) {
        switch (layout.shape) {
            case Shape::Underflow: visit(frame[1]); break;
            case Shape::FunctionFrame:
                visit(frame[2]);
                visit_marked(frame + 3, frame[1], arguments_of(frame[2]), visit);
                break;
            case Shape::ByteCodeFrame:
                visit(frame[1]);
                visit_marked(frame + 2, arguments_of(frame[1]).size, arguments_of(frame[1]), visit);
                break;
            default: visit_marked(frame + 1, layout.bitmap.size, layout.bitmap, visit);
        }
    }

private:
    static constexpr Word chunk_entries = 16;

    [[nodiscard]] static std::span<const Word> saved_frames(const Layout& layout, const Word* fields) {
        return layout.role == Role::Thunk ? std::span(fields + 2, fields[0]) : std::span(fields + 3, fields[2]);
    }

    [[nodiscard]] Bitmap arguments_of(Address function) {
        const Layout& layout = layout_of_object_(untagged(function));
        return layout.shape == Shape::ByteCode ? layouts_.bitmap_of_byte_code(untagged(function)) : layout.bitmap;
    }

    [[nodiscard]] Word frame_size(const Layout& layout, const Word* frame) {
        switch (layout.shape) {
            case Shape::Underflow: return 2;
            case Shape::FunctionFrame: return 3 + frame[1];
            case Shape::ByteCodeFrame: return 2 + arguments_of(frame[1]).size;
            default: return 1 + layout.bitmap.size;
        }
    }

    template <class Visit>
    void visit_marked(const Word* words, Word count, const Bitmap& bitmap, Visit visit) const {
        Word bits = bitmap.small;
        for (Word i = 0; i < count; ++i, bits >>= 1U) {
            if (bitmap.large != 0 && i % 64 == 0) bits = memory_.word(bitmap.large + i / 64 * sizeof(Word));
            if ((bits & 1U) == 0) visit(words[i]);
        }
    }

    const MemoryCopy& memory_;
    Layouts& layouts_;
    LayoutOfObject layout_of_object_;
    Word entry_words_;  // of an entry in a transaction's log
};

}  // namespace heapscope
