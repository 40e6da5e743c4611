#include "base/environment.hpp"

#include "base/format.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace lumen {

std::optional<std::string> Environment::get(std::string_view name) const {
  const auto found = variables.find(name);
  return found == variables.end() || found->second.empty() ? std::nullopt : std::optional(found->second);
}

Path Environment::home() const {
  const std::string_view name = k_platform == Platform::windows ? "USERPROFILE" : "HOME";
  const auto folder = get(name);
  if (!folder) {
    fail(ErrorCode::system, "the home folder is unknown; set {}", name);
  }
  return to_path(*folder);
}

Path Environment::resolve(std::string_view typed) const {
  const Path path = typed == "~"              ? home()
                    : typed.starts_with("~/") ? home() / to_path(typed.substr(2))
                                              : working_folder / to_path(typed);
  const Path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

Path Environment::path_or(std::string_view variable, const Path& usual) const {
  const auto named = get(variable);
  return named ? resolve(*named) : usual;
}

std::optional<Path> Environment::find_program(std::string_view name) const {
  constexpr bool windows = k_platform == Platform::windows;
  const std::string folders = get("PATH").value_or("");
  const std::string endings = windows ? get("PATHEXT").value_or(".EXE;.CMD;.BAT") + ";" : "";
  for (const std::string_view folder : split(folders, windows ? ';' : ':')) {
    for (const std::string_view ending : split(endings, ';')) {
      Path candidate = to_path(folder) / to_path(std::string(name).append(ending));
      std::error_code missing;
      const fs::file_status status = fs::status(candidate, missing);
      // A relative entry would run whatever a cloned repository puts there.
      if (candidate.is_absolute() && fs::is_regular_file(status) &&
          (windows || (status.permissions() & fs::perms::owner_exec) != fs::perms::none)) {
        return candidate;
      }
    }
  }
  return std::nullopt;
}

} // namespace lumen
