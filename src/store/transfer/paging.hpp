#pragma once

#include "store/store.hpp"

namespace lumen {

// The next rows in the order they were added, without those that a move left behind.
std::vector<Row> rows_after(Store& store, Row row, size_t limit);

// Whether an active memory has that fingerprint.
bool has_current_text(Store& store, int64_t fingerprint);

} // namespace lumen
