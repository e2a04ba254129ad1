#include "parsers/eventlog/info_tables.h"

#include <tsl/robin_set.h>
#include <unistd.h>

#include <charconv>
#include <filesystem>

#include "parsers/closure_types.h"
#include "parsers/error.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

std::string parse_closure_type(std::string_view number) {
    std::size_t index = SIZE_MAX;
    std::from_chars(number.data(), number.data() + number.size(), index);
    return std::string(closure_type_name(index).empty() ? number : closure_type_name(index));
}

InfoTable parse_info_table(Cursor& fields) {
    InfoTable table{std::string(fields.text()), parse_closure_type(fields.text()), std::string(fields.text()),
                    std::string(fields.text()), std::string(fields.text()),        std::string(fields.text())};
    if (table.source.text() == ":") table.source = {};
    return table;
}

[[noreturn]] void fail_to_spool() {
    throw Error("its many IPE records need a temporary file, which failed: {}; set TMPDIR to a folder with room",
                std::generic_category().message(errno));
}

std::FILE* open_anonymous_file() {
    std::error_code ignored;
    std::string name = std::filesystem::temp_directory_path(ignored) / "heapscope-XXXXXX";
    const int descriptor = mkstemp(name.data());
    if (descriptor < 0) return nullptr;
    unlink(name.c_str());
    return fdopen(descriptor, "w+b");
}

}  // namespace

void InfoTableSpool::add(const Event& event) {
    constexpr std::size_t most_in_memory = 2 << 20;
    recent_ += static_cast<char>(event.payload.size() >> 8U);
    recent_ += static_cast<char>(event.payload.size());
    recent_ += event.payload;
    if (recent_.size() < most_in_memory) return;
    if (!file_) file_.reset(open_anonymous_file());
    if (!file_ || std::fwrite(recent_.data(), recent_.size(), 1, file_.get()) != 1) fail_to_spool();
    spilled_.push_back(recent_.size());
    recent_.clear();
}

std::map<std::uint64_t, InfoTable> InfoTableSpool::look_up(const std::set<std::uint64_t>& addresses) {
    std::map<std::uint64_t, InfoTable> found;
    if (addresses.empty()) return found;
    const tsl::robin_set<std::uint64_t, MixedBits> wanted(addresses.begin(), addresses.end(), 8 * addresses.size());
    const auto search = [&] {
        for (Cursor records(recent_); records.left() > 0;) {
            Cursor fields(records.bytes(records.u16()));
            if (const std::uint64_t address = fields.u64(); wanted.contains(address))
                found[address] = parse_info_table(fields);
        }
    };
    search();
    if (file_ && std::fseek(file_.get(), 0, SEEK_SET) != 0) fail_to_spool();
    for (const std::size_t size : spilled_) {
        recent_.resize(size);
        if (std::fread(recent_.data(), size, 1, file_.get()) != 1) fail_to_spool();
        search();
    }
    return found;
}

}  // namespace heapscope
