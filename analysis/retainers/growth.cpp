#include "analysis/retainers/growth.h"

#include <algorithm>
#include <set>

#include "analysis/retainers/paths.h"

namespace heapscope {
namespace {

/// Points with the same key are the same holder. Among the largest, so are two whose contents are this much alike,
/// since the path to a structure can change as the program runs.
constexpr double least_likeness = 0.5;
constexpr double worth_of_the_key = 0.25;
constexpr std::size_t largest_points = 200;

/// One accumulation point, with what has not been matched in the other snapshot.
struct Unmatched {
    PartId point;
    std::string key;
    Inventory inventory;
    Bytes bytes = 0;
    std::optional<std::size_t> partner;  // its best match
};

std::vector<Unmatched> unmatched_points(const Accumulations& heap) {
    std::vector<Unmatched> points;
    for (const PartId point : heap.points()) {
        Unmatched& added =
            points.emplace_back(Unmatched{point, lasting_key(heap.structure(), point), heap.inventory_of(point)});
        added.bytes = bytes_in(added.inventory);
    }
    return points;
}

/// The bytes that they have in common, as a share of those that either has. If `may_have_moved`, it is enough that the
/// new one has all that the old one had.
double likeness(const Unmatched& old, const Unmatched& point, bool may_have_moved = false) {
    Bytes common = 0;
    for (const auto& [name, amount] : old.inventory) {
        if (const auto other = point.inventory.find(name); other != point.inventory.end())
            common += std::min(amount.bytes, other->second.bytes);
    }
    const double share =
        static_cast<double>(common) / static_cast<double>(std::max<Bytes>(1, old.bytes + point.bytes - common));
    const bool has_moved = may_have_moved && 10 * common >= 9 * old.bytes && 20 * old.bytes >= point.bytes;
    return has_moved ? std::max(share, least_likeness + share / 10) : share;
}

struct PointPair {
    double score = 0;
    std::size_t before = 0;
    std::size_t now = 0;
};

std::vector<PointPair> pairs_by_score(const std::vector<Unmatched>& before, const std::vector<Unmatched>& now) {
    std::map<std::string_view, std::vector<std::size_t>> by_key;
    for (std::size_t i = 0; i < before.size(); ++i) by_key[before[i].key].push_back(i);
    std::set<std::string_view> new_keys;
    for (const Unmatched& point : now) new_keys.insert(point.key);
    std::map<std::string_view, std::size_t> ranks;
    std::vector<PointPair> pairs;
    for (std::size_t j = 0; j < now.size(); ++j) {
        // Of very many with one key, only those of about the same rank are tried.
        const std::vector<std::size_t>& alike = by_key[now[j].key];
        const std::size_t rank = ranks[now[j].key]++;
        for (std::size_t k = rank - std::min<std::size_t>(rank, 20); k < std::min(alike.size(), rank + 20); ++k)
            pairs.push_back({likeness(before[alike[k]], now[j]) + worth_of_the_key, alike[k], j});
        for (std::size_t i = 0; j < largest_points && i < std::min(before.size(), largest_points); ++i) {
            const double score = before[i].key != now[j].key
                                     ? likeness(before[i], now[j], alike.empty() && !new_keys.contains(before[i].key))
                                     : 0;
            if (score >= least_likeness) pairs.push_back({score, i, j});
        }
    }
    std::ranges::stable_sort(pairs, std::greater{}, &PointPair::score);
    return pairs;
}

void cancel_common(Inventory& a, Inventory& b) {
    for (auto& [name, amount] : a) {
        const auto other = b.find(name);
        if (other == b.end()) continue;
        const Amount common{std::min(amount.count, other->second.count), std::min(amount.bytes, other->second.bytes)};
        amount -= common;
        other->second -= common;
    }
}

Inventory difference(Inventory now, const Inventory& before) {
    for (const auto& [name, amount] : before) now[name] -= amount;
    return now;
}

/// A map of users that has as many as before is not the holder. The lists in it that grow are.
void follow_inwards(Growth& growth, PartId former, const Accumulations& before, const Accumulations& now) {
    const auto& old_parts = before.structure().parts;
    const auto& parts = now.structure().parts;
    const auto gain = [&](PartId part, PartId old) {
        return parts[part].total - (old != no_id ? old_parts[old].total : 0);
    };
    const Bytes whole = bytes_in(growth.changes);
    for (PartId part = growth.part; whole > 0 && former != no_id && !parts[part].children.empty();) {
        // Were there more of it, each with its share of what lies below, that would explain the growth.
        const double spread = static_cast<double>(parts[part].objects - old_parts[former].objects) /
                              static_cast<double>(parts[part].objects);
        if (spread * static_cast<double>(parts[part].total) > 0.2 * static_cast<double>(whole)) return;
        std::map<std::pair<std::uint32_t, std::string>, PartId> old_children;
        for (const PartId old : old_parts[former].children)
            old_children.try_emplace({old_parts[old].field, lasting_key(before.structure(), old)}, old);
        const auto counterpart = [&](PartId each) {
            return old_children[{parts[each].field, lasting_key(now.structure(), each)}];
        };
        const PartId child =
            std::ranges::max(parts[part].children, {}, [&](PartId each) { return gain(each, counterpart(each)); });
        former = counterpart(child);
        if (now.point_of(child) != now.point_of(part) || 5 * gain(child, former) < 4 * whole) return;
        part = child;
        if (former != no_id && parts[part].objects <= old_parts[former].objects &&
            parts[part].own <= old_parts[former].own)
            continue;
        growth = {part,
                  difference(now.inventory_of(part), former != no_id ? before.inventory_of(former) : Inventory{})};
    }
}

}  // namespace

std::vector<Growth> growth_since(const Accumulations& before, const Accumulations& now) {
    std::vector<Unmatched> old_points = unmatched_points(before);
    std::vector<Unmatched> points = unmatched_points(now);
    for (const PointPair& pair : pairs_by_score(old_points, points)) {
        Unmatched& old = old_points[pair.before];
        Unmatched& point = points[pair.now];
        // One key's data may be split among several frames in either snapshot. Other matches are one to one.
        if (old.key != point.key && (old.partner || point.partner)) continue;
        if (!old.partner && !point.partner) {
            old.partner = pair.now;
            point.partner = pair.before;
        }
        cancel_common(old.inventory, point.inventory);
    }
    std::vector<Growth> growths;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Unmatched* const old = points[i].partner ? &old_points[*points[i].partner] : nullptr;
        Growth& growth = growths.emplace_back(
            Growth{points[i].point, difference(points[i].inventory, old != nullptr ? old->inventory : Inventory{})});
        if (old != nullptr && old->key != points[i].key) growth.moved_from = old->point;
        if (old != nullptr && i < largest_points) follow_inwards(growth, old->point, before, now);
    }
    return growths;
}

}  // namespace heapscope
