#pragma once

#include <sqlite3.h>

namespace lumen {

// FTS5's extension interface for a connection. Throws if it cannot be had.
fts5_api& fts5_of(sqlite3* connection);

} // namespace lumen
