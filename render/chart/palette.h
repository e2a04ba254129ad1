// Gives bands their colours.
#pragma once

#include <array>
#include <span>

#include "render/chart/scene.h"

namespace heapscope {

enum class Palette : std::uint8_t { Colour, Grey };

struct FillRequest {
    std::string key;    // stable between runs; it decides which fill is preferred
    double weight = 0;  // heavier bands choose first, so they are the surest to keep their fill
    std::optional<Fill> fixed;
};

/// Stacked bands touch their neighbours; lines can cross any other.
enum class Touching : std::uint8_t { Neighbours, All };

/// A fill for each request, given in stacking order. No fill repeats while an unused one would do, and neighbours
/// differ clearly, also for readers with red, green or blue colour blindness.
[[nodiscard]] std::vector<Fill> assign_fills(const std::vector<FillRequest>& requests, Palette palette,
                                             Touching touching = Touching::Neighbours);

[[nodiscard]] std::span<const Fill> fills_of(Palette palette);
/// For a remainder. No band gets it.
[[nodiscard]] Fill neutral_fill(Palette palette);

/// How far apart two colours are for the reader who sees the least difference; 1 is black to white.
[[nodiscard]] double least_distance(Colour a, Colour b);
constexpr double clear_distance = 0.11;

/// Red, green and blue from 0 to 1.
[[nodiscard]] std::array<double, 3> channels_of(Colour colour);
[[nodiscard]] Colour colour_of(const std::array<double, 3>& channels);
[[nodiscard]] Colour blend(Colour from, Colour to, double way);
/// Dark or light, whichever shows on that background.
[[nodiscard]] Colour ink_on(Colour background);

}  // namespace heapscope
