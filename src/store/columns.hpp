#pragma once

#include "base/text.hpp"
#include "store/database.hpp"

namespace lumen {

// The first column of each row.
inline std::vector<std::string> texts_of(SqlStatement rows) {
  std::vector<std::string> texts;
  while (rows.step()) {
    texts.push_back(rows.text(0));
  }
  return texts;
}

// The column `tags`, which has one to a line.
inline std::vector<std::string> tags_from_column(std::string_view lines) {
  const auto tags = lines.empty() ? std::vector<std::string_view>() : split(lines, '\n');
  return {tags.begin(), tags.end()};
}

} // namespace lumen
