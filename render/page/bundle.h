// The page without its data, as the build makes it from render/web.
#pragma once

#include <string_view>

namespace heapscope {

extern const std::string_view page_before_data;
extern const std::string_view page_after_data;

}  // namespace heapscope
