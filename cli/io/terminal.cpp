#include "cli/io/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>

#include "render/text/quantities.h"

namespace heapscope {
namespace {

std::string_view variable(const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
}

void draw_progress(const std::stop_token& stop, const Progress& progress) {
    using namespace std::chrono_literals;
    constexpr std::size_t cells = 24;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any wake;
    std::size_t drawn = 0;
    for (auto pause = 500ms; !wake.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); }); pause = 100ms) {
        const std::uint64_t done = progress.done;
        const std::uint64_t total = progress.total;
        std::string line = "reading " + format_bytes(static_cast<double>(done));
        if (total >= done && total > 0) line += fmt::format(" [{:{}}]", std::string(done * cells / total, '#'), cells);
        drawn = std::max(drawn, line.size());
        std::fputs(fmt::format("\r{:{}}", line, drawn).c_str(), stderr);
    }
    if (drawn > 0) std::fputs(fmt::format("\r{:{}}\r", "", drawn).c_str(), stderr);
}

}  // namespace

Terminal detect_terminal(int descriptor) {
    Terminal terminal{.colour = isatty(descriptor) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb"};
    if (winsize size{}; ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) terminal.width = size.ws_col;
    if (const int columns = std::atoi(variable("COLUMNS").data()); columns > 0)
        terminal.width = static_cast<std::size_t>(std::min(columns, 1000));
    return terminal;
}

ProgressBar::ProgressBar() {
    if (isatty(STDERR_FILENO) != 0) drawing_ = std::jthread(draw_progress, std::cref(progress));
}

}  // namespace heapscope
