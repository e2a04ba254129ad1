#include "parsers/prof/json_stacks.h"

#include <utility>

#include "parsers/grammar.h"
#include "parsers/input/pipeline.h"
#include "parsers/limits.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

using namespace grammar;

struct StackStart {
    std::size_t ends_before = 0;  // how many stacks end between the last one's start and this
    std::uint64_t centre = 0;
    Cost self;
};

bool take_stack_start(std::string_view& text, StackStart& stack) {
    const char* position = text.data();
    const char* const end = text.data() + text.size();
    const auto take = [&](std::string_view literal) {
        const bool is_there = std::string_view(position, end).starts_with(literal);
        position += is_there ? literal.size() : 0;
        return is_there;
    };
    const auto take_field = [&](std::string_view key, auto& value) {
        std::uint64_t number = 0;
        if (!take(key) || !x3::parse(position, end, natural, number)) return false;
        value = static_cast<std::remove_reference_t<decltype(value)>>(number);
        return std::cmp_less_equal(number, limits::plausible_bytes);
    };
    const bool is_whole = take_field(R"({"id": )", stack.centre) &&
                          take_field(R"(, "entries": )", stack.self.entries) &&
                          take_field(R"(, "alloc": )", stack.self.bytes) &&
                          take_field(R"(, "ticks": )", stack.self.ticks) && take(R"(, "children": [)");
    if (is_whole) text = {position, end};
    return is_whole;
}

class StackScanner {
public:
    struct Batch {
        std::vector<StackStart> starts;
        std::size_t ends_after = 0;
        std::size_t bytes_taken = 0;
        std::string rest;
    };

    /// A line has all the starts on the way to a leaf, so it is cut after any of them.
    std::string_view next_piece(Input& input) { return input.next_lines(text_, "[\n"); }

    static Batch scan(std::string_view piece) {
        constexpr std::size_t shortest_stack = 64;
        Batch batch;
        batch.starts.reserve(piece.size() / shortest_stack);
        for (std::string_view text = piece; !text.empty();) {
            if (StackStart stack{batch.ends_after}; take_stack_start(text, stack)) {
                batch.starts.push_back(stack);
                batch.ends_after = 0;
            } else if (text.starts_with("]}")) {
                text.remove_prefix(2);
                ++batch.ends_after;
            } else if (text.front() == ',' || text.front() == '\n' || text.front() == '\r' || is_blank(text.front())) {
                text.remove_prefix(1);
                continue;
            } else {
                batch.rest = piece.substr(batch.bytes_taken);
                return batch;
            }
            batch.bytes_taken = piece.size() - text.size();
        }
        batch.bytes_taken = piece.size();
        return batch;
    }

private:
    Buffer text_;
};

class StackAssembler {
public:
    StackAssembler(CallTree& tree, CentreIds& centres, std::uint64_t offset)
        : tree_(tree), centres_(centres), after_{.offset = offset} {}

    void consume(const StackScanner::Batch& batch) {
        if (!has_stopped_) {
            after_.has_stray_ends = !add_stacks(batch);
            if (!after_.has_stray_ends) after_.offset += batch.bytes_taken;
            after_.is_tree_whole = path_.empty() && !after_.has_stray_ends;
            has_stopped_ = after_.has_stray_ends || !batch.rest.empty();
        }
        if (after_.is_tree_whole || after_.text.empty()) after_.text += batch.rest;
        limits::json_text_bytes.enforce(after_.text.size());
    }

    AfterStacks finish() { return std::move(after_); }

private:
    /// False if the root ends too soon, as when a line is lost.
    bool add_stacks(const StackScanner::Batch& batch) {
        for (const StackStart& stack : batch.starts) {
            if (count_ > 0 && stack.ends_before >= path_.size()) return false;
            path_.resize(path_.size() - stack.ends_before);
            tree_.nodes.push_back({.parent = path_.empty() ? NodeId() : path_.back(),
                                   .centre = centres_[stack.centre],
                                   .self = stack.self});
            path_.emplace_back(count_++);
            limits::tree_depth.enforce(path_.size());
        }
        limits::tree_nodes.enforce(count_);
        if (batch.ends_after > path_.size()) return false;
        path_.resize(path_.size() - batch.ends_after);
        return true;
    }

    CallTree& tree_;
    CentreIds& centres_;
    std::vector<NodeId> path_;
    std::size_t count_ = 0;
    bool has_stopped_ = false;
    AfterStacks after_;
};

}  // namespace

bool starts_with_ghc_stack(std::string_view text) {
    StackStart ignored;
    return take_stack_start(text, ignored);
}

AfterStacks read_ghc_stacks(Input& input, CallTree& tree, CentreIds& centres, std::size_t threads) {
    StackAssembler assembler(tree, centres, input.offset());
    std::vector<StackScanner> scanners(threads);
    Pipeline(input, scanners, [&](const StackScanner::Batch& batch) { assembler.consume(batch); }).run();
    return assembler.finish();
}

}  // namespace heapscope
