#include "cli/io/watcher.h"

#include <unistd.h>

#include <iostream>

#include "cli/io/terminal.h"
#include "parsers/read.h"
#include "render/describe/watch.h"
#include "render/document/rich_text.h"

namespace heapscope {

void Watcher::refresh() {
    if (!follower_.read_more() || !follower_.profile().has_censuses()) return;
    if (auto addresses = follower_.profile().heap->addresses(); !executable_.empty() && addresses != named_) {
        names_ = read_file(executable_, {.info_tables_wanted = addresses});
        named_ = std::move(addresses);
    }
    const Analysis run({follower_.profile(), names_}, {});
    const Document view = describe_progress(run, compare(run, {}, policy_), {follower_.censuses(), follower_.peak()});
    std::ostream& output = shares_output_ ? std::cerr : std::cout;
    if (const int descriptor = shares_output_ ? STDERR_FILENO : STDOUT_FILENO; isatty(descriptor) != 0) {
        output << "\x1b[H\x1b[2J" + write_text(view, detect_terminal(descriptor)) << std::flush;
    } else {
        output << plain_text(view.verdict) + "\n" << std::flush;
    }
}

}  // namespace heapscope
