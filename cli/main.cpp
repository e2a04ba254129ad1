#include "cli/app.h"
#include "cli/io/memory.h"

int main(int argc, char** argv) {
    heapscope::prefer_huge_pages();
    return heapscope::run_program({argv, argv + argc});
}
