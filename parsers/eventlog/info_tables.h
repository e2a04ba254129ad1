// Keeps an eventlog's IPE records until it is known which are needed.
#pragma once

#include <cstdio>
#include <map>
#include <memory>
#include <set>

#include "parsers/eventlog/event.h"
#include "parsers/model/heap.h"

namespace heapscope {

/// The records come before the samples that refer to them, and a large program has a million, mostly unused. So they
/// wait in an anonymous temporary file once they are many, which works for a pipe as well.
class InfoTableSpool {
public:
    void add(const Event& event);
    [[nodiscard]] std::map<std::uint64_t, InfoTable> look_up(const std::set<std::uint64_t>& addresses);

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::string recent_;  // records, each after its length
    std::unique_ptr<std::FILE, Close> file_;
    std::vector<std::size_t> spilled_;  // the sizes of the batches in the file
};

}  // namespace heapscope
