#pragma once

#include "search/selection.hpp"

#include <limits>

namespace lumen {

// Keeps the best-scoring rows out of a stream, after the filter: `count` current ones, and apart from them a few
// expired or superseded ones, which could otherwise crowd them out. Among equals the later rows win.
class Shortlist {
public:
  Shortlist(const Selection& selection, size_t count) : m_selection(selection), m_current(count), m_retired(5) {}

  // No lower score is worth offering: even a retired row under it could not be among the hits.
  float bar() const { return m_current.bar; }

  void offer(float score, Row row);

  void move_rows_to(std::vector<Row>& rows);

private:
  struct Best {
    explicit Best(size_t wanted) : count(wanted) {}
    void cut();

    size_t count;
    float bar = std::numeric_limits<float>::lowest();
    std::vector<std::pair<float, Row>> kept;
  };

  const Selection& m_selection;
  Best m_current;
  Best m_retired;
};

} // namespace lumen
