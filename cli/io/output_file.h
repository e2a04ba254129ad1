// An output that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>

#include "render/sink.h"

namespace heapscope {

/// A regular file is written beside its place and renamed by `commit`; a device or pipe, and `-` for standard
/// output, are written directly. Without a commit, or after a fatal signal, nothing is left behind.
class OutputFile {
public:
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    [[nodiscard]] Sink sink() {
        return [this](std::string_view bytes) { write(bytes); };
    }
    void commit();

private:
    [[noreturn]] void fail() const;

    std::string path_;
    std::filesystem::path target_;
    std::string temporary_;  // empty when writing directly
    int descriptor_ = -1;
};

void write_output(const std::string& path, std::string_view bytes);

}  // namespace heapscope
