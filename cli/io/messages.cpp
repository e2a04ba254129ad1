#include "cli/io/messages.h"

#include <fmt/format.h>

#include <cstdio>

#include "parsers/unicode.h"

namespace heapscope {
namespace {

std::string_view program_name;

}  // namespace

void set_program_name(std::string_view name) { program_name = name; }

void print_message(std::string_view message) {
    std::fputs(fmt::format("{}: {}\n", program_name, printable(message)).c_str(), stderr);
}

void print_warning(std::string_view message) { print_message(fmt::format("warning: {}", message)); }

void print_warnings(const Diagnostics& diagnostics) {
    for (const std::string& warning : diagnostics.warnings) print_warning(warning);
}

}  // namespace heapscope
