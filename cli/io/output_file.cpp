#include "cli/io/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <random>
#include <utility>

#include "parsers/error.h"

namespace heapscope {
namespace {

namespace fs = std::filesystem;

std::array<std::atomic<const char*>, 4> unfinished_files;

void remove_unfinished_and_die(int signal) {
    for (const auto& file : unfinished_files) {
        if (const char* const path = file.load()) unlink(path);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void swap_unfinished(const char* old_path, const char* new_path) {
    for (auto& file : unfinished_files) {
        if (const char* expected = old_path; file.compare_exchange_strong(expected, new_path)) return;
    }
}

void watch_signals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
        if (std::signal(signal, remove_unfinished_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
    std::signal(SIGXFSZ, SIG_IGN);  // so that a file-size limit is a failed write
}

/// The descriptor that `-`, `/dev/stdout` or `/dev/fd/3` stands for. Replacing the file behind one would undo a `>>`.
std::optional<int> inherited_descriptor(const std::string& path) {
    if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
    if (path == "/dev/stderr") return STDERR_FILENO;
    constexpr std::string_view folder = "/dev/fd/";
    return path.starts_with(folder) ? std::optional(std::atoi(path.c_str() + folder.size())) : std::nullopt;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)), target_(path_) {
    watch_signals();
    struct stat old{};
    const bool exists = stat(path_.c_str(), &old) == 0;
    if (const auto inherited = inherited_descriptor(path_)) {
        descriptor_ = dup(*inherited);
    } else if (exists && !S_ISREG(old.st_mode)) {
        descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    } else if (!exists || access(path_.c_str(), W_OK) == 0) {
        std::error_code ignored;
        for (int links = 0; links < 40 && fs::is_symlink(target_, ignored); ++links)
            target_ = target_.parent_path() / fs::read_symlink(target_);
        temporary_ = target_.parent_path() / fmt::format(".heapscope-{:08x}.tmp", std::random_device{}());
        swap_unfinished(nullptr, temporary_.c_str());
        descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
        if (descriptor_ < 0) swap_unfinished(temporary_.c_str(), nullptr);
        if (descriptor_ >= 0 && exists) fchmod(descriptor_, old.st_mode & 0777U);
    }
    if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (temporary_.empty()) return;
    unlink(temporary_.c_str());
    swap_unfinished(temporary_.c_str(), nullptr);
}

void OutputFile::fail() const {
    const std::string cause = std::generic_category().message(errno);
    throw Error("{}: cannot write it: {}", path_ == "-" ? "standard output" : path_, cause);
}

void OutputFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) fail();
        if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

void OutputFile::commit() {
    if (close(std::exchange(descriptor_, -1)) != 0) fail();
    if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) fail();
}

void write_output(const std::string& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace heapscope
