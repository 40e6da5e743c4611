#pragma once

#include "search/query.hpp"

namespace lumen {

// The part of a memory's content to show for a query, on one line of about `bytes` bytes, with "…" at each end that
// is cut. It is where the query's words are thickest, unless they are few and `closest` in meaning lies elsewhere.
std::string excerpt(std::string_view content, const Query& query, std::optional<TextRange> closest, size_t bytes);

} // namespace lumen
