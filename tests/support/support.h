// What every test file needs: Catch2 in either version, the samples, and a way to run the program.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <random>
#include <ranges>

#include "parsers/read.h"
#include "parsers/strings.h"

namespace heapscope::test {

using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

/// Catch2's matcher for a part of a text, whose name changed between its versions.
inline auto Contains(std::string_view part) {
#if CATCH_VERSION_MAJOR >= 3
    return Catch::Matchers::ContainsSubstring(std::string(part));
#else
    return Catch::Matchers::Contains(std::string(part));
#endif
}

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

std::string sample(std::string_view name);
std::string awkward(std::string_view name);
/// The paths of the samples with this extension, in order.
Strings samples_ending(std::string_view extension);

std::string contents(const fs::path& path);
Profile read_bytes(std::string bytes, const ReadOptions& options = {});
/// Of files in samples/.
std::vector<Profile> read_samples(const Strings& names);

/// The JSON that is packed into a page.
std::string page_data(const std::string& html);

/// The message of the Error that `action` throws, or nothing.
std::string error_of(const std::function<void()>& action);

/// A whole .hp file around `body`, which ends before 1000 s.
std::string hp_file(std::string_view body, std::string_view job = "demo");
/// Thirty censuses, a second apart, that each hold these lines.
std::string steady_hp_file(const std::string& bands, std::string_view job = "demo +RTS -hy");

/// A heap with a census every second, from each band's sizes.
Heap heap_of(const std::vector<std::pair<std::string, std::vector<double>>>& bands,
             Breakdown breakdown = Breakdown::Type);
Heap random_heap(std::mt19937& random);
Strings band_names(const Heap& heap);
/// Each census as its sizes by band name, for comparing heaps whose bands are numbered differently.
std::vector<std::map<std::string, Bytes>> by_name(const Heap& heap);

class Json {
public:
    explicit Json(const std::string& text);
    /// By a JSON pointer such as `/heap/bands/0/name`. The test fails if there is nothing there.
    [[nodiscard]] const nlohmann::json& at(const std::string& path) const;
    [[nodiscard]] bool has(const std::string& path) const;
    [[nodiscard]] double number(const std::string& path) const { return at(path).get<double>(); }
    [[nodiscard]] std::string text(const std::string& path) const { return at(path).get<std::string>(); }
    [[nodiscard]] std::size_t size(const std::string& path) const { return at(path).size(); }

private:
    nlohmann::json document_;
};

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;

    [[nodiscard]] Json json() const { return Json(out); }
};

/// An empty folder to run commands in. There, `heapscope` is the program, `$S` the samples and `$A` the awkward files.
class Sandbox {
public:
    Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    Outcome run(const std::string& command) const;  // NOLINT(modernize-use-nodiscard): some commands only prepare
    /// The command's output. The test fails unless it succeeds.
    std::string ok(const std::string& command) const;  // NOLINT(modernize-use-nodiscard)
    void write(const std::string& name, std::string_view bytes) const;
    [[nodiscard]] std::string read(const std::string& name) const { return contents(root_ / "work" / name); }
    [[nodiscard]] Strings files() const;

private:
    fs::path root_;
};

}  // namespace heapscope::test
