// The figures of a check, for the tools that keep their history.
#include "render/document/writers.h"

#include <fmt/format.h>

#include "render/json_writer.h"

namespace heapscope {

std::string write_benchmark_action(const Document& document) {
    IndentedJson json;
    json.array(document.tracked, [&](const TrackedFigure& figure) {
        json.object([&] {
            json.key("name").text(figure.scenario + ": " + figure.name);
            json.key("unit").text(figure.unit);
            json.key("value").number(figure.value);
            if (figure.highest > figure.lowest)
                json.key("range").text(fmt::format("± {:.4g}", (figure.highest - figure.lowest) / 2));
        });
    });
    return json.take() + "\n";
}

std::string write_bencher(const Document& document) {
    IndentedJson json;
    json.object([&] {
        for (auto figure = document.tracked.begin(); figure != document.tracked.end();) {
            const std::string& scenario = figure->scenario;
            json.key(scenario).object([&] {
                for (; figure != document.tracked.end() && figure->scenario == scenario; ++figure) {
                    json.key(figure->name).object([&] {
                        json.key("value").number(figure->value);
                        if (figure->highest == figure->lowest) return;
                        json.key("lower_value").number(figure->lowest);
                        json.key("upper_value").number(figure->highest);
                    });
                }
            });
        }
    });
    return json.take() + "\n";
}

}  // namespace heapscope
