#pragma once

#include "store/store.hpp"

namespace lumen {

// What is left of erased memories: hashes of their ids, contents and keys, by which an import knows them. They are in
// a file of their own, so they hold for every project and outlast the restoring of a backup.
class Tombstones {
public:
  static Path file_in(const Path& data_dir) { return data_dir / "erased.db"; }

  explicit Tombstones(const Path& data_dir);

  Database& database() { return m_database; }

  void add(const Memory& memory);
  bool has(const Memory& memory);
  bool has_id(std::string_view id);

  // The files, relative to the data folder, that rows were deleted from and that are still to be scrubbed.
  std::vector<std::string> unscrubbed();
  void add_unscrubbed(std::string_view file);
  void remove_unscrubbed(std::string_view file);

private:
  Database m_database;
};

} // namespace lumen
