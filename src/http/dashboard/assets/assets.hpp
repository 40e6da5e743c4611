#pragma once

#include <string_view>

namespace lumen::http {

// A file of the dashboard, as ui/build.mjs bundled it.
struct Asset {
  std::string_view name;
  std::string_view content_type;
  std::string_view bytes;
};

// Null if there is none of that name.
const Asset* find_asset(std::string_view name);

} // namespace lumen::http
