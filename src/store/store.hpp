#pragma once

#include "lumen/memory.hpp"
#include "store/database.hpp"

#include <functional>

namespace lumen {

// Where a store stands. Whatever a process has loaded from it is current while `seq` and `generation` are.
struct Head {
  int64_t seq = 0;
  int64_t generation = 0;
  int64_t index_version = 0;
  int64_t active = 0;
};

struct Revision {
  Memory memory;
  std::string change_set;
  Time changed_at{};
  bool is_away = false; // The memory was in another scope then, and has brought this revision along.
};

struct Usage {
  int64_t access_count = 0;
  std::optional<Time> last_accessed;
};

// `due` has only the tasks that are, the earliest first.
enum class Order { updated, created, oldest, importance, used, due };
inline constexpr std::array<std::string_view, 6> k_order_names{"updated",    "created", "oldest",
                                                               "importance", "used",    "due"};

// A row's place in an Order: larger keys come first, whichever store they are from.
using SortKey = std::pair<int64_t, int64_t>;

// What the brief ranks a memory by.
struct Standing {
  Row row;
  Category category;
  int importance;
  Time updated_at;
  int64_t access_count;
  std::string folder;
};

// The memories of one project, or the global ones, with their revisions. It applies no rules: the write pipeline
// does. Methods that write need a WriteTransaction.
class Store {
public:
  explicit Store(const Path& file);

  Database& database() { return m_database; }

  // Call first in each transaction. Throws `moved` if the store has been retired.
  Head head();
  void set_head(const Head& head);

  // Tells every process that has the file open to look for it anew. Undone only by a merge or move that fails.
  void set_retired(bool retired);

  std::string project_record();
  void set_project_record(std::string_view record);

  Memory at(Row row);
  std::optional<Memory> find(std::string_view id);
  std::vector<Memory> find_by_key_prefix(std::string_view start);
  std::vector<Memory> find_by_text(std::string_view title, std::string_view content);
  std::vector<std::string> ids_starting_with(std::string_view start, int limit);
  std::vector<std::string> ids_superseded_by(std::string_view id);

  // Inserts the memory and sets its row if that is 0, and otherwise replaces it.
  void put(Memory& memory);
  void add_revision(const Revision& revision, int64_t seq);

  // The `limit` revisions that end with number `last`, oldest first.
  std::vector<Revision> revisions(Row row, int last, int limit);

  // Stops when `visit` returns false.
  void for_each_row(Order order, const std::function<bool(Row, SortKey)>& visit);
  std::vector<Row> rows_updated_between(Time first, Time last);
  int64_t count_current(Time now);

  // When that count next falls by itself. Time::max() if it never does.
  Time next_expiry(Time now);

  // Current memories that lead by importance, by recency or by use: at most `limit` for each reason and category,
  // read from indexes in a time that does not depend on the size of the store.
  std::vector<Standing> leading(Time now, std::string_view folder, int limit);

  Usage usage(Row row);
  void add_usage(Row row, int64_t accesses, Time last_accessed);

private:
  Database m_database;
};

// Equal for equal title and content.
int64_t fingerprint(std::string_view title, std::string_view content);

} // namespace lumen
