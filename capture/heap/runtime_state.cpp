#include "capture/heap/runtime_state.h"

#include <algorithm>

namespace heapscope {
namespace {

// Of a generation, as in rts/storage/GC.h.
constexpr Address compact_objects_field = 64;
constexpr Address threads_field = 104;
constexpr Address weak_pointers_field = 112;
/// A capability's list of new weak pointers lies among these bytes, at a place that differs by release.
constexpr AddressRange new_weak_pointers_fields{1160, 32};

std::vector<Address> read_words(const Target& target, Address start, std::size_t count) {
    std::vector<Address> words(count);
    target.copy(start, {reinterpret_cast<char*>(words.data()), count * sizeof(Address)});
    return words;
}

std::vector<Address> read_stable_pointers(const Target& target) {
    const AddressRange table{target.variable("stable_ptr_table"),
                             sizeof(Address) * target.variable<std::uint32_t>("SPT_size")};
    std::vector<Address> entries = read_words(target, table.start, table.size / sizeof(Address));
    std::erase_if(entries, [&](Address entry) { return entry == 0 || table.holds(entry); });  // the free ones
    return entries;
}

std::string read_label(const Target& target, Address start) {
    std::string text;
    // Whole words from malloc can be read even past the end of the text.
    while (text.size() < longest_label && text.find('\0') == std::string::npos) {
        const auto word = target.read<std::array<char, sizeof(Word)>>(start + text.size());
        text.append(word.data(), word.size());
    }
    return text.substr(0, text.find('\0'));
}

/// From the hash table of rts/Hash.c, which only runtimes that can write an eventlog have.
std::map<std::uint64_t, std::string> read_thread_labels(const Target& target, Address table) {
    constexpr Address directory_field = 24;
    constexpr std::size_t segment_size = 1024;
    const auto [split, most] = target.read<std::array<std::uint32_t, 2>>(table);
    std::map<std::uint64_t, std::string> labels;
    for (std::size_t first = 0; first < split + most; first += segment_size) {
        const Address segment = target.read(table + directory_field + first / segment_size * sizeof(Address));
        for (Address entry : read_words(target, segment, std::min<std::size_t>(segment_size, split + most - first))) {
            while (entry != 0) {
                const auto [thread, text, next] = target.read<std::array<Word, 3>>(entry);
                labels[thread] = read_label(target, text);
                entry = next;
            }
        }
    }
    return labels;
}

}  // namespace

RuntimeState read_runtime_state(const Target& target) {
    RuntimeState state{.capabilities = target.capabilities(),
                       .stable_pointers = read_stable_pointers(target),
                       .is_after_major_collection = target.variable<char>("major_gc") != 0,
                       .collections = target.collections()};
    for (const Address generation : target.generations()) {
        state.thread_lists.push_back(target.read(generation + threads_field));
        state.weak_lists.push_back(target.read(generation + weak_pointers_field));
        state.has_compact_regions = state.has_compact_regions || target.read(generation + compact_objects_field) != 0;
    }
    for (const Address capability : state.capabilities) {
        const auto [start, size] = new_weak_pointers_fields;
        std::ranges::copy(read_words(target, capability + start, size / sizeof(Address)),
                          std::back_inserter(state.possible_weak_lists));
    }
    const auto add_if_there = [&](std::vector<Address>& lists, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) {
            if (target.symbol(name).start != 0) lists.push_back(target.variable(name));
        }
    };
    add_if_there(state.thread_lists, {"nonmoving_threads", "nonmoving_old_threads"});
    add_if_there(state.weak_lists, {"nonmoving_weak_ptr_list", "nonmoving_old_weak_ptr_list"});
    add_if_there(state.kept_cafs, {"dyn_caf_list", "revertible_caf_list"});
    if (target.symbol("threadLabels").start != 0)
        state.thread_labels = read_thread_labels(target, target.variable("threadLabels"));
    return state;
}

}  // namespace heapscope
