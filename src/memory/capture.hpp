#pragma once

#include "lumen/memory.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace lumen {

struct Suggestion {
  Category category = Category::note;
  std::string kind; // "decision", "correction", "preference" or "fix".
  std::string title;
  std::string content; // The speaker's own words, with the reason or cause where a neighbouring sentence gives it.
  int importance = 3;

  bool operator==(const Suggestion&) const = default;
};

inline constexpr size_t k_max_suggestions = 8;

// What an exchange in English holds that will still matter in a later one, best first. Takes linear time.
std::vector<Suggestion> suggest_memories(std::string_view user_text, std::string_view assistant_text);

} // namespace lumen
