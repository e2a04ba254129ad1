#include "cli/app.h"

int main(int argc, char** argv) { return heapscope::run_program({argv, argv + argc}); }
