// The option that says where source files are.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/options/choice.h"
#include "storage/sources.h"

namespace heapscope {

inline CLI::Option* add_source_roots(CLI::App& command, std::vector<std::string>& roots) {
    return add_list(command, "--source-root", roots, "FOLDER",
                    "Look for source files under this folder (default: here, and in this project's packages)");
}

}  // namespace heapscope
