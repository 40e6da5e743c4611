#pragma once

#include "base/json.hpp"

#include <array>
#include <map>

namespace lumen {

// From the most lenient to the strictest.
enum class Permission { allow, ask, block };
inline constexpr std::array<std::string_view, 3> k_permission_names{"allow", "ask", "block"};

constexpr std::string_view name_of(Permission permission) {
  return k_permission_names.at(static_cast<size_t>(permission));
}

// By a tool's name, or "read" or "write" for all tools of that kind.
using Permissions = std::map<std::string, Permission, std::less<>>;

// Each throws, naming the key, unless it is given allow, ask or block. Which tools there are is not known here.
Permission parse_permission(std::string_view tool, std::string_view text);
Permissions permissions_in(const Json& file);

} // namespace lumen
