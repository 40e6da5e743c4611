#pragma once

#include "store/store.hpp"

namespace lumen {

// What names a memory and ties it to others. Reading it costs the same however long the content is.
struct Outline {
  std::string id;
  std::string title;
  std::vector<std::string> tags;
  std::string superseded_by;
  Time updated_at{};
};

Outline outline_at(Store& store, Row row);

} // namespace lumen
