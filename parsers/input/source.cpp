#include "parsers/input/source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "parsers/error.h"

namespace heapscope {
namespace {

class FileSource final : public Source {
public:
    FileSource(const std::string& path, Progress* progress)
        : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)), progress_(progress) {
        if (descriptor_ < 0) throw Error("cannot open it: {}", std::generic_category().message(errno));
        struct stat status{};
        if (progress_ != nullptr && fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
            progress_->total += static_cast<std::uint64_t>(status.st_size);
        }
    }
    FileSource(const FileSource&) = delete;
    FileSource& operator=(const FileSource&) = delete;
    ~FileSource() override { close(descriptor_); }

    std::size_t read(std::span<char> into) override {
        ssize_t count = -1;
        while ((count = ::read(descriptor_, into.data(), into.size())) < 0) {
            if (errno == EISDIR) throw Error("this is a folder; name a file in it");
            if (errno != EINTR) throw Error("cannot read it: {}", std::generic_category().message(errno));
        }
        if (progress_ != nullptr) progress_->done += static_cast<std::uint64_t>(count);
        return static_cast<std::size_t>(count);
    }

private:
    int descriptor_;
    Progress* progress_;
};

class MemorySource final : public Source {
public:
    explicit MemorySource(std::string bytes) : bytes_(std::move(bytes)) {}

    std::size_t read(std::span<char> into) override {
        const std::size_t count = bytes_.copy(into.data(), into.size(), position_);
        position_ += count;
        return count;
    }

private:
    std::string bytes_;
    std::size_t position_ = 0;
};

}  // namespace

std::unique_ptr<Source> file_source(const std::string& path, Progress* progress) {
    return std::make_unique<FileSource>(path, progress);
}

std::unique_ptr<Source> memory_source(std::string bytes) { return std::make_unique<MemorySource>(std::move(bytes)); }

}  // namespace heapscope
