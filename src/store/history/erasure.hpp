#pragma once

#include "store/history/holders.hpp"
#include "store/store.hpp"

#include <set>

// Finding and deleting what is erased, in one database file.
namespace lumen {

struct Erasure {
  std::set<std::string, std::less<>> ids; // These memories go from every file.

  // Besides them: all that holds `matching` in any case, or without that, all of the project.
  std::optional<std::string> project; // Its id.
  std::string matching;

  std::vector<std::string> contents; // Of those memories, for finding quotations. Not used where a project is named.
};

// Lets a connection's queries ask about an erasure, for as long as this lasts.
class Eraser {
public:
  // `owner` is a store's project id, empty for the global one, and absent for a database of another kind.
  Eraser(Database& database, const Erasure& erasure, std::optional<std::string> owner);
  Eraser(const Eraser&) = delete;
  Eraser& operator=(const Eraser&) = delete;
  ~Eraser();

  // For a store. A memory goes whole if any of its revisions holds the text.
  std::vector<Row> memory_rows();
  void delete_memory(Row row);

  size_t count(const Holder& holder);
  std::vector<Row> rows(const Holder& holder);
  std::vector<std::string> labels(const Holder& holder);
  void delete_from(const Holder& holder);

private:
  friend struct EraserFunctions;

  std::string covered(std::string_view project_column, std::string_view text) const;
  std::string condition(const Holder& holder) const;

  Database& m_database;
  const Erasure& m_erasure;
  std::optional<std::string> m_owner;
  std::vector<std::string> m_matching; // Folded: as it is, and as it stands in JSON.
  std::vector<std::string> m_contents; // Likewise.
};

// Leaves nothing of deleted rows in the file or its log. `secure_delete` alone is not enough: a page that is
// rearranged keeps old copies of its rows in its unused middle. Throws `busy` if a reader stays on an old snapshot.
void scrub(const Path& file);

} // namespace lumen
