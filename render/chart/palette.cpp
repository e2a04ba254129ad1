#include "render/chart/palette.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;

constexpr Fill plain(std::uint32_t rgb) { return {Colour{rgb}}; }

// Mostly from Paul Tol's schemes and Okabe and Ito's, which were made for colour-blind readers.
constexpr std::array colour_fills{plain(0x4477AA), plain(0xEE8866), plain(0x44AA99), plain(0xDDCC77), plain(0x882255),
                                  plain(0x88CCEE), plain(0x117733), plain(0xFFAABB), plain(0x463A94), plain(0xE69F00),
                                  plain(0xAA4499), plain(0xAADDC0), plain(0xB8511A), plain(0x77A0DD), plain(0x999933),
                                  plain(0x1F4E66), plain(0xCC6677), plain(0xBBCC55), plain(0x7A5230), plain(0xBBA5DD)};

// Each tone is a different number of hundredths, so that hp2ps's .aux file can tell them apart.
constexpr std::array greys{Fill{Colour{0x333333}},
                           Fill{Colour{0xA6A6A6}},
                           Fill{Colour{0x6B6B6B}},
                           Fill{Colour{0xD6D6D6}},
                           Fill{Colour{0x363636}, Hatch::Rising},
                           Fill{Colour{0xA8A8A8}, Hatch::Rising},
                           Fill{Colour{0x6E6E6E}, Hatch::Rising},
                           Fill{Colour{0xE0E0E0}, Hatch::Rising},
                           Fill{Colour{0x383838}, Hatch::Falling},
                           Fill{Colour{0xABABAB}, Hatch::Falling},
                           Fill{Colour{0x707070}, Hatch::Falling},
                           Fill{Colour{0xE3E3E3}, Hatch::Falling},
                           Fill{Colour{0x3B3B3B}, Hatch::Crossed},
                           Fill{Colour{0xADADAD}, Hatch::Crossed},
                           Fill{Colour{0x737373}, Hatch::Crossed},
                           Fill{Colour{0xE6E6E6}, Hatch::Crossed}};

// Normal sight, then protanopia, deuteranopia and tritanopia in linear RGB (Machado, Oliveira and Fernandes, 2009).
constexpr std::array<Matrix, 4> sights{{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}},
    {{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}}},
    {{{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}},
}};

Vector times(const Matrix& matrix, const Vector& vector) {
    Vector result{};
    std::ranges::transform(matrix, result.begin(), [&](const Vector& row) {
        return std::inner_product(row.begin(), row.end(), vector.begin(), 0.0);
    });
    return result;
}

/// In Oklab, where distance follows perceived difference.
Vector perceived(Colour colour, const Matrix& sight) {
    constexpr Matrix to_cones{{{0.4122, 0.5363, 0.0514}, {0.2119, 0.6807, 0.1074}, {0.0883, 0.2817, 0.6300}}};
    constexpr Matrix to_lab{{{0.2105, 0.7936, -0.0041}, {1.9780, -2.4286, 0.4506}, {0.0259, 0.7828, -0.8087}}};
    Vector light = channels_of(colour);
    for (double& channel : light) channel = std::pow(channel, 2.2);
    Vector cones = times(to_cones, times(sight, light));
    for (double& cone : cones) cone = std::cbrt(std::max(cone, 0.0));
    return times(to_lab, cones);
}

/// The indices of the palette in the order that a key prefers them. Each index is ranked on its own, so that losing
/// the first choice to another band does not set off a chain of further changes.
std::vector<std::size_t> preferences(const std::string& key, std::size_t count) {
    std::vector<std::uint64_t> ranks;
    for (std::size_t index = 0; index < count; ++index)
        ranks.push_back(stable_hash(key + static_cast<char>('A' + index)));
    std::vector<std::size_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    std::ranges::sort(indices, {}, [&](std::size_t index) { return ranks[index]; });
    return indices;
}

/// Counts the neighbours whose colour is too alike to touch one. Each pair is worked out once.
class Clashes {
public:
    int count(Colour colour, std::span<const std::optional<Fill>> neighbours) {
        int found = 0;
        for (const std::optional<Fill>& other : neighbours) {
            if (!other) continue;
            const auto [entry, added] = known_.try_emplace({colour, other->colour});
            if (added) entry->second = least_distance(colour, other->colour) < clear_distance;
            found += entry->second ? 1 : 0;
        }
        return found;
    }

private:
    std::map<std::pair<Colour, Colour>, bool> known_;
};

}  // namespace

std::span<const Fill> fills_of(Palette palette) {
    return palette == Palette::Grey ? std::span<const Fill>(greys) : colour_fills;
}

Fill neutral_fill(Palette palette) { return plain(palette == Palette::Grey ? 0xF0F0F0 : 0xC8C8C8); }

std::array<double, 3> channels_of(Colour colour) {
    const auto rgb = static_cast<std::uint32_t>(colour);
    return {(rgb >> 16U) / 255.0, ((rgb >> 8U) & 0xFFU) / 255.0, (rgb & 0xFFU) / 255.0};
}

Colour colour_of(const std::array<double, 3>& channels) {
    std::uint32_t rgb = 0;
    for (const double channel : channels)
        rgb = (rgb << 8U) | static_cast<std::uint32_t>(std::lround(255 * std::clamp(channel, 0.0, 1.0)));
    return Colour{rgb};
}

Colour blend(Colour from, Colour to, double way) {
    Vector mixed{};
    std::ranges::transform(channels_of(from), channels_of(to), mixed.begin(),
                           [way](double a, double b) { return std::lerp(a, b, way); });
    return colour_of(mixed);
}

Colour ink_on(Colour background) { return perceived(background, sights.front())[0] > 0.62 ? ink::text : ink::paper; }

double least_distance(Colour a, Colour b) {
    double least = 1;
    for (const Matrix& sight : sights) {
        const Vector first = perceived(a, sight);
        const Vector second = perceived(b, sight);
        least = std::min(least, std::hypot(first[0] - second[0], first[1] - second[1], first[2] - second[2]));
    }
    return least;
}

std::vector<Fill> assign_fills(const std::vector<FillRequest>& requests, Palette palette, Touching touching) {
    const std::span<const Fill> choices = fills_of(palette);
    std::vector<std::optional<Fill>> fills;
    std::vector<std::size_t> uses(choices.size());
    std::vector<std::size_t> turns;
    for (const FillRequest& request : requests) {
        if (!request.fixed) turns.push_back(fills.size());
        fills.push_back(request.fixed);
        if (!request.fixed) continue;
        if (const auto same = std::ranges::find(choices, *request.fixed); same != choices.end())
            ++uses[same - choices.begin()];
    }
    std::ranges::stable_sort(turns, std::greater{}, [&](std::size_t i) { return requests[i].weight; });

    Clashes clashes;
    const std::size_t reach = touching == Touching::All ? choices.size() : 1;
    for (const std::size_t i : turns) {
        const std::size_t first = i - std::min(i, reach);
        const auto neighbours = std::span(fills).subspan(first, std::min(i + reach + 1, fills.size()) - first);
        // A repeat makes the legend ambiguous, which is worse than a weak edge. In grey, the large bands go unhatched.
        std::optional<std::tuple<std::size_t, int, Hatch>> least_drawback;
        std::size_t best = 0;
        for (const std::size_t index : preferences(requests[i].key, choices.size())) {
            if (least_drawback && std::tuple(uses[index], 0, choices[index].hatch) >= *least_drawback) continue;
            if (const std::tuple drawback(uses[index], clashes.count(choices[index].colour, neighbours),
                                          choices[index].hatch);
                !least_drawback || drawback < *least_drawback) {
                least_drawback = drawback;
                best = index;
            }
        }
        fills[i] = choices[best];
        ++uses[best];
    }
    std::vector<Fill> result;
    for (const auto& fill : fills) result.push_back(fill.value_or(Fill{}));
    return result;
}

}  // namespace heapscope
