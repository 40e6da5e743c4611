#pragma once

#include "store/database.hpp"

namespace lumen {

// Lowers the memory that the connection keeps pages in, or raises it again up to its usual size.
inline void limit_page_cache(Database& database, size_t kibibytes) {
  database.exec(("PRAGMA cache_size = -" + std::to_string(std::min<size_t>(kibibytes, 8000))).c_str());
}

} // namespace lumen
