#pragma once

#include <string>
#include <string_view>

namespace lumen {

enum class DiffDetail {
  with_context, // Three lines around each change.
  changes_only, // For files that hold secrets: no context, and "…" for what a line keeps when it only grows or shrinks.
};

// The hunks of a unified diff, without the two lines that name the files; empty if the texts are equal. The work grows
// with the size of the texts times the size of the change, and past 1,000 changed lines the diff is no longer minimal.
std::string unified_diff(std::string_view before, std::string_view after, DiffDetail detail = DiffDetail::with_context);

// The same for texts that are no files, where a missing last newline is no difference.
std::string text_diff(std::string_view before, std::string_view after);

} // namespace lumen
