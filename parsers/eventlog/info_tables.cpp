#include "parsers/eventlog/info_tables.h"

#include <tsl/robin_set.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <filesystem>

#include "parsers/error.h"
#include "parsers/model/name_table.h"

namespace heapscope {
namespace {

/// The record gives the closure type as its number, in decimal.
std::string closure_type_name(std::string_view number) {
    constexpr std::array names{"INVALID_OBJECT",
                               "CONSTR",
                               "CONSTR_1_0",
                               "CONSTR_0_1",
                               "CONSTR_2_0",
                               "CONSTR_1_1",
                               "CONSTR_0_2",
                               "CONSTR_NOCAF",
                               "FUN",
                               "FUN_1_0",
                               "FUN_0_1",
                               "FUN_2_0",
                               "FUN_1_1",
                               "FUN_0_2",
                               "FUN_STATIC",
                               "THUNK",
                               "THUNK_1_0",
                               "THUNK_0_1",
                               "THUNK_2_0",
                               "THUNK_1_1",
                               "THUNK_0_2",
                               "THUNK_STATIC",
                               "THUNK_SELECTOR",
                               "BCO",
                               "AP",
                               "PAP",
                               "AP_STACK",
                               "IND",
                               "IND_STATIC",
                               "RET_BCO",
                               "RET_SMALL",
                               "RET_BIG",
                               "RET_FUN",
                               "UPDATE_FRAME",
                               "CATCH_FRAME",
                               "UNDERFLOW_FRAME",
                               "STOP_FRAME",
                               "BLOCKING_QUEUE",
                               "BLACKHOLE",
                               "MVAR_CLEAN",
                               "MVAR_DIRTY",
                               "TVAR",
                               "ARR_WORDS",
                               "MUT_ARR_PTRS_CLEAN",
                               "MUT_ARR_PTRS_DIRTY",
                               "MUT_ARR_PTRS_FROZEN_DIRTY",
                               "MUT_ARR_PTRS_FROZEN_CLEAN",
                               "MUT_VAR_CLEAN",
                               "MUT_VAR_DIRTY",
                               "WEAK",
                               "PRIM",
                               "MUT_PRIM",
                               "TSO",
                               "STACK",
                               "TREC_CHUNK",
                               "ATOMICALLY_FRAME",
                               "CATCH_RETRY_FRAME",
                               "CATCH_STM_FRAME",
                               "WHITEHOLE",
                               "SMALL_MUT_ARR_PTRS_CLEAN",
                               "SMALL_MUT_ARR_PTRS_DIRTY",
                               "SMALL_MUT_ARR_PTRS_FROZEN_DIRTY",
                               "SMALL_MUT_ARR_PTRS_FROZEN_CLEAN",
                               "COMPACT_NFDATA",
                               "CONTINUATION"};
    std::size_t index = names.size();
    std::from_chars(number.data(), number.data() + number.size(), index);
    return std::string(index < names.size() ? names.at(index) : number);
}

InfoTable parse_info_table(Cursor& fields) {
    InfoTable table{std::string(fields.text()), closure_type_name(fields.text()), std::string(fields.text()),
                    std::string(fields.text()), std::string(fields.text()),       std::string(fields.text())};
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
