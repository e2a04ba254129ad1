// A result as facts, tables and findings, which any of the writers can print.
//
// What has a `key` is data, and goes into JSON and CSV. What has a `label` is for people, and goes into text and
// Markdown. Most things have both. A document may refer to the analysis that it describes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parsers/model/profile.h"
#include "render/document/rows.h"

namespace heapscope {

struct Field {
    std::string key;
    std::string label;
    Unit unit = Unit::Text;
    int expendable = 0;  // on a narrow terminal, columns go from the highest of these down to 1
};

struct Fact {
    Field field;
    Value value;
    std::string remark;  // rich text that follows the value
};

/// A row told in sentences.
struct Finding {
    std::string headline;
    std::vector<std::string> details;
    std::optional<Name> band;  // that it is about, or that band's stable key
};

struct Table {
    std::string key;
    std::string label;  // rich text
    std::vector<Field> columns;
    Rows rows;
    std::optional<Row> rest;        // the sum of what the rows leave out
    std::vector<Finding> findings;  // if there are any, people get these in place of the rows
    bool is_folded = false;         // Markdown has it behind a click, and text leaves it out
    bool explains_verdict = false;  // the page shows its findings under the verdict
};

/// The members of a section without a key stand at the top level of the JSON.
struct Section {
    std::string key;
    std::string label;
    std::vector<Fact> facts;
    std::vector<std::string> remarks;  // rich text
    std::vector<Table> tables;
};

enum class Tone : std::uint8_t { Neutral, Good, Doubtful, Bad };

/// One thing that passed, failed or could not be judged, as CI systems list them.
struct Case {
    std::string name;
    Tone tone = Tone::Good;
    std::string message;
    SourceSpan source;
};

/// For tools that keep a history. Less is better.
struct TrackedFigure {
    std::string scenario;
    std::string name;
    std::string unit;
    double value = 0;  // the median of the runs
    double lowest = 0;
    double highest = 0;
};

struct Document {
    std::string title;
    std::string verdict;  // rich text: the answer in a sentence, if there is one
    Tone tone = Tone::Neutral;
    Diagnostics diagnostics;
    std::vector<Section> sections;
    std::vector<Case> cases;
    std::vector<Case> annotations;  // one for each cause
    std::vector<TrackedFigure> tracked;
};

}  // namespace heapscope
