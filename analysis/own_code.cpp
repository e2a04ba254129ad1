#include "analysis/own_code.h"

#include <algorithm>

#include "parsers/strings.h"

namespace heapscope {
namespace {

/// A profile does not name an info table's package. By convention, libraries keep to these roots and programs do not.
bool is_library_module(std::string_view module) {
    const std::vector<std::string_view> roots = split_words(
        "Codec Control Crypto Data Database Debug Foreign GHC Graphics Language Network Numeric Prelude System Test "
        "Text Type Unsafe");
    return std::ranges::count(roots, module.substr(0, module.find('.'))) > 0;
}

}  // namespace

bool OwnCode::made(const Band& band, const Heap& heap) const {
    std::string_view module;
    std::string_view unit;
    if (const auto* const closure = band.name.as<Name::Closure>()) {
        module = closure->object.module;
        unit = closure->object.unit;
    } else if (const auto* const info = band.name.as<Name::Info>(); info != nullptr && info->table) {
        module = info->table->module;
        unit = info->table->package;
    } else if (!band.stack.empty()) {
        module = heap.centres[band.stack.front()].module;
    }
    return includes(unit, module, band.source);
}

bool OwnCode::includes(std::string_view unit, std::string_view module, const SourceSpan& source) const {
    if (!patterns.empty())
        return Filter{patterns}.passes({module, source.known() ? std::string_view(source.text()) : ""});
    // GHC's own libraries are `-inplace` units too, so only the module tells them from a cabal project's packages.
    const bool may_be_own = contains(unit, "-inplace") || source.known();
    return unit == "main" || (may_be_own && !module.empty() && !is_library_module(module));
}

}  // namespace heapscope
