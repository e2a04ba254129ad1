// Tells the program, its own arguments and the runtime's flags apart. Each of GHC's files orders them in its own way.
#pragma once

#include <array>
#include <span>

#include "parsers/model/run.h"

namespace heapscope {

/// The RTS flags that a file's path can follow.
constexpr std::array<std::string_view, 6> flags_with_paths{"-po", "-ol", "-s", "-S", "-t", "-r"};
/// What follows `-h` for each Breakdown after Unknown.
constexpr std::string_view breakdown_letters = "cmdyrbTie";

[[nodiscard]] inline bool is_nonmoving(const Run& run) { return run.has_flag("-xn") || run.has_flag("--nonmoving-gc"); }

[[nodiscard]] Run run_of(std::string_view program_path, std::span<const std::string_view> arguments,
                         std::span<const std::string_view> rts_flags);

/// The words that the program was started with, as an eventlog has them.
[[nodiscard]] Run run_of_argv(std::span<const std::string_view> argv);
/// `app ARGUMENTS +RTS FLAGS` of a .hp file, with no quoting.
[[nodiscard]] Run run_of_job(std::string_view job);
/// `app +RTS FLAGS -RTS ARGUMENTS` of a text report, with no quoting.
[[nodiscard]] Run run_of_report(std::string_view command);
/// `'./app' 'ARGUMENT' +RTS 'FLAG'` of the runtime's statistics, quoted as for a shell.
[[nodiscard]] Run run_of_statistics(std::string_view command);

}  // namespace heapscope
