#pragma once

#include "search/query.hpp"

namespace lumen {

// The part of a memory's content to show for a query, on one line of about `bytes` bytes, with "…" at each end that
// is cut. It is where the query's words are thickest, unless they are few and the model gives a `focus`.
std::string excerpt(std::string_view content, const Query& query, std::optional<uint32_t> focus, size_t bytes);

} // namespace lumen
