#pragma once

#include "store/database.hpp"

namespace lumen {

// Lowers the memory that the connection keeps pages in, or raises it again up to its usual size.
inline void limit_page_cache(Database& database, size_t kibibytes) {
  database.exec(("PRAGMA cache_size = -" + std::to_string(std::min<size_t>(kibibytes, 8000))).c_str());
}

// While it lives, the connection reads each page into one of a few buffers. Fresh memory costs a page fault, which
// takes longer than the read, and many processes never read a page twice.
class SmallPageCache {
public:
  explicit SmallPageCache(Database& database)
      : m_database(database), m_usual(static_cast<size_t>(-database.number("PRAGMA cache_size"))) {
    limit_page_cache(database, 200);
  }
  SmallPageCache(const SmallPageCache&) = delete;
  SmallPageCache& operator=(const SmallPageCache&) = delete;
  ~SmallPageCache() {
    try {
      limit_page_cache(m_database, m_usual);
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the connection is only slower for it.
    }
  }

private:
  Database& m_database;
  size_t m_usual;
};

} // namespace lumen
