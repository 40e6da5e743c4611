#pragma once

#include "memory/prose.hpp"

#include <optional>
#include <span>

namespace lumen::evidence {

struct Quantity {
  // What it measures, such as "time", "bytes", "port" or "eur". Empty for a plain number.
  std::string_view dimension;
  double value = 0;    // In the dimension's base unit.
  double slack = 0;    // The share by which an equal value may differ: a kilobyte has 1,000 or 1,024 bytes.
  std::string literal; // For what is compared as text: a version, a date.
  size_t words = 1;    // How many it takes up.

  bool equals(const Quantity& other) const;
};

// The quantity that starts at words[at], in digits or spelt out, with its unit.
std::optional<Quantity> read_quantity(std::span<const Word> words, size_t at);

} // namespace lumen::evidence
