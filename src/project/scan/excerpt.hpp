#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lumen::scan {

// Text from a project's files, fit for a note: on one line, at most `bytes` long, and without the credentials of an
// address or the value of a variable or option whose name says that it is secret.
std::string excerpt(std::string_view text, size_t bytes);

// "a, b, c and 4 more", without repeats and empty items.
std::string listed(const std::vector<std::string>& items, size_t most);

} // namespace lumen::scan
