#pragma once

#include "search/index.hpp"

namespace lumen {

// What a memory must be like to be listed or recalled, apart from its state.
struct Filter {
  std::optional<Category> category;
  std::vector<std::string> tags; // All of them.
  int min_importance = 1;
  std::optional<Time> since; // Both are of its last update, and inclusive.
  std::optional<Time> until;
  std::vector<std::string> paths; // It cites one of them, something inside one, or a folder around one.
  std::optional<Time> as_of;      // Takes each memory as it stood then, its state included.
};

// Where a memory stands at some moment.
enum class Status { current, expired, superseded, trashed, done, absent };
inline constexpr std::array<std::string_view, 5> k_status_names{"current", "expired", "superseded", "trashed", "done"};

constexpr Status status_of(State state, bool is_expired) {
  switch (state) {
  case State::active:
    return is_expired ? Status::expired : Status::current;
  case State::superseded:
    return Status::superseded;
  case State::trashed:
    return Status::trashed;
  case State::done:
    return Status::done;
  default:
    return Status::absent;
  }
}

// A filter made ready to test the rows of one index, which has caught up with the current transaction.
class Selection {
public:
  Selection(Index& index, const Filter& filter, Time now);

  // `absent` for a row that the filter leaves out.
  Status status(Row row) const;

  // The row's memory, as of the filter's time.
  Memory memory(Row row) const;

  // How many rows have each status.
  std::array<size_t, k_status_names.size() + 1> count() const;

private:
  void require(const std::vector<Row>& rows);

  Store& m_store;
  const PackedTable<RowFacts>& m_facts;
  const Filter& m_filter;
  Time m_now;
  std::vector<uint8_t> m_conditions_met; // For each row, of the conditions that its facts cannot answer.
  uint8_t m_conditions = 0;
  std::vector<Status> m_past; // For each row, where the filter has a time.
};

} // namespace lumen
