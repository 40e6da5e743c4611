#pragma once

#include <span>
#include <string_view>

namespace lumen {

class Database;

// A table that holds users' text, or names memories. `lumen erase` deletes those of its rows that name an erased
// memory, belong to an erased project or hold the erased text; then it rewrites the file, and its backups.
struct Holder {
  std::string_view one; // What a row is called in the preview: "proposal". Empty to leave it out.
  std::string_view many;
  std::string_view database; // A file at the top of the data folder. Empty for a table that each store has.
  std::string_view table;

  // SQL expressions over a row. One that is left empty matches nothing.
  std::string_view ids;     // Any text in which the ids of memories stand.
  std::string_view project; // In a database of its own: the project's id, or '' for global.
  std::string_view text;    // All of the row's text. It may be JSON.

  std::string_view label; // What names the row in the preview.

  // Whether the text can repeat a memory without naming it, so that erasing that memory takes the row too.
  bool may_quote = false;

  // Runs in the same transaction if rows went: drops what hangs on them, and rebuilds what is derived from them.
  void (*afterwards)(Database&) = nullptr;
};

// All but the memories themselves, their revisions and their index.
std::span<const Holder> all_holders();

// All the text of a row of `revisions`, as an SQL expression.
std::string_view text_of_revision();

} // namespace lumen
