// The one way that bytes of an eventlog become values.
#pragma once

#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <string_view>

namespace heapscope {

/// Reads big-endian fields. Past the end it gives zeros and empty text, and `overran` becomes true.
class Cursor {
public:
    explicit Cursor(std::string_view bytes) : bytes_(bytes) {}

    std::uint8_t u8() { return take<std::uint8_t>(); }
    std::uint16_t u16() { return take<std::uint16_t>(); }
    std::uint32_t u32() { return take<std::uint32_t>(); }
    std::uint64_t u64() { return take<std::uint64_t>(); }

    std::string_view bytes(std::size_t count) {
        if (count > bytes_.size()) [[unlikely]] {
            overran_ = true;
            bytes_ = {};
            return {};
        }
        const std::string_view taken(bytes_.data(), count);
        bytes_.remove_prefix(count);
        return taken;
    }
    /// Up to a NUL, which is passed too.
    std::string_view text() {
        const std::string_view taken = bytes(bytes_.find('\0'));
        bytes(1);
        return taken;
    }
    std::string_view rest() { return bytes(bytes_.size()); }

    [[nodiscard]] std::size_t left() const { return bytes_.size(); }
    [[nodiscard]] bool overran() const { return overran_; }

private:
    template <class Number>
    Number take() {
        const std::string_view field = bytes(sizeof(Number));
        if (field.empty()) return 0;
        return boost::endian::endian_load<Number, sizeof(Number), boost::endian::order::big>(
            reinterpret_cast<const unsigned char*>(field.data()));
    }

    std::string_view bytes_;
    bool overran_ = false;
};

}  // namespace heapscope
