#include "support/support.h"

#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "parsers/band_names.h"
#include "parsers/error.h"
#include "parsers/model/census_builder.h"

namespace heapscope::test {

std::string sample(std::string_view name) { return fmt::format("{}/samples/{}", HEAPSCOPE_ROOT, name); }
std::string awkward(std::string_view name) { return fmt::format("{}/tests/data/awkward/{}", HEAPSCOPE_ROOT, name); }

Strings samples_ending(std::string_view extension) {
    Strings paths;
    for (const auto& entry : fs::directory_iterator(sample(""))) {
        if (entry.path().extension() == extension) paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    REQUIRE(!paths.empty());
    return paths;
}

std::string contents(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    CAPTURE(path);
    REQUIRE(file.is_open());
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

Profile read_bytes(std::string bytes, const ReadOptions& options) {
    return read_profile("input", memory_source(std::move(bytes)), options);
}

std::vector<Profile> read_samples(const Strings& names) {
    Strings paths;
    for (const std::string& name : names) paths.push_back(sample(name));
    return read_files(open_files(paths));
}

std::string page_data(const std::string& html) {
    const std::size_t start = html.find('>', html.find(R"(id="data")")) + 1;
    const Sandbox sandbox;
    sandbox.write("data", html.substr(start, html.find("</script>", start) - start));
    return sandbox.ok("base64 --decode data | gzip --decompress");
}

std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

std::string hp_file(std::string_view body, std::string_view job) {
    return fmt::format(
        "JOB \"{}\"\nDATE \"Tue Mar  4 09:15 2025\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"
        "BEGIN_SAMPLE 0.00\nEND_SAMPLE 0.00\n{}BEGIN_SAMPLE 1000.00\nEND_SAMPLE 1000.00\n",
        job, body);
}

std::string steady_hp_file(const std::string& bands, std::string_view job) {
    std::string body;
    for (int i = 1; i <= 30; ++i) body += fmt::format("BEGIN_SAMPLE {0}.0\n{1}END_SAMPLE {0}.0\n", i, bands);
    return hp_file(body, job);
}

Heap heap_of(const std::vector<std::pair<std::string, std::vector<double>>>& bands, Breakdown breakdown) {
    Heap heap{.breakdown = breakdown};
    for (const auto& band : bands) heap.bands.push_back({parse_name(band.first, breakdown)});
    CensusBuilder census;
    for (std::size_t i = 0; i < bands.front().second.size(); ++i) {
        for (const BandId band : heap.bands.ids()) {
            if (const double bytes = bands[band].second[i]; bytes >= 1)
                census.add(band, static_cast<std::uint64_t>(bytes));
        }
        heap.censuses.push_back(census.take(static_cast<Seconds>(i + 1)));
    }
    return heap;
}

Heap random_heap(std::mt19937& random) {
    std::vector<std::pair<std::string, std::vector<double>>> bands(2 + random() % 40);
    const std::size_t censuses = 2 + random() % 60;
    for (std::size_t band = 0; band < bands.size(); ++band) {
        bands[band].first = fmt::format("pkg{}-1.0:M{}.C{}", band % 3, band % 7, band);
        for (std::size_t i = 0; i < censuses; ++i)
            bands[band].second.push_back(i > 0 && random() % 3 == 0 ? 0
                                                                    : 1 + static_cast<double>(random() % 1'000'000));
    }
    Heap heap = heap_of(bands, Breakdown::ClosureType);
    Seconds time = 0;
    for (Census& census : heap.censuses) census.time = time += static_cast<double>(1 + random() % 64) / 64;
    return heap;
}

Strings band_names(const Heap& heap) {
    Strings names;
    for (const Band& band : heap.bands) names.push_back(band.name.label());
    return names;
}

std::vector<std::map<std::string, Bytes>> by_name(const Heap& heap) {
    std::vector<std::map<std::string, Bytes>> censuses;
    for (const Census& census : heap.censuses) {
        auto& sizes = censuses.emplace_back();
        for (const auto [band, bytes] : census.sizes) sizes[heap.bands[band].name.label()] += bytes;
    }
    return censuses;
}

Json::Json(const std::string& text) : document_(nlohmann::json::parse(text, nullptr, false)) {
    INFO(text.substr(0, 300));
    REQUIRE(!document_.is_discarded());
}

bool Json::has(const std::string& path) const { return document_.contains(nlohmann::json::json_pointer(path)); }

const nlohmann::json& Json::at(const std::string& path) const {
    CAPTURE(path);
    REQUIRE(has(path));
    return document_.at(nlohmann::json::json_pointer(path));
}

Sandbox::Sandbox() {
    std::string pattern = fs::temp_directory_path() / "heapscope-test-XXXXXX";
    REQUIRE(mkdtemp(pattern.data()) != nullptr);
    root_ = pattern;
    fs::create_directory(root_ / "work");
    fs::create_directory(root_ / "bin");
    fs::create_symlink(HEAPSCOPE_PROGRAM, root_ / "bin/heapscope");
    fs::create_directory_symlink(sample(""), root_ / "samples");
    fs::create_directory_symlink(awkward(""), root_ / "awkward");
}

Sandbox::~Sandbox() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
}

Outcome Sandbox::run(const std::string& command) const {
    std::ofstream(root_ / "command") << command << '\n';
    const std::string line = fmt::format(
        "cd '{0}/work' && PATH='{0}/bin':\"$PATH\" S=../samples A=../awkward ROOT='{1}' COLUMNS=120 bash ../command < "
        "/dev/null > ../out 2> ../err",
        root_.string(), HEAPSCOPE_ROOT);
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents(root_ / "out"), contents(root_ / "err")};
}

std::string Sandbox::ok(const std::string& command) const {
    const Outcome outcome = run("set -e -o pipefail; " + command);
    CAPTURE(command, outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

void Sandbox::write(const std::string& name, std::string_view bytes) const {
    std::ofstream(root_ / "work" / name, std::ios::binary) << bytes;
}

Strings Sandbox::files() const {
    Strings names;
    for (const auto& entry : fs::directory_iterator(root_ / "work")) names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
}

}  // namespace heapscope::test
