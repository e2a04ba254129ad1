#include "render/holder_tree.h"

#include <map>

#include "parsers/model/tree_builder.h"
#include "render/describe/holders.h"
#include "render/document/rich_text.h"
#include "render/text/steps.h"

namespace heapscope {

CallTree tree_of_holders(const Holders& found) {
    CallTree tree{.total = {.bytes = static_cast<double>(found.total)}};
    std::map<std::string, CentreId> centres;
    const auto centre_of = [&](const CostCentre& centre) {
        const auto [entry, is_new] = centres.try_emplace(centre.identity());
        return is_new ? entry->second = tree.centres.add(centre) : entry->second;
    };
    TreeBuilder builder(centre_of({"heap"}));

    for (const Holder& holder : found.holders) {
        NodeId node = root_node;
        for (const Step& step : holder.path) node = builder.child(node, centre_of({plain_text(frame_words(step))}));
        for (const Content& content : holder.contents)
            builder.self(builder.child(node, centre_of({plain_text(object_words(content)), "", content.source})))
                .bytes += static_cast<double>(content.bytes);
    }
    if (found.scattered > 0)
        builder.self(builder.child(root_node, centre_of(CostCentre::remainder("(scattered objects)")))).bytes =
            static_cast<double>(found.scattered);
    builder.finish(tree);
    return tree;
}

}  // namespace heapscope
