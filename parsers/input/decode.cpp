#include "parsers/input/decode.h"

#include <iconv.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <span>

#include "parsers/limits.h"

namespace heapscope {
namespace {

struct Step {
    std::size_t consumed;
    std::size_t produced;
    bool whole;  // the data may end here
};

class Gzip {
public:
    Gzip() {
        constexpr int with_gzip_header = 16;
        if (inflateInit2(stream_.get(), MAX_WBITS + with_gzip_header) != Z_OK) throw std::bad_alloc();
    }
    ~Gzip() { inflateEnd(stream_.get()); }

    Step step(std::string_view from, std::span<char> into) {
        stream_->next_in = reinterpret_cast<const Bytef*>(from.data());
        stream_->avail_in = static_cast<uInt>(from.size());
        stream_->next_out = reinterpret_cast<Bytef*>(into.data());
        stream_->avail_out = static_cast<uInt>(into.size());
        const int status = inflate(stream_.get(), Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
            throw Error("its gzip data is corrupt ({}); fetch or pack it again",
                        stream_->msg != nullptr ? stream_->msg : zError(status));
        }
        const Step done{from.size() - stream_->avail_in, into.size() - stream_->avail_out, status == Z_STREAM_END};
        if (done.whole) inflateReset(stream_.get());  // another member may follow
        return done;
    }

private:
    std::unique_ptr<z_stream> stream_ = std::make_unique<z_stream>();
};

class Zstd {
public:
    Step step(std::string_view from, std::span<char> into) {
        if (!stream_) throw std::bad_alloc();
        ZSTD_inBuffer in{from.data(), from.size(), 0};
        ZSTD_outBuffer out{into.data(), into.size(), 0};
        const std::size_t status = ZSTD_decompressStream(stream_.get(), &out, &in);
        if (ZSTD_isError(status) != 0) {
            throw Error("its zstd data cannot be unpacked ({}); try it with zstd -d", ZSTD_getErrorName(status));
        }
        return {in.pos, out.pos, status == 0};
    }

private:
    std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(), ZSTD_freeDStream};
};

/// What PowerShell's `>` and Notepad's "Unicode" write.
class Utf16 {
public:
    Step step(std::string_view from, std::span<char> into) {
        char* in = const_cast<char*>(from.data());
        char* out = into.data();
        std::size_t in_left = from.size();
        std::size_t out_left = into.size();
        if (iconv(converter_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX && errno != E2BIG && errno != EINVAL) {
            throw Error("it starts as UTF-16 text but does not go on as such; save it as UTF-8");
        }
        return {from.size() - in_left, into.size() - out_left, true};
    }

private:
    std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter_{iconv_open("UTF-8", "UTF-16"),
                                                                                 iconv_close};
};

template <class Codec>
class Decoded final : public Source {
public:
    explicit Decoded(Input encoded) : encoded_(std::move(encoded)) {}

    std::size_t read(std::span<char> into) override {
        if (into.size() >= longest_character && spare_.empty()) return decode_into(into);
        if (spare_.empty()) {
            spare_.resize(longest_character);
            spare_.resize(decode_into(spare_));
        }
        const std::size_t count = spare_.copy(into.data(), into.size());
        spare_.erase(0, count);
        return count;
    }
    [[nodiscard]] bool was_cut() const override { return !whole_ || encoded_.was_cut(); }

private:
    static constexpr std::size_t longest_character = 4;

    std::size_t decode_into(std::span<char> into) {
        for (;;) {
            const Step step = codec_.step(encoded_.peek(longest_character), into);
            if (step.consumed == 0 && step.produced == 0) return 0;
            encoded_.skip(step.consumed);
            whole_ = step.whole;
            produced_ += step.produced;
            if (produced_ > std::max(limits::unpack_allowance, encoded_.offset() * limits::unpack_ratio)) {
                throw Error(
                    "it unpacks to over {} times its size, which is past heapscope's limit; if it is a profile, unpack "
                    "it first",
                    limits::unpack_ratio);
            }
            if (step.produced > 0) return step.produced;
        }
    }

    Input encoded_;
    Codec codec_;
    std::string spare_;  // for a read too short to hold a character
    std::uint64_t produced_ = 0;
    bool whole_ = false;
};

template <class Codec>
void wrap(Input& input) {
    input = Input(std::make_unique<Decoded<Codec>>(std::move(input)));
}

}  // namespace

Input decode(std::unique_ptr<Source> source) {
    Input input(std::move(source));
    const auto starts_with = [&](std::string_view magic) { return input.peek(magic.size()).starts_with(magic); };
    if (starts_with("\x1F\x8B")) {
        wrap<Gzip>(input);
    } else if (starts_with("\x28\xB5\x2F\xFD") || starts_with("\x50\x2A\x4D\x18")) {  // the second is pzstd's
        wrap<Zstd>(input);
    }
    if (starts_with("\xFF\xFE") || starts_with("\xFE\xFF")) wrap<Utf16>(input);
    if (starts_with("\xEF\xBB\xBF")) input.skip(3);
    if (starts_with("version https://git-lfs."))
        throw Error("this is a Git LFS pointer, and not the file itself; fetch that with git lfs pull");
    return input;
}

}  // namespace heapscope
