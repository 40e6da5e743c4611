#include "transfer/skills/sync.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "memory/documents/names.hpp"
#include "memory/documents/skills.hpp"
#include "transfer/skills/folder.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

Json marker_in(const Path& copy) try {
  return parse_json(read_file(copy / k_sync_marker, k_max_skill_bytes).value_or("null"));
} catch (const Error&) {
  return {};
}

// Of every file in the folder but the marker.
Json digests_in(const Path& copy) {
  Json digests = Json::object();
  for (fs::recursive_directory_iterator entry(copy), end; entry != end; ++entry) {
    const Path name = entry->path().filename();
    if (name == k_sync_marker || name == ".DS_Store" || name == "__pycache__") {
      entry.disable_recursion_pending();
    } else if (is_link(*entry) || !entry->is_directory()) {
      const bool is_plain = !is_link(*entry) && entry->is_regular_file() && entry->file_size() <= 2 * k_max_skill_bytes;
      digests[to_utf8(entry->path().lexically_relative(copy))] =
          is_plain ? formatted("{:016x}", stable_hash(read_file(entry->path()).value_or(""))) : "";
    }
  }
  return digests;
}

// As after 'lumen skill add' has taken that very folder.
bool holds_the_same(const Path& copy, const StoredDocument& skill) try {
  const StoredDocument found = read_skill_folder(copy);
  return !skill.is_removed && with_plain_lines(found.content) == skill.content &&
         std::ranges::is_permutation(found.files, skill.files);
} catch (const Error&) {
  return false;
}

// Beside the skills' folder and then moved in, so that no client loads half of one.
void write_copy(const Path& copy, const StoredDocument& skill) {
  const Path draft = fs::weakly_canonical(copy.parent_path()).parent_path() / random_id(".lumen-");
  try {
    fs::create_directories(draft);
    replace_file(draft / k_skill_file, strict_skill_text(skill), fs::perms(0644));
    for (const Attachment& file : skill.files) {
      const Path path = draft / to_path(file.path);
      fs::create_directories(path.parent_path());
      replace_file(path, file.bytes, fs::perms(file.is_executable ? 0755 : 0644));
    }
    const Json marker{{"fingerprint", skill.fingerprint}, {"files", digests_in(draft)}};
    replace_file(draft / k_sync_marker, pretty_json(marker) + "\n", fs::perms(0644));
    fs::create_directories(copy.parent_path());
    fs::remove_all(copy);
    fs::rename(draft, copy);
  } catch (...) {
    std::error_code left;
    fs::remove_all(draft, left);
    throw;
  }
}

} // namespace

SkillFolders user_skill_folders(const Environment& environment) {
  return {environment.path_or("CLAUDE_CONFIG_DIR", environment.home() / ".claude") / "skills",
          environment.home() / ".agents" / "skills"};
}

SkillFolders project_skill_folders(const Path& root) {
  return {root / ".claude" / "skills", root / ".agents" / "skills"};
}

bool is_synced(const SkillFolders& folders, std::string_view name, std::string_view fingerprint) {
  return std::ranges::all_of(folders, [&](const Path& folder) {
    return string_at(marker_in(folder / to_path(name)), "fingerprint") == fingerprint;
  });
}

Synced sync_skill(const Path& copy, const StoredDocument& skill, const std::set<std::string>& earlier,
                  bool is_dry_run) {
  if (const fs::file_status status = fs::symlink_status(copy); fs::exists(status)) {
    const Json marker = fs::is_directory(status) ? marker_in(copy) : Json();
    const std::string fingerprint(string_at(marker, "fingerprint"));
    if (!earlier.contains(fingerprint)) {
      return skill.is_removed || holds_the_same(copy, skill) ? Synced::unchanged : Synced::foreign;
    }
    const bool is_untouched = member(marker, "files") == digests_in(copy);
    if (!is_untouched && !holds_the_same(copy, skill)) {
      return Synced::edited;
    }
    if (is_untouched && !skill.is_removed && fingerprint == skill.fingerprint) {
      return Synced::unchanged;
    }
  } else if (skill.is_removed) {
    return Synced::unchanged;
  }
  if (!is_dry_run && skill.is_removed) {
    fs::remove_all(copy);
  } else if (!is_dry_run) {
    write_copy(copy, skill);
  }
  return skill.is_removed ? Synced::removed : Synced::written;
}

} // namespace lumen
