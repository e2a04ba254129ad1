#include "parsers/prof/json_report.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <array>

#include "parsers/command_line.h"
#include "parsers/limits.h"
#include "parsers/prof/json_repair.h"
#include "parsers/prof/json_stacks.h"
#include "parsers/prof/retainer_log.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

/// Gives RapidJSON the repaired head of the report, and then the rest of the input as it is.
class JsonText {
public:
    explicit JsonText(Input& input) : input_(input) {
        std::string_view ahead = input.peek(64);
        const bool laid_out_by_ghc = contains(ahead.substr(0, 64), "\n\"program\": ");
        std::size_t tree = std::string_view::npos;
        for (std::size_t searched = 0; laid_out_by_ghc && ahead.size() > searched; ahead = input.peek(2 * searched)) {
            tree = ahead.find("\n\"profile\":");
            if (tree != std::string_view::npos) break;
            limits::json_text_bytes.enforce(searched = ahead.size());
        }
        const std::size_t length = tree == std::string_view::npos ? 0 : tree + 1;
        head_ = repair_json_head(ahead.substr(0, length));
        input.skip(length);
        constexpr std::string_view tree_key = R"("profile": )";
        const std::string_view rest = input.peek(256);
        ends_before_tree_ =
            length > 0 && rest.starts_with(tree_key) && starts_with_ghc_stack(rest.substr(tree_key.size()));
        if (!ends_before_tree_) return;
        head_.append(tree_key).append("null}");
        input.skip(tree_key.size());
    }

    /// Whether the tree is left in the input, for the quicker reader of GHC's own layout.
    [[nodiscard]] bool ends_before_tree() const { return ends_before_tree_; }

    /// A NUL at the end. Text that was given is not passed until more is asked for.
    [[gnu::noinline]] std::string_view next() {
        if (!head_given_ && !head_.empty()) {
            head_given_ = true;
            return head_;
        }
        input_.skip(given_);
        const std::string_view text = input_.peek(1);
        given_ = text.size();
        return text.empty() ? std::string_view("\0", 1) : text;
    }
    void leave(std::size_t unread) { input_.skip(given_ - std::min(unread, given_)); }

private:
    Input& input_;
    std::string head_;
    bool ends_before_tree_ = false;
    bool head_given_ = false;
    std::size_t given_ = 0;
};

// NOLINTBEGIN(readability-convert-member-functions-to-static, readability-named-parameter): RapidJSON's interfaces
struct JsonStream {
    using Ch = char;
    const char* position;
    const char* end;
    JsonText* text;

    [[nodiscard]] char Peek() const { return *position; }
    char Take() {
        const char c = *position;
        if (++position == end) [[unlikely]]
            refill();
        return c;
    }
    void refill() {
        const std::string_view next = text->next();
        position = next.data();
        end = position + next.size();
    }
    [[nodiscard]] std::size_t Tell() const { return 0; }
    char* PutBegin() { return nullptr; }
    void Put(char) {}
    std::size_t PutEnd(char*) { return 0; }
};

/// Takes the report's values as they come, in whatever order its keys are.
class ReportHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ReportHandler> {
public:
    ReportHandler(Profile& profile, CentreIds& centres) : profile_(profile), tree_(*profile.tree), centres_(centres) {}

    bool Key(const char* text, rapidjson::SizeType length, bool) {
        const std::string_view key(text, length);
        if (depth_ == 1) {
            section_ = key;
            in_tree_ = key == "profile";
        } else {
            constexpr std::array<std::string_view, 7> keys{"id",    "entries", "alloc",  "ticks",
                                                           "label", "module",  "src_loc"};
            field_ = static_cast<Field>(std::ranges::find(keys, key) - keys.begin());
        }
        return true;
    }

    bool StartObject() {
        limits::tree_depth.enforce(++depth_);
        if (in_tree_) {
            tree_.nodes.push_back({.parent = path_.empty() ? NodeId() : path_.back().first});
            path_.emplace_back(NodeId(node_count_++), &tree_.nodes.back());
            limits::tree_nodes.enforce(node_count_);
            return node_count_ == 1 || path_.size() > 1;
        }
        centre_ = {};
        centre_id_ = {};
        return true;
    }

    bool EndObject(rapidjson::SizeType) {
        if (--depth_ == 0) return true;
        if (in_tree_) {
            const bool named = path_.back().second->centre != no_id;
            path_.pop_back();
            return named;
        }
        if (section_ == "cost_centres" && centre_id_ != no_id) tree_.centres[centre_id_] = std::move(centre_);
        return true;
    }

    bool StartArray() {
        limits::tree_depth.enforce(++open_arrays_);
        return true;
    }
    bool EndArray(rapidjson::SizeType) {
        --open_arrays_;
        return true;
    }

    bool Uint(unsigned number) { return Uint64(number); }
    bool Uint64(std::uint64_t number) {
        const auto amount = static_cast<double>(number);
        if (number > static_cast<std::uint64_t>(limits::plausible_bytes)) return Default();
        if (!path_.empty()) {
            Node& node = *path_.back().second;
            if (field_ == Field::Id) node.centre = centres_[number];
            if (field_ == Field::Entries) node.self.entries = amount;
            if (field_ == Field::Alloc) node.self.bytes = amount;
            if (field_ == Field::Ticks) node.self.ticks = amount;
        } else if (depth_ > 1) {
            if (field_ == Field::Id) centre_id_ = centres_[number];
        } else {
            if (section_ == "total_ticks") tree_.total.ticks = amount;
            if (section_ == "total_alloc") tree_.total.bytes = amount;
            if (section_ == "tick_interval") tree_.tick = amount / 1e6;
            totals_seen_ += section_ == "total_ticks" || section_ == "total_alloc" ? 1 : 0;
        }
        return true;
    }

    bool String(const char* text, rapidjson::SizeType length, bool) {
        const std::string_view value(text, length);
        limits::name_bytes.enforce(length);
        limits::all_name_bytes.enforce(text_bytes_ += sizeof(std::string) + length);
        if (in_tree_) return Default();
        if (depth_ > 1) {
            if (field_ == Field::Label) centre_.label = value;
            if (field_ == Field::Module) centre_.module = value;
            if (field_ == Field::Source) centre_.source = restore_backslashes(value);
        } else {
            if (section_ == "arguments") arguments_.emplace_back(value);
            if (section_ == "rts_arguments") rts_arguments_.emplace_back(value);
            if (section_ == "end_time") date_ = value;
        }
        return true;
    }

    /// Any other value is ignored, unless it stands where a cost should.
    bool Default() { return path_.empty() || field_ > Field::Ticks; }

    [[nodiscard]] bool has_totals() const { return totals_seen_ >= 2; }

    void finish() {
        if (!tree_.nodes.empty() && tree_.nodes.back().centre == no_id) tree_.nodes.pop_back();
        for (Node& node : tree_.nodes) {
            if (node.centre == no_id) node.centre = centres_[0];
        }
        const std::vector<std::string_view> argv(arguments_.begin(), arguments_.end());
        const std::vector<std::string_view> flags(rts_arguments_.begin(), rts_arguments_.end());
        if (!argv.empty()) profile_.run = run_of(argv.front(), std::span(argv).subspan(1), flags);
        profile_.run.date = date_;
        profile_.run.date_is_end = true;
    }

private:
    enum class Field : std::uint8_t { Id, Entries, Alloc, Ticks, Label, Module, Source, Other };

    Profile& profile_;
    CallTree& tree_;
    CentreIds& centres_;
    std::size_t depth_ = 0;
    std::size_t open_arrays_ = 0;
    std::string section_;
    bool in_tree_ = false;
    Field field_ = Field::Other;
    std::size_t text_bytes_ = 0;
    int totals_seen_ = 0;

    CostCentre centre_;
    CentreId centre_id_;
    std::vector<std::pair<NodeId, Node*>> path_;
    std::size_t node_count_ = 0;
    std::vector<std::string> arguments_;
    std::vector<std::string> rts_arguments_;
    std::string date_;
};
// NOLINTEND(readability-convert-member-functions-to-static, readability-named-parameter)

/// Inlining all of the parser keeps the stream in registers.
[[gnu::flatten]] rapidjson::ParseResult parse(JsonStream& stream, ReportHandler& handler) {
    JsonStream local = stream;
    const auto result = rapidjson::Reader().Parse < rapidjson::kParseIterativeFlag |
                        rapidjson::kParseStopWhenDoneFlag > (local, handler);
    stream = local;
    return result;
}

constexpr const char* cut_short = "the file ends here";

std::string cause_of(const rapidjson::ParseResult& result) {
    return result.Code() == rapidjson::kParseErrorTermination ? "this is not a cost that GHC could have written"
                                                              : rapidjson::GetParseError_En(result.Code());
}

void lose_stacks(Profile& profile, std::uint64_t offset, std::string_view cause) {
    profile.diagnostics.damage(fmt::format("byte {}: {}; the stacks from there on are lost", offset, cause));
}

/// Only the log of a retainer profile may follow a report.
void read_after_report(Input& input, Profile& profile) {
    while (const auto line = input.next_line()) {
        if (!trim(*line).empty() && !read_retainer_line(*line, profile))
            throw Error("more text follows the JSON report; keep each report in a file of its own");
    }
}

void finish_after_stacks(const AfterStacks& after, Profile& profile) {
    const std::string_view text = trim(after.text);
    if (after.is_tree_whole && text.starts_with('}')) {
        Input rest(memory_source(after.text.substr(after.text.find('}') + 1)));
        read_after_report(rest, profile);
    } else {
        lose_stacks(profile, after.offset,
                    after.has_stray_ends || contains(text, "\n") ? "this is not a stack that GHC could have written"
                                                                 : cut_short);
    }
}

}  // namespace

void read_json_report(Input& input, Profile& profile, const ReadOptions& options) {
    CallTree& tree = profile.tree.emplace();
    CentreIds centres(tree);
    JsonText text(input);
    JsonStream stream{.text = &text};
    stream.refill();
    ReportHandler handler(profile, centres);
    const auto result = parse(stream, handler);
    const std::string cause = stream.Peek() == '\0' ? cut_short : cause_of(result);
    text.leave(static_cast<std::size_t>(stream.end - stream.position));
    handler.finish();

    const bool is_tree_next = text.ends_before_tree() && !result.IsError();
    if ((tree.nodes.empty() && !is_tree_next) || !handler.has_totals()) {
        throw Error("byte {}: {}", input.offset(),
                    result.IsError() ? cause + "; nothing of the report's tree was read"
                                     : "this JSON has no totals or no tree, so it is not a -pj report");
    }
    if (is_tree_next && tree.nodes.empty()) {
        finish_after_stacks(read_ghc_stacks(input, tree, centres, options.threads), profile);
    } else if (result.IsError()) {
        if (tree.nodes.size() > 1) tree.nodes.pop_back();  // its last number may be cut
        if (tree.nodes.size() == 1) tree.nodes.front().self = {};
        lose_stacks(profile, input.offset(), cause);
        while (!input.peek(1).empty()) input.skip(input.peek(1).size());
    } else {
        read_after_report(input, profile);
    }
}

}  // namespace heapscope
