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
#include "parsers/file_names.h"
#include "storage/identify.h"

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

void refuse_overwriting(const std::string& output, const std::vector<std::string>& inputs, OutputKind kind) {
    struct stat target{};
    if (output == "-" || stat(output.c_str(), &target) != 0 || !S_ISREG(target.st_mode)) return;
    for (const std::string& input : inputs) {
        struct stat source{};
        const int status = input == "-" ? fstat(STDIN_FILENO, &source) : stat(input.c_str(), &source);
        if (status == 0 && source.st_dev == target.st_dev && source.st_ino == target.st_ino) {
            throw Error("{}: this is an input, so it will not be overwritten; choose another name for the output",
                        output);
        }
    }
    if (target.st_size == 0 || inherited_descriptor(output)) return;
    const StoredFile old = identify_file(output);
    if (kind == OutputKind::Baseline && old != StoredFile::Baseline)
        throw Error(
            "{}: this is not a baseline, so --save-baseline will not replace it; to compare with it, use --baseline",
            output);
    if (old == StoredFile::Other || kind == OutputKind::Baseline ||
        (kind == OutputKind::HeapProfile && old == StoredFile::ExportedProfile))
        return;
    constexpr std::array nouns{"", "profile", "profile", "baseline", "configuration"};
    throw Error(
        "{}: this is a {}, so it will not be overwritten; choose another name for the output, or remove the file first",
        output, nouns.at(static_cast<std::size_t>(old)));
}

std::vector<std::string> inputs_of(std::initializer_list<std::vector<std::string>> lists) {
    std::vector<std::string> all;
    for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

std::string default_output(const std::string& input, std::string_view ending) {
    return (input == "-" ? "heapscope" : stem_of(input)).append(ending);
}

}  // namespace heapscope
