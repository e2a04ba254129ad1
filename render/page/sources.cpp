// The page's data on source lines, which it has only when asked to.
#include "render/describe/annotate.h"
#include "render/page/page.h"
#include "render/page/parts.h"
#include "render/text/excerpt.h"

namespace heapscope {

void write_sources(CompactJson& json, const Analysis& run, const SourceLookup& sources) {
    constexpr std::size_t most_excerpts = 2000;
    const SourceLines found = source_lines_of(run);
    json.object([&] {
        write_table(json.key("table"), hottest_lines(found, most_page_rows, sources));
        json.key("excerpts").object([&] {
            for (const SourceLine& line : first_of(found.lines, most_excerpts)) {
                const Excerpt excerpt = excerpt_of(line.source, line.name, sources);
                if (excerpt.lines.empty()) continue;
                json.key(line.source.file_and_line()).object([&] {
                    json.key("first").integer(excerpt.first);
                    json.key("line").integer(*line.source.line());
                    json.key("lines").texts(excerpt.lines);
                });
            }
        });
    });
}

}  // namespace heapscope
