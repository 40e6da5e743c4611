#pragma once

#include "lumen/memory.hpp"

#include <span>

// Short hashes by which lines and files are known again. Blank lines, indentation and line endings count for nothing.
namespace lumen {

// A line that is not blank.
struct CodeLine {
  uint64_t hash;
  uint32_t number;
};

std::vector<CodeLine> code_lines(std::string_view text);

// A sample of a file's lines. Files that share most of their lines share most of it.
using Sketch = std::array<uint16_t, 16>;

Sketch sketch_of(std::span<const CodeLine> lines);

// From 0 to 1. An empty file is like none.
double likeness(const Sketch& a, const Sketch& b);

struct LinesPrint {
  uint32_t hash = 0;
  uint32_t count = 0;  // 0 where no lines are cited.
  uint32_t copies = 0; // How often the file had these lines.

  // Of the line before them, their first, their last and the one after. They find the place again after an edit.
  std::array<uint16_t, 4> edges{};

  bool operator==(const LinesPrint&) const = default;
};

struct Fingerprint {
  Sketch file{};
  LinesPrint lines;

  // Any other text than `write` gives is read as an empty fingerprint.
  static Fingerprint read(std::string_view text);
  std::string write() const;
};

// Of the lines that `place` names, which is narrowed to those that exist and are not blank.
LinesPrint print_lines(std::span<const CodeLine> lines, Citation& place);

// Whether the file still has the lines. Moves `place` to them, or else to what most likely became of them.
bool find_lines(std::span<const CodeLine> lines, const LinesPrint& print, Citation& place);

} // namespace lumen
