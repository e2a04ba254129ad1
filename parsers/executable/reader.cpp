#include "parsers/executable/reader.h"

#include <algorithm>

#include "parsers/error.h"
#include "parsers/executable/info_tables.h"

namespace heapscope {

Profile read_executable(const std::string& path, const std::set<std::uint64_t>& addresses) {
    const ElfFile file(path);
    Profile profile{.format = FileKind::Executable};
    if (addresses.empty()) return profile;
    // Shared libraries, and executables that are relocated, are loaded far above any address in the file.
    const std::ranges::subrange in_file(addresses.upper_bound(0), addresses.lower_bound(std::uint64_t{1} << 40U));
    if (file.is_relocated() && in_file.empty())
        throw Error(
            "this executable is position-independent, so a profile's addresses do not say where in it they lie; link "
            "it without -pie");
    for (const bool is_profiled : {false, true}) {
        ExecutableTables tables(file, is_profiled);
        if (!std::ranges::all_of(in_file, [&](std::uint64_t start) { return tables.is_of_object(start); })) continue;
        for (const std::uint64_t start : in_file) profile.info_tables[start] = tables.describe(start);
        profile.run.profiled = is_profiled;
        return profile;
    }
    throw Error(
        "this is not the executable that wrote the profile, whose addresses lead to no info tables in it. Any rebuild "
        "moves them, so profile this build again");
}

}  // namespace heapscope
