#include "store/transfer/paging.hpp"

namespace lumen {

std::vector<Row> rows_after(Store& store, Row row, size_t limit) {
  return store.database().rows("SELECT row FROM memories WHERE row > ? AND state != 'moved' ORDER BY row LIMIT ?", row,
                               limit);
}

bool has_current_text(Store& store, int64_t fingerprint) {
  return store.database().number("SELECT 1 FROM memories WHERE fingerprint = ? AND +state = 'active'", fingerprint) !=
         0;
}

} // namespace lumen
