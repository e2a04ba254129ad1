// Turns the lines of a .hp file's body into tokens.
#pragma once

#include <vector>

#include "parsers/input/input.h"
#include "parsers/input/shared_names.h"
#include "parsers/model/units.h"

namespace heapscope {

/// One line.
struct HpToken {
    enum class Kind : std::uint8_t { Band, Begin, End, Mark, Blank, Job, Unreadable };

    Kind kind;
    std::uint32_t name;  // of a band, by the scanner's numbering
    union {
        std::uint64_t bytes;  // of a band
        Seconds time;         // of the keywords
    };
};

class HpScanner {
public:
    struct Batch {
        std::vector<HpToken> lines;
        ScannerNames::Update names;
        bool last_line_open = false;
    };

    std::string_view next_piece(Input& input) { return input.next_lines(text_); }
    Batch scan(std::string_view text);

private:
    HpToken scan_line(std::string_view line);

    Buffer text_;
    ScannerNames names_;

    std::size_t lines_before_ = 0;
};

}  // namespace heapscope
