#pragma once

#include "search/search.hpp"

namespace lumen {

// Sets each hit's fit, and drops an expired match that has none. `fitness` is 0 for a search by words alone.
void judge_fits(SearchResult& result, float fitness);

} // namespace lumen
