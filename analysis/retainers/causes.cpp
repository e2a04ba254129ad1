#include "analysis/retainers/causes.h"

#include <algorithm>

#include "analysis/retainers/vocabulary.h"

namespace heapscope {
namespace {

/// Whether these contents make up most of the growth, or else of the size.
template <class Test>
bool is_mostly(const Holder& holder, Test test) {
    Bytes sum = 0;
    for (const Content& content : holder.contents) {
        if (test(content.band)) sum += holder.weight_of(content);
    }
    return sum > 0 && 2 * sum >= holder.weight();
}

/// For a holder whose contents do not tell.
Cause cause_by_root(const Holder& holder) {
    const Step& last = holder.path.back();
    const Role root = holder.path.front().role;
    if (root == Role::StablePointers && holder.path.size() == 2 && !last.is_collection) return Cause::StablePointers;
    if (root == Role::TopLevel)
        return std::ranges::count(holder.path, Role::Cell, &Step::role) > 0 ? Cause::GlobalVariable : Cause::Constant;
    return last.is_collection || last.role == Role::Array ? Cause::Collection : Cause::Data;
}

}  // namespace

Cause cause_of(const Holder& holder) {
    const Step& last = holder.path.back();
    const auto is_mostly_of = [&](std::string_view start) {
        return is_mostly(holder, [&](std::string_view band) { return band.starts_with(start); });
    };
    const bool are_many_threads = last.role == Role::Thread && last.count > 1;
    if (are_many_threads && last.state == thread_state::finished) return Cause::FinishedThreads;
    if (are_many_threads && is_mostly_of("STACK")) return Cause::BlockedThreads;
    if (last.role == Role::Frame || last.role == Role::Thread)
        return are_many_threads ? Cause::BlockedThreads : Cause::DeepStack;
    if (is_mostly_of(pinned_waste_band)) return Cause::PinnedBlocks;
    // A short string has a header and padding, and is no slice.
    if (is_mostly_of("ARR_WORDS") && 2 * holder.sliced_arrays > holder.retained &&
        8 * holder.sliced < holder.sliced_arrays)
        return Cause::Slices;
    if (last.role == Role::Thunk || last.element == thunk_name || is_mostly_of("THUNK")) return Cause::ThunkChain;
    if (last.name == weak_pointer_name) return Cause::WeakPointers;
    if (last.role == Role::Function || last.element == function_name) return Cause::Closures;
    if (last.name.ends_with("Chan") ||
        std::ranges::any_of(holder.path, [](const Step& step) { return step.name.ends_with("Queue"); }))
        return Cause::Channel;
    return cause_by_root(holder);
}

bool deserves_advice(const Holder& holder, const Holders& among) {
    // Size alone shows no fault, but these forms are wasteful at any size.
    const bool is_wasteful =
        holder.cause == Cause::Slices || holder.cause == Cause::PinnedBlocks || holder.cause == Cause::FinishedThreads;
    return !among.is_minor(holder) && 20 * holder.weight() >= among.total && (holder.growth || is_wasteful);
}

}  // namespace heapscope
