// The page's data on what keeps memory alive.
#include <future>

#include "analysis/retainers/causes.h"
#include "analysis/retainers/retainers.h"
#include "render/describe/holders.h"
#include "render/page/parts.h"
#include "render/text/steps.h"

namespace heapscope {
namespace {

constexpr std::size_t most_contents = 20;

void write_holder(CompactJson& json, const Holder& holder, const Holders& among) {
    const auto write_part = [&](std::string_view words, const SourceSpan& source) {
        write_rich_text(json.key("words"), words);
        json.key("source").text(source.known() ? source.file_and_line() : "");
    };
    json.object([&] {
        json.key("retained").integer(holder.retained);
        json.key("growth").integer(holder.growth.value_or(0));
        json.key("advice").text(deserves_advice(holder, among) ? advice_for(holder.cause) : "");
        json.key("path").array(
            holder.path, [&](const Step& step) { json.object([&] { write_part(step_words(step), step.source); }); });
        json.key("contents").array(first_of(holder.contents, most_contents), [&](const Content& content) {
            json.object([&] {
                write_part(object_words(content), content.source);
                json.key("count").integer(content.count);
                json.key("retained").integer(content.bytes);
                json.key("growth").integer(content.growth);
            });
        });
    });
}

void write_ranking(CompactJson& json, Holders found) {
    found.omit_trifles();
    json.object([&] {
        write_rich_text(json.key("headline"), holders_verdict(found, {}));
        json.key("byGrowth").flag(found.growth.has_value());
        json.key("others").number(static_cast<double>(found.others));
        json.key("holders").array(found.holders, [&](const Holder& holder) { write_holder(json, holder, found); });
    });
}

}  // namespace

void write_holders(CompactJson& json, const Analysis& run) {
    auto by_size = std::async(std::launch::async, [&] { return run.holders_in(SnapshotChoice::SizeOfLargest); });
    json.array([&] {
        if (choose_snapshots(run.profile(), true).first != nullptr) {
            if (Holders grown = run.holders_in(SnapshotChoice::GrowthToLargest); !grown.holders.empty())
                write_ranking(json, std::move(grown));
        }
        write_ranking(json, by_size.get());
    });
}

}  // namespace heapscope
