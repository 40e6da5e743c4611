#pragma once

#include <string>

namespace lumen {

// JavaScript writes half of a surrogate pair where it has cut a text inside an emoji, and parse_json refuses that.
// This makes each such escape "\ufffd", so that all else in the JSON keeps its place.
void mend_surrogates(std::string& json);

} // namespace lumen
