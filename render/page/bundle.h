// The page as the build makes it from render/web, and the packing of its data.
#pragma once

#include <string>
#include <string_view>

namespace heapscope {

extern const std::string_view page_before_data;
extern const std::string_view page_after_data;

/// The data goes in as gzip in base64, where no name can be taken for markup.
[[nodiscard]] std::string page_with(std::string_view json);

}  // namespace heapscope
