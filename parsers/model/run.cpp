#include "parsers/model/run.h"

namespace heapscope {

std::optional<std::time_t> Run::timestamp() const {
    for (const char* format : {"%a %b %d %H:%M %Y", "%Y-%m-%d %H:%M UTC"}) {
        if (std::tm parts{}; strptime(date.c_str(), format, &parts) != nullptr) return timegm(&parts);
    }
    return std::nullopt;
}

}  // namespace heapscope
