#include "store/graph/outline.hpp"

#include "base/format.hpp"
#include "store/columns.hpp"

namespace lumen {

Outline outline_at(Store& store, Row row) {
  SqlStatement stored =
      store.database().query("SELECT id, title, tags, superseded_by, updated_at FROM memories WHERE row = ?", row);
  if (!stored.step()) {
    fail(ErrorCode::damaged, "the search index of {} names a memory that is not there; run 'lumen reindex'",
         to_utf8(store.database().path()));
  }
  return {stored.text(0), stored.text(1), tags_from_column(stored.view(2)), stored.text(3), stored.time(4)};
}

} // namespace lumen
