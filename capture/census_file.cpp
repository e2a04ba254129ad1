#include "capture/census_file.h"

#include <fmt/chrono.h>

#include <map>

#include "parsers/error.h"
#include "parsers/hp/header.h"

namespace heapscope {
namespace {

std::string census_text(Seconds time, const std::string& bands) {
    return fmt::format("BEGIN_SAMPLE {0:.6f}\n{1}END_SAMPLE {0:.6f}\n", time, bands);
}

}  // namespace

void CensusFile::write(const std::string& text) {
    if (!(file_ << text << std::flush))
        throw Error("{} cannot be written; the disk may be full", path_.filename().string());
}

void CensusFile::add(const std::string& program, const Snapshot& snapshot) {
    if (!file_.is_open()) {
        file_.open(path_);
        const std::string date = fmt::format("{:%a %b %e %H:%M %Y}", fmt::localtime(std::time(nullptr)));
        write(write_hp_header(program, date, walk_mark) + census_text(0, ""));
    }
    std::map<std::uint64_t, Bytes> sizes;
    snapshot.for_each_counted_kind(
        [&](const ObjectKind& kind, const ObjectKind& named) { sizes[named.address] += kind.bytes; });
    std::string bands;
    for (const auto& [address, bytes] : sizes) bands += bytes > 0 ? fmt::format("{:#x}\t{}\n", address, bytes) : "";
    if (snapshot.pinned_waste > 0) bands += fmt::format("{}\t{}\n", pinned_waste_band, snapshot.pinned_waste);
    write(census_text(snapshot.time, bands));
}

void CensusFile::close(Seconds time) {
    if (file_.is_open()) write(census_text(time, ""));
}

}  // namespace heapscope
