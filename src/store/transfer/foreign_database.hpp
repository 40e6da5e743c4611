#pragma once

#include "base/files.hpp"
#include "base/json.hpp"

#include <functional>
#include <memory>

struct sqlite3;

namespace lumen {

// Another program's SQLite file, as it stands with its log when this opens it. It is only read.
class ForeignDatabase {
public:
  explicit ForeignDatabase(const Path& file);

  // False also for a view or a virtual table, which could run code that the file brings.
  bool has_column(std::string_view table, std::string_view column);

  size_t count_rows(std::string_view table);

  // In the order they were added, each as an object without its nulls and blobs. Invalid UTF-8 becomes U+FFFD. A table
  // that is missing has no rows.
  void for_each_row(std::string_view table, std::string_view columns, const std::function<void(const Json&)>& visit);

private:
  bool is_plain_table(std::string_view table);
  void run(const std::string& sql, const std::function<void(const Json&)>& visit);

  Path m_file;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
};

} // namespace lumen
