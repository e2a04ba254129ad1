// A libFuzzer target. The name that it is called by, such as fuzz_hp, says which.
#include <cstdint>
#include <string>

#include "fuzz/exercise.h"

namespace {

std::string fuzz_target;

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** argv) {
    const std::string program = **argv;
    fuzz_target = program.substr(program.rfind('_') + 1);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    return heapscope::test::exercise(fuzz_target, {reinterpret_cast<const char*>(data), size}) ? 0 : -1;
}
