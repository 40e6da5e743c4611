#pragma once

#include "store/store.hpp"

// A store as it stood at an earlier time, read from its revisions. A memory counts from the date of its creation,
// which for an imported one is its source's.
namespace lumen {

// What filters ask of a revision.
struct PastFacts {
  Row row;
  State state; // `moved` while it was in another scope.
  Category category;
  int importance;
  Time updated_at;
  std::optional<Time> expires_at;
  std::string_view tags; // One to a line.
};

// The memories that have more than one revision, in order. Any other has been as it is now since its creation.
std::vector<Row> revised_rows(Store& store);

std::vector<Row> rows_created_after(Store& store, Time time);

// Shows the revisions of revised memories up to that time, a memory's later ones after its earlier ones.
void for_each_revision_until(Store& store, Time time, const std::function<void(const PastFacts&)>& visit);

// Absent if it did not exist yet.
std::optional<Memory> memory_as_of(Store& store, Row row, Time time);

// As Store::for_each_row, by the values of that time if there is one. Access counts have no history.
// It may show rows that did not exist yet.
void for_each_row_as_of(Store& store, Order order, std::optional<Time> time,
                        const std::function<bool(Row, SortKey)>& visit);

} // namespace lumen
