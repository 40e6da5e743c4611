#include "store/activity.hpp"
#include "store/history/erasure.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

#include <algorithm>

using namespace lumen;

namespace {

void check_tables(Database& database, std::string_view name, std::optional<std::string> owner) {
  const Erasure erasure{.ids = {"m_000000000000"}, .project = "", .matching = "x", .contents = {"y"}};
  Eraser eraser(database, erasure, std::move(owner));
  // The last two go with the rows of document_revisions.
  SqlStatement tables = database.query(
      "SELECT DISTINCT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = "
      "'table' AND c.type = 'TEXT' AND t.name NOT IN ('memories', 'revisions', 'documents', 'document_files')");
  while (tables.step()) {
    const std::string table = tables.text(0);
    CAPTURE(table);
    const auto holder = std::ranges::find_if(
        all_holders(), [&](const Holder& one) { return one.database == name && one.table == table; });
    REQUIRE(holder != all_holders().end());
    CHECK(eraser.count(*holder) == 0);
  }
}

} // namespace

TEST_CASE("every table with a column of text is in the list that erase goes by") {
  const test::Scratch scratch;
  check_tables(Store(scratch / "memories.db").database(), "", "");
  check_tables(ActivityLog(scratch / "activity.db").database(), "activity.db", std::nullopt);
}
