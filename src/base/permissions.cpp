#include "base/permissions.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "lumen/memory.hpp"

#include <nlohmann/json.hpp>

namespace lumen {

Permission parse_permission(std::string_view tool, std::string_view text) {
  const auto permission = from_name<Permission>(k_permission_names, to_lower_ascii(trim(text)));
  if (!permission) {
    fail(ErrorCode::invalid, "permissions.{} must be allow, ask or block, not {}", shorten(one_line(tool), 60),
         quote(text));
  }
  return *permission;
}

Permissions permissions_in(const Json& file) {
  const Json& table = member(file, "permissions");
  if (!table.is_null() && !table.is_object()) {
    fail(ErrorCode::invalid, R"(permissions must look like {{"forget": "ask"}})");
  }
  Permissions permissions;
  for (auto entry = table.begin(); entry != table.end(); ++entry) {
    permissions[entry.key()] =
        parse_permission(entry.key(), entry->is_string() ? entry->get<std::string>() : dump_json(*entry));
  }
  return permissions;
}

} // namespace lumen
