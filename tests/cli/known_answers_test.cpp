// Holds `summary` against the tables of right answers. A row is a file, a figure and its value or range.
#include "support/support.h"

namespace heapscope::test {
namespace {

using Answers = std::map<std::string, std::vector<std::pair<std::string, std::string>>>;

Answers read_answers(const std::string& path) {
    const std::string table = contents(path);
    std::string_view rest = table;
    take_until(rest, '\n');
    Answers answers;
    while (!rest.empty()) {
        std::string_view row = take_until(rest, '\n');
        const std::string file(take_until(row, '\t'));
        const std::string figure(take_until(row, '\t'));
        answers[file].emplace_back(figure, row);
    }
    return answers;
}

double observe(const Json& json, std::string figure) {
    if (figure == "warnings") return static_cast<double>(json.size("/warnings"));
    if (figure == "time.top_alloc_percent") {
        double top = 0;
        for (const auto& centre : json.at("/time/cost_centres"))
            top = std::max(top, centre["alloc_percent"].get<double>());
        return top;
    }
    std::ranges::replace(figure, '.', '/');
    return json.number("/" + figure);
}

void check_answer(const Outcome& outcome, const std::string& figure, const std::string& value) {
    CAPTURE(figure, value);
    if (figure == "shows" || figure == "hides") {
        CHECK(contains(outcome.out + outcome.err, value) == (figure == "shows"));
    } else if (figure == "exit") {
        CHECK(outcome.status == std::stoi(value));
    } else if (figure == "complete") {
        CHECK(outcome.json().at("/complete").get<bool>() == (value == "true"));
    } else if (const std::size_t dots = value.find(".."); dots != std::string::npos) {
        const double seen = observe(outcome.json(), figure);
        CHECK(seen >= std::stod(value.substr(0, dots)));
        if (!value.ends_with("..")) CHECK(seen <= std::stod(value.substr(dots + 2)));
    } else {
        std::map<std::string, double> margins{{"time.top_alloc_percent", 0.11}, {"heap.byte_seconds", 0.01}};
        const double margin = margins[figure];
        CHECK(observe(outcome.json(), figure) == Approx(std::stod(value)).epsilon(0).margin(margin));
    }
}

}  // namespace

TEST_CASE("summaries give the known answers", "[cli]") {
    const auto [answers, folder] =
        GENERATE(table<std::string, std::string>({{"../samples.tsv", "$S"}, {"expected.tsv", "$A"}}));
    const Sandbox sandbox;
    for (const auto& [file, figures] : read_answers(awkward(answers))) {
        CAPTURE(file);
        const Outcome outcome = sandbox.run(fmt::format("heapscope summary {}/{} --format json --top 0", folder, file));
        for (const auto& [figure, value] : figures) check_answer(outcome, figure, value);
    }
}

}  // namespace heapscope::test
