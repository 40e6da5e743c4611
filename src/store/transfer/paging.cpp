#include "store/transfer/paging.hpp"

namespace lumen {

std::vector<Row> rows_after(Store& store, Row row, size_t limit) {
  return store.database().rows("SELECT row FROM memories WHERE row > ? AND state != 'moved' ORDER BY row LIMIT ?", row,
                               limit);
}

} // namespace lumen
