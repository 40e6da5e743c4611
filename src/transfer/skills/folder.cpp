#include "transfer/skills/folder.hpp"

#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/text.hpp"
#include "memory/documents/names.hpp"
#include "memory/documents/skills.hpp"

#include <algorithm>

namespace lumen {
namespace {

bool is_no_part_of_a_skill(const std::string& name) {
  constexpr std::array<std::string_view, 7> names{".git",        ".DS_Store",    "Thumbs.db",  "desktop.ini",
                                                  "__pycache__", "node_modules", k_sync_marker};
  return std::ranges::contains(names, name);
}

void require_inside(const Path& root, const Path& file) {
  std::error_code dangling;
  if (!is_inside(fs::canonical(file, dangling), root)) {
    fail(ErrorCode::refused, "{} is a link that leaves the skill's folder", quote(to_utf8(file)));
  }
}

} // namespace

std::optional<Path> skill_file_in(const Path& folder) {
  for (const std::string_view name : {k_skill_file, std::string_view("skill.md")}) {
    if (path_exists(folder / name)) {
      return folder / name;
    }
  }
  return std::nullopt;
}

StoredDocument read_skill_folder(const Path& folder) {
  const auto main_file = skill_file_in(folder);
  if (!main_file) {
    fail(ErrorCode::not_found, "{} has no SKILL.md", quote(to_utf8(folder)));
  }
  const Path root = fs::canonical(folder);
  require_inside(root, *main_file);
  StoredDocument skill{.kind = DocumentKind::skill,
                       .content = read_text_file(*main_file, 2 * k_max_content_bytes).value_or("")};
  skill.name = skill_name(skill.content, to_utf8(root.filename()));
  size_t bytes = 0;
  for (fs::recursive_directory_iterator entry(root), end; entry != end; ++entry) {
    const std::string name = to_utf8(entry->path().filename());
    if (is_no_part_of_a_skill(name) || (entry.depth() == 0 && fold(name) == fold(k_skill_file))) {
      entry.disable_recursion_pending();
      continue;
    }
    require_inside(root, entry->path());
    if (entry->is_directory()) {
      if (is_link(*entry)) {
        fail(ErrorCode::refused, "{} is a link to a folder; put a copy in its place", quote(to_utf8(entry->path())));
      }
      continue;
    }
    const Attachment& file =
        skill.files.emplace_back(to_generic_utf8(entry->path().lexically_relative(root)),
                                 read_file(entry->path(), k_max_skill_bytes).value_or(""),
                                 (entry->status().permissions() & fs::perms::owner_exec) != fs::perms::none);
    bytes += file.bytes.size();
    if (skill.files.size() > k_max_skill_files || bytes > k_max_skill_bytes) {
      fail(ErrorCode::invalid, "skill {} is over the limit of {} files and 2 MiB", skill.name, k_max_skill_files);
    }
  }
  return skill;
}

} // namespace lumen
