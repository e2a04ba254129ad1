#include "capture/heap/walk.h"

#include <tsl/robin_set.h>

#include <algorithm>
#include <map>

#include "capture/heap/closures.h"
#include "parsers/large_vector.h"

namespace heapscope {
namespace {

// Flags in an object's header, above any address. With the first, the rest is the object's number.
constexpr Word was_met = Word{1} << 63U;
constexpr Word is_weak_key = Word{1} << 62U;

class Walker {
public:
    Walker(Target& target, const MemoryCopy& memory, const RuntimeState& runtime)
        : target_(target),
          memory_(memory),
          runtime_(runtime),
          layouts_(target, memory),
          closures_(memory, layouts_, *target.run().threaded,
                    [this](Address object) -> const Layout& { return layout_at(object); }),
          builder_(target, memory.copied()) {
        reserve_large(places_, graph_.kinds.capacity());
    }

    HeapWalk run() && {
        const std::vector<Address> threads = all_threads();
        find_weak_pointers();
        for (const Address thread : threads) find_evaluations(thread);
        for (const Address thread : threads) {
            if (thread_at(thread).is_root) add_root(thread);
        }
        graph_.roots.push_back(add(builder_.add_kind(no_layout_, Role::StablePointers), 0, 0));
        for (const Address weak : rooted_weaks_) graph_.roots.push_back(add_weak(weak));
        for (const Address weak : dead_weaks_) add_root(weak);
        for (Address caf : runtime_.kept_cafs) {
            for (; untagged(caf) != 0; caf = memory_.word(field_of(untagged(caf), 1))) reach(caf);
        }
        scan_all();
        // The collector wakes a blocked thread that nothing can reach, so that it gets an exception.
        for (const Address thread : threads) {
            if (thread_at(thread).state != thread_state::finished) add_root(thread);
        }
        scan_all();
        return std::move(builder_).finish();
    }

private:
    [[nodiscard]] bool is_in_heap(Address address) const { return memory_.heap().holds(address); }
    [[nodiscard]] Address field_of(Address object, Word index) const {
        return object + (layouts_.header() + index) * sizeof(Word);
    }

    const Layout& layout_at(Address object) {
        const Word header = memory_.word(object);
        return (header & was_met) != 0 ? builder_.layout_of(static_cast<ObjectId>(header))
                                       : layouts_.of(header & ~is_weak_key);
    }

    [[nodiscard]] HaskellThread thread_at(Address address) const {
        HaskellThread thread = read_thread(address, target_, memory_, runtime_);
        if (thread.label.empty() && address == main_thread_) thread.label = "main";
        return thread;
    }

    /// Oldest first. The oldest that is bound to a thread of the system is the main one.
    std::vector<Address> all_threads() {
        std::map<std::uint64_t, Address> by_number;
        std::uint64_t main_number = UINT64_MAX;
        for (Address address : runtime_.thread_lists) {
            while (is_in_heap(address)) {
                const HaskellThread thread = thread_at(address);
                if (!by_number.emplace(thread.number, address).second) break;
                if (thread.is_bound) main_number = std::min(main_number, thread.number);
                address = thread.next;
            }
        }
        if (by_number.contains(main_number)) main_thread_ = by_number[main_number];
        const auto addresses = by_number | std::views::values;
        return {addresses.begin(), addresses.end()};
    }

    /// A weak pointer keeps its value and its finaliser for as long as its key lives, so the key is its parent.
    void find_weak_pointers() {
        std::vector<Address> lists = runtime_.weak_lists;
        std::ranges::copy_if(runtime_.possible_weak_lists, std::back_inserter(lists), [&](Address start) {
            return is_in_heap(start) && target_.type_behind(memory_.word(start)) == "WEAK";
        });
        tsl::robin_set<Address, MixedBits> seen;
        for (Address weak : lists) {
            for (; is_in_heap(weak) && seen.insert(weak).second; weak = memory_.word(field_of(weak, 4))) {
                if (layout_at(weak).shape != Shape::Weak) {
                    dead_weaks_.push_back(weak);
                    continue;
                }
                const Address key = resolved(memory_.word(field_of(weak, 1)));
                if (!is_in_heap(key) || is_in_compact_region(key)) {
                    rooted_weaks_.push_back(weak);
                } else {
                    weaks_by_key_.emplace(key, weak);
                    *memory_.in_heap(key) |= is_weak_key;
                }
            }
        }
    }

    /// A thunk that is being forced has lost its pointers to the thread's stack. To an IORef amid an atomic update they
    /// are still its contents, so the thunk is given the frames that work on it.
    void find_evaluations(Address thread) {
        const Address stack = thread_at(thread).pointers.front();
        const std::span<const Word> frames = closures_.frames_of_stack(layout_at(stack), memory_.in_heap(stack));
        const Word* start = frames.data();
        closures_.for_each_frame(frames, [&](const Layout& frame, std::span<const Word> words) {
            if (frame.type != "UPDATE_FRAME") return;
            evaluations_[untagged(words.back())] = {start, words.data()};
            start = words.data();
        });
    }

    [[nodiscard]] bool is_in_compact_region(Address object) const {
        return runtime_.has_compact_regions && memory_.descriptor_of(object).is_compact();
    }

    /// The object that stands for the whole region.
    [[nodiscard]] Address compact_region_of(Address object) const {
        const BlockDescriptor& group = memory_.descriptor_of(object);
        return memory_.word((group.blocks == 0 ? memory_.word(group.link) : group.start) + sizeof(Address));
    }

    /// What the collector would put in this object's place, or 0.
    Address replacement_of(const Layout& layout, Address object) {
        const Address target = memory_.in_heap(object)[layout.first_field];
        if (layout.shape == Shape::Indirection) return target;
        if (layout.shape == Shape::Blackhole) {
            const bool is_being_forced =
                is_in_heap(target) && target == untagged(target) &&
                (layout_at(target).shape == Shape::Thread || layout_at(target).type == "BLOCKING_QUEUE");
            return is_being_forced ? 0 : target;
        }
        return 0;
    }

    Address resolved(Address pointer) {
        Address object = untagged(pointer);
        while (is_in_heap(object)) {
            const Address replacement = replacement_of(layout_at(object), object);
            if (replacement == 0) break;
            object = untagged(replacement);
        }
        return object;
    }

    /// Only a major collection takes the field out of a selector thunk in old data. Until then it would seem to keep
    /// the whole record.
    Address selected_by(const Layout& layout, Address object) {
        const Address record = resolved(memory_.in_heap(object)[layout.first_field]);
        const bool is_ready =
            layout_at(record).role == Role::Constructor && layout.pointers < layout_at(record).pointers;
        return is_ready ? memory_.word(field_of(record, layout.pointers)) : 0;
    }

    /// The number of the object behind a pointer, which is new if the walk has not met it.
    ObjectId reach(Address pointer) {
        for (int selections = 0;;) {
            Address object = untagged(pointer);
            if (!is_in_heap(object)) return reach_static(object);
            if (is_in_compact_region(object)) object = compact_region_of(object);
            Word& header = *memory_.in_heap(object);
            if ((header & was_met) != 0) return static_cast<ObjectId>(header);
            Layout& layout = layouts_.of(header & ~is_weak_key);
            if (layout.shape == Shape::Weak)
                return stand_in_for(layout);  // whoever has it does not keep what it leads to
            pointer = layout.shape == Shape::Fixed ? 0 : replacement_of(layout, object);
            // Selectors can form a loop.
            if (layout.shape == Shape::Selector && !runtime_.is_after_major_collection && ++selections < 100)
                pointer = selected_by(layout, object);
            if (pointer != 0) continue;
            const ObjectId id = add_from_heap(layout, object, object | (header & is_weak_key));
            header = was_met | id;
            return id;
        }
    }

    ObjectId add_from_heap(Layout& layout, Address object, Address place) {
        const Word profiling_words = layouts_.header() - 1;
        if (layout.shape == Shape::Thread) {
            const HaskellThread thread = thread_at(object);
            return add(builder_.kind_of_thread(layout, thread), thread.words - profiling_words, place);
        }
        const Word* const words = memory_.in_heap(object);
        const Word size = closures_.size(layout, words);
        if (layout.role == Role::Frame ||
            (layout.shape != Shape::Compact && size > (memory_.heap().end() - object) / sizeof(Word)))
            refuse_heap("an object has an impossible size");
        const ObjectId id = add(builder_.kind_of(layout), size - profiling_words, place);
        if (layout.is_slice)
            graph_.slices.push_back({id, static_cast<std::uint32_t>(std::min<Word>(words[size - 1], UINT32_MAX))});
        // An array that fills most of a block has it to itself, and wastes no more than any large object does.
        if (layout.shape == Shape::ByteArray && memory_.descriptor_of(object).is_pinned() &&
            size * sizeof(Word) < block_bytes * 8 / 10)
            graph_.pinned.push_back({id, static_cast<std::uint32_t>((object - memory_.heap().start) / block_bytes)});
        return id;
    }

    ObjectId add_weak(Address weak) {
        return add_from_heap(layouts_.of(memory_.word(weak) & ~is_weak_key), weak, weak);
    }

    ObjectId add(KindId kind, Word words, Address place) {
        places_.push_back(place);
        return builder_.add(kind, words);
    }

    void add_root(Address object) {
        if (const ObjectId next = graph_.size(); reach(object) == next) graph_.roots.push_back(next);
    }

    /// Static closures matter only for the CAFs that they lead to, which become roots.
    ObjectId reach_static(Address object) {
        if (const auto known = statics_.find(object); known != statics_.end()) return known->second;
        const Layout& layout = layout_at(object);
        if (layout.shape != Shape::StaticIndirection) {
            unscanned_statics_.push_back(object);
            return statics_[object] = stand_in_for(layout);
        }
        // One that the compiler wrote has no former code, and is only another name for a static closure.
        const Address former_code = memory_.word(field_of(object, 2));
        const Layout& origin = former_code != 0 ? layouts_.of(former_code) : no_layout_;
        graph_.roots.push_back(add(builder_.add_kind(origin, Role::TopLevel), 0, object));
        return statics_[object] = graph_.roots.back();
    }

    ObjectId stand_in_for(const Layout& layout) {
        const auto [entry, is_new] =
            stand_ins_.try_emplace({layout.type, layout.role == Role::Constructor ? layout.table : 0});
        if (is_new) graph_.roots.push_back(entry->second = add(builder_.add_kind(layout, Role::Static), 0, 0));
        return entry->second;
    }

    void scan_static(Address object) {
        const Layout& layout = layout_at(object);
        if (layout.references != 0) reach(layout.references);
        for (Word i = 0; layout.role != Role::Thunk && i < layout.pointers; ++i) {
            const Address pointer = memory_.word(field_of(object, i));
            if (is_in_heap(pointer)) refuse_heap("a static closure points into it");
            reach(pointer);
        }
    }

    void scan_stack(ObjectId id, const Layout& layout, const Word* stack) {
        closures_.for_each_frame(
            closures_.frames_of_stack(layout, stack), [&](Layout& frame, std::span<const Word> words) {
                if (frame.shape == Shape::Underflow) {
                    graph_.edges.push_back(reach(words[1]));
                    return;
                }
                graph_.words[id] -= static_cast<std::uint32_t>(words.size());
                const Address place =
                    memory_.heap().start +
                    static_cast<Address>(words.data() - memory_.in_heap(memory_.heap().start)) * sizeof(Word);
                graph_.edges.push_back(add(builder_.kind_of(frame), words.size(), place));
            });
    }

    void scan(ObjectId id) {
        const auto point_to = [this](Address pointer) { graph_.edges.push_back(reach(pointer)); };
        const Address object = places_[id] & ~is_weak_key;
        const Layout& layout = builder_.layout_of(id);
        switch (builder_.role_of(id)) {
            case Role::Static: return;
            case Role::TopLevel: point_to(memory_.word(field_of(object, 0))); return;
            case Role::StablePointers: std::ranges::for_each(runtime_.stable_pointers, point_to); return;
            case Role::Stack: scan_stack(id, layout, memory_.in_heap(object)); break;
            case Role::Frame: closures_.for_each_pointer_in_frame(layout, memory_.in_heap(object), point_to); break;
            case Role::Thread: {
                const HaskellThread thread = thread_at(object);
                std::ranges::for_each(thread.pointers, point_to);
                // The next thread in the scheduler's queue is not kept by this one.
                if (layout_at(thread.link).shape != Shape::Thread) point_to(thread.link);
                break;
            }
            default: closures_.for_each_pointer(layout, memory_.in_heap(object), point_to);
        }
        if (layout.shape == Shape::Blackhole && evaluations_.contains(object) &&
            target_.describe_table(layout.table).label != "stg_CAF_BLACKHOLE") {
            closures_.for_each_frame(evaluations_.at(object), [&](const Layout& frame, std::span<const Word> words) {
                closures_.for_each_pointer_in_frame(frame, words.data(), point_to);
            });
        }
        if (layout.references != 0) reach(layout.references);
        if (object == places_[id]) return;
        for (auto [entry, end] = weaks_by_key_.equal_range(object); entry != end; ++entry)
            graph_.edges.push_back(add_weak(entry->second));
    }

    /// Objects lie scattered, so those that the next ones point to are fetched ahead.
    void fetch_ahead(ObjectId id) const {
        const Address object = id < places_.size() ? places_[id] : 0;
        for (Word i = 0; is_in_heap(object) && i < 3; ++i) {
            if (const Address pointer = memory_.in_heap(object)[layouts_.header() + i]; is_in_heap(pointer))
                __builtin_prefetch(memory_.in_heap(pointer));
        }
    }

    void scan_all() {
        while (graph_.first_edge.size() <= graph_.size() || !unscanned_statics_.empty()) {
            for (auto id = static_cast<ObjectId>(graph_.first_edge.size() - 1); id < graph_.size(); ++id) {
                if (id + 32 < places_.size() && is_in_heap(places_[id + 32]))
                    __builtin_prefetch(memory_.in_heap(places_[id + 32]));
                fetch_ahead(id + 16);
                scan(id);
                graph_.first_edge.push_back(static_cast<std::uint32_t>(graph_.edges.size()));
            }
            for (const Address object : std::exchange(unscanned_statics_, {})) scan_static(object);
        }
    }

    Target& target_;
    const MemoryCopy& memory_;
    const RuntimeState& runtime_;
    Layouts layouts_;
    Closures closures_;
    GraphBuilder builder_;
    ObjectGraph& graph_ = builder_.graph;
    const Layout no_layout_;

    std::vector<Address> places_;  // by object, each with its flag for being a weak pointer's key
    Address main_thread_ = 0;
    std::multimap<Address, Address> weaks_by_key_;
    std::map<Address, std::span<const Word>> evaluations_;  // by thunk
    std::vector<Address> dead_weaks_;                       // finalised by hand, and listed until the next collection
    std::vector<Address> rooted_weaks_;                     // their keys never die
    tsl::robin_map<Address, ObjectId, MixedBits> statics_;
    std::vector<Address> unscanned_statics_;
    std::map<std::pair<std::string_view, Address>, ObjectId> stand_ins_;
};

}  // namespace

HeapWalk walk_heap(Target& target, const MemoryCopy& memory, const RuntimeState& runtime) {
    return Walker(target, memory, runtime).run();
}

}  // namespace heapscope
