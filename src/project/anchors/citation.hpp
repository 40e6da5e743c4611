#pragma once

#include "lumen/memory.hpp"

// Citations as people and agents write them. Nothing here looks at the disk.
namespace lumen {

// Splits "a.ts:10-20", "a.ts:10", "a.ts:10:5" and "a.ts#L10-L20" into a path, as it was typed, and lines.
// Throws if the lines start at 0 or run backwards.
Citation read_citation(std::string_view typed);

// "a.ts", "a.ts:10" or "a.ts:10-20".
std::string to_text(const Citation& citation);

// A relative path in its stored form; the project's top is ".". Absent if it is absolute, climbs out with "..", or
// holds a control character or a double quote.
std::optional<std::string> stored_path(std::string_view relative);

// The distinct words of a text that may be citations, in their order. "docs" is a word, and "docs/" is a path.
std::vector<std::string> path_words(std::string_view text);

} // namespace lumen
