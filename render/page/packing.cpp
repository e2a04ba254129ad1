#include <fmt/format.h>
#include <glib.h>
#include <libdeflate.h>

#include <memory>

#include "render/page/bundle.h"

namespace heapscope {

std::string page_with(std::string_view json) {
    constexpr int quickest = 1;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(quickest), libdeflate_free_compressor);
    const std::size_t allowance = libdeflate_gzip_compress_bound(compressor.get(), json.size());
    const auto packed = std::make_unique_for_overwrite<guchar[]>(allowance);
    const std::size_t size =
        libdeflate_gzip_compress(compressor.get(), json.data(), json.size(), packed.get(), allowance);
    const std::unique_ptr<char, void (*)(void*)> text(g_base64_encode(packed.get(), size), g_free);
    return fmt::format("{}{}{}", page_before_data, text.get(), page_after_data);
}

}  // namespace heapscope
