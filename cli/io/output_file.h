// An output that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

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

/// What an output is, as far as that decides which earlier file it may replace.
enum class OutputKind : std::uint8_t { Other, Baseline, HeapProfile };

/// Throws if writing `output` would destroy one of `inputs`, by whatever name or link, or any other profile, baseline
/// or configuration. A baseline may replace only a baseline, and an exported .hp file an earlier export.
void refuse_overwriting(const std::string& output, const std::vector<std::string>& inputs,
                        OutputKind kind = OutputKind::Other);

[[nodiscard]] std::vector<std::string> inputs_of(std::initializer_list<std::vector<std::string>> lists);

/// `app.svg` in the current folder for `logs/app.hp.gz`.
[[nodiscard]] std::string default_output(const std::string& input, std::string_view ending);

}  // namespace heapscope
