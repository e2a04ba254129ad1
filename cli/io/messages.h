// What the program says on standard error.
#pragma once

#include <string_view>

#include "parsers/model/profile.h"

namespace heapscope {

void set_program_name(std::string_view name);
/// An error or a plain note.
void print_message(std::string_view message);
void print_warning(std::string_view message);
void print_warnings(const Diagnostics& diagnostics);

}  // namespace heapscope
