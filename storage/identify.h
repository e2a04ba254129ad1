// Tells what an existing file is, so that nothing that users mean to keep is overwritten.
#pragma once

#include <cstdint>
#include <string>

namespace heapscope {

enum class StoredFile : std::uint8_t { Other, Profile, ExportedProfile, Baseline, Configuration };

[[nodiscard]] StoredFile identify_file(const std::string& path);

}  // namespace heapscope
