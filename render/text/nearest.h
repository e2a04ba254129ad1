// Guesses what a mistyped word was meant to be.
#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

namespace heapscope {

/// The word that takes the fewest edits to reach, or that `typed` begins. Empty if none is close.
[[nodiscard]] inline std::string nearest_word(std::string_view typed, const std::vector<std::string>& words) {
    std::string nearest;
    std::size_t fewest = 3;
    for (const std::string& word : words) {
        std::vector<std::size_t> edits(word.size() + 1);  // from the typed letters so far to each start of the word
        std::iota(edits.begin(), edits.end(), 0);
        for (const char letter : typed) {
            std::size_t diagonal = edits[0]++;
            for (std::size_t i = 1; i <= word.size(); ++i)
                diagonal = std::exchange(
                    edits[i], std::min({edits[i] + 1, edits[i - 1] + 1, diagonal + (letter == word[i - 1] ? 0 : 1)}));
        }
        const std::size_t distance =
            !typed.empty() && (word.starts_with(typed) || typed.starts_with(word)) ? 1 : edits.back();
        if (distance >= fewest) continue;
        fewest = distance;
        nearest = word;
    }
    return nearest;
}

}  // namespace heapscope
