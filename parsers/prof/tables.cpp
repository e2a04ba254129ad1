#include "parsers/prof/tables.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "parsers/input/pipeline.h"
#include "parsers/input/shared_names.h"
#include "parsers/limits.h"
#include "parsers/prof/nesting.h"
#include "parsers/prof/retainer_log.h"
#include "parsers/prof/row.h"
#include "parsers/prof/text_report.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

class RowScanner {
public:
    struct Line {
        ProfRow row;
        std::uint32_t key;  // no_id if the line is not a row; it is then the next of `others`
    };
    struct Batch {
        std::vector<Line> lines;
        std::vector<std::string> others;
        ScannerNames::Update keys;
        bool last_line_open = false;
    };

    ProfColumns columns;

    std::string_view next_piece(Input& input) { return input.next_lines(text_); }

    Batch scan(std::string_view text) {
        Batch batch;
        batch.lines.reserve(text.size() / columns.width + 1);
        batch.last_line_open = !text.ends_with('\n');
        while (!text.empty()) {
            const std::string_view line = trim_end(take_until(text, '\n'));
            Line& scanned = batch.lines.emplace_back();
            scanned.key = parse_prof_row(line, columns, scanned.row, key_) ? keys_.table.intern(key_) : no_id;
            if (scanned.key == no_id) batch.others.emplace_back(line);
        }
        batch.keys = keys_.take_update();
        return batch;
    }

private:
    Buffer text_;
    ScannerNames keys_;
    std::string key_;
};

class TableReader {
public:
    explicit TableReader(Profile& profile) : profile_(profile), tree_(*profile.tree) {}

    /// Reads up to the heading of the tree, and returns its columns.
    std::optional<ProfColumns> read_first_table(Input& input) {
        std::optional<ProfColumns> columns;
        std::string key;
        while (const auto line = input.next_line()) {
            line_ = input.line_number();
            if (const auto heading = ProfColumns::from_heading(*line)) {
                if (heading->is_tree) return heading;
                columns = heading;
            } else if (ProfRow row; columns && !input.line_was_open() && parse_prof_row(*line, *columns, row, key)) {
                // GHC 6 put words in the column of bytes, so the exact figures count only if the shares bear them out.
                const Cost exact{static_cast<double>(row.ticks), static_cast<double>(row.bytes)};
                const Cost rounded = from_shares(row.time_share, row.alloc_share);
                const bool trusted =
                    columns->is_exact && std::abs(exact.bytes - rounded.bytes) <= 0.001 * tree_.total.bytes;
                tree_.listed[centre_of(key)] += trusted ? exact : rounded;
            } else if (!contains(*line, "inherited") && !is_redirected(*line)) {
                lose_line(line_);
            }
        }
        return std::nullopt;
    }

    void read_tree(Input& input, const ProfColumns& columns, unsigned threads) {
        tree_.rounded = !columns.is_exact;
        std::vector<RowScanner> scanners(threads);
        for (RowScanner& scanner : scanners) scanner.columns = columns;
        Pipeline(input, scanners, [&](const RowScanner::Batch& batch) {
            const auto& centres = batch.keys.apply([this](std::string_view key) { return centre_of(key); });
            last_row_open_ = batch.last_line_open && batch.lines.back().key != no_id;
            auto other = batch.others.begin();
            for (const auto& [row, key] : batch.lines) {
                ++line_;
                const std::string_view text = key == no_id ? std::string_view(*other++) : "";
                if (key != no_id) {
                    on_row(row, CentreId(centres[key]));
                } else if (!is_redirected(text)) {
                    on_unreadable_line(text, batch.last_line_open && other == batch.others.end() && !last_row_open_);
                }
            }
        }).run();
    }

    void finish() {
        if (leftover_rows_ > 0)
            profile_.diagnostics.damage(
                fmt::format("line {}: the report is whole before here, so the {} rows from here on are left out; they "
                            "may be the rest of an earlier report in the same file",
                            first_leftover_, leftover_rows_));
        if (last_row_open_ && !tree_.rounded && missing_share() > 0)
            sum_ -= std::exchange(tree_.nodes.back().self, {});  // cut inside a number
        if (tree_.nodes.empty()) {
            profile_.diagnostics.damage(
                fmt::format("line {}: the report ends before its tree of stacks; only the cost centres of its first "
                            "table are known",
                            line_));
            drop_stacks();
            tree_.nodes.push_back({.centre = centre_of("MAIN\nMAIN <built-in>")});
            for (const auto& [centre, cost] : tree_.listed)
                tree_.nodes.push_back({.parent = root_node, .centre = centre, .self = cost});
        } else if (nesting_.is_lost()) {
            profile_.diagnostics.damage(
                "the rows have lost their indentation, so only each cost centre's own cost is known, and not who "
                "called it");
            drop_stacks();
        } else if (const double missing = missing_share(); missing > 0) {
            profile_.diagnostics.damage(fmt::format(
                "line {}: the rows end with {:.2g}% of the cost unaccounted for, so the report is cut or has lost rows",
                line_, 100 * missing));
        } else if (!tree_.rounded) {
            tree_.listed.clear();
        }
    }

private:
    /// With under a thousand ticks, a tenth of a percent still tells the exact count.
    [[nodiscard]] Cost from_shares(std::uint16_t time, std::uint16_t alloc) const {
        const double ticks = time * tree_.total.ticks / 1000;
        return {tree_.total.ticks < 1000 ? std::round(ticks) : ticks, alloc * tree_.total.bytes / 1000};
    }

    CentreId centre_of(std::string_view key) {
        CostCentre centre = centre_of_key(key);
        const CentreId id(identities_.intern(centre.identity()));
        if (id == tree_.centres.size()) tree_.centres.add(std::move(centre));
        return id;
    }

    /// Whether the rows so far account for all of the report's cost.
    [[nodiscard]] bool is_whole() const {
        if (tree_.nodes.empty()) return false;
        return tree_.rounded ? nesting_.is_explained()
                             : sum_.ticks >= tree_.total.ticks && sum_.bytes >= tree_.total.bytes;
    }

    /// A report that was written over a longer one has the rest of that after its end.
    void on_row(const ProfRow& row, CentreId centre) {
        if (!ended_ && is_whole()) {
            const bool is_repeat = row.number < seen_.size() && seen_[row.number];
            ended_ = is_repeat || (tree_.rounded ? !nesting_.has_room_for(row) : row.ticks + row.bytes > 0);
        }
        if (!ended_) {
            if (const std::size_t line = std::exchange(stray_line_, 0); line > 0) lose_line(line);
            add_row(row, centre);
        } else if (leftover_rows_++ == 0) {
            first_leftover_ = line_;
        }
    }

    void on_unreadable_line(std::string_view text, bool may_be_cut) {
        // A log goes on after the report, so other text there is damage only if the report then goes on too.
        const bool is_like_row = text.starts_with(' ') && (may_be_cut || is_digit(text.back()));
        if (ended_ || (is_whole() && !is_like_row)) {
            if (stray_line_ == 0) stray_line_ = line_;
            return;
        }
        lose_line(line_);
        // The rows below it must not pass for children of the row above.
        if (text.starts_with(' ') && !tree_.nodes.empty())
            add_row({.depth = static_cast<std::uint32_t>(text.find_first_not_of(' ')), .number = no_id},
                    centre_of("(unreadable row)\n"));
    }

    void add_row(const ProfRow& row, CentreId centre) {
        Cost self{static_cast<double>(row.ticks), static_cast<double>(row.bytes)};
        if (tree_.rounded) {
            self = from_shares(row.time_share, row.alloc_share);
            tree_.printed_inherited.push_back(from_shares(row.inherited_time_share, row.inherited_alloc_share));
        }
        self.entries = static_cast<double>(row.entries);
        sum_ += self;
        tree_.nodes.push_back({nesting_.add(row, NodeId(node_count_++)), centre, row.number, self});
        limits::tree_nodes.enforce(node_count_);
        if (row.number > limits::tree_nodes.most) return;
        if (row.number >= seen_.size()) seen_.resize(2 * std::size_t{row.number} + 1);
        seen_[row.number] = true;
    }

    /// Whether the line is one of those that GHC writes around the tables.
    bool is_redirected(std::string_view line) {
        if (contains(line, text_report_title))
            throw Error("line {}: a second report starts here; keep each in a file of its own", line_);
        return trim(line).empty() || read_retainer_line(line, profile_);
    }

    void lose_line(std::size_t line) {
        profile_.diagnostics.damage(fmt::format("line {}: this is not a whole row, and is left out", line));
    }

    /// Keeps each cost centre's own cost, and nothing of who called it.
    void drop_stacks() {
        tree_.has_stacks = false;
        tree_.rounded = false;
        tree_.printed_inherited.clear();
        for (Node& node : tree_.nodes | std::views::drop(1))
            node = {.parent = root_node, .centre = node.centre, .self = node.self};
    }

    /// A report has no closing line, so only its sums show that it was cut between rows.
    [[nodiscard]] double missing_share() const {
        if (tree_.rounded) return nesting_.unexplained_share();
        return std::max((tree_.total.ticks - sum_.ticks) / std::max(tree_.total.ticks, 1.0),
                        (tree_.total.bytes - sum_.bytes) / std::max(tree_.total.bytes, 1.0));
    }

    Profile& profile_;
    CallTree& tree_;
    NameTable identities_;
    Nesting nesting_;
    std::vector<bool> seen_;  // by the number of a stack
    std::size_t node_count_ = 0;
    bool ended_ = false;
    std::size_t stray_line_ = 0;
    std::size_t leftover_rows_ = 0;
    std::size_t first_leftover_ = 0;
    Cost sum_;
    bool last_row_open_ = false;
    std::size_t line_ = 0;
};

}  // namespace

void read_prof_tables(Input& input, Profile& profile, unsigned threads) {
    TableReader reader(profile);
    if (const auto columns = reader.read_first_table(input)) reader.read_tree(input, *columns, threads);
    reader.finish();
}

}  // namespace heapscope
