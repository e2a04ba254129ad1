// Where a writer's bytes go.
#pragma once

#include <functional>
#include <string_view>

namespace heapscope {

/// Takes the next piece of an output, and throws if it cannot.
using Sink = std::function<void(std::string_view)>;

}  // namespace heapscope
