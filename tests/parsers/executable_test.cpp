#include "parsers/executable/symbol_names.h"
#include "support/support.h"

namespace heapscope::test {

TEST_CASE("a symbol gives its unit, module and name", "[executable]") {
    const auto parts = [](std::string_view text) {
        const auto symbol = parse_symbol(text);
        return symbol ? fmt::format("{} {} {}", symbol->unit, symbol->module, symbol->name) : "";
    };
    CHECK(parts("containerszm0zi7_DataziMapziInternal_zdwinsertzq_info") ==
          "containers-0.7 Data.Map.Internal $winsert'");
    CHECK(parts("Main_readzuall_info") == "main Main read_all");
    CHECK(parts("Main_Item_con_info") == "main Main Item");
    CHECK(parts("Main_sat_s4qM_info") == "main Main sat_s4qM");
    CHECK(parts("HUnitzm1zi6_TestziHUnit_ztzgzg_info") == "HUnit-1.6 Test.HUnit *>>");
    CHECK(parts("stg_ARR_WORDS_info").empty());
    CHECK(parts("print_info").empty());
    CHECK(z_decoded("Z3TZ2HZMZNZCz3bbUzzZZz") == "(,,)(#,#)[]:λzZz");
}

}  // namespace heapscope::test
