// The workspace of OpenClaw and the home of Hermes Agent. Both hold credentials too, so only known files are opened.
#include "base/text.hpp"
#include "transfer/markdown/readers.hpp"
#include "transfer/skills/folder.hpp"

#include <algorithm>

namespace lumen {
namespace {

// Hermes sorts them into categories.
std::vector<Path> skill_folders(const Path& folder, int depth) {
  if (skill_file_in(folder)) {
    return {folder};
  }
  std::vector<Path> found;
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(folder, none)) {
    if (depth > 0 && entry.is_directory() && !is_link(entry) && !to_utf8(entry.path().filename()).starts_with('.')) {
      found.append_range(skill_folders(entry.path(), depth - 1));
    }
  }
  std::ranges::sort(found);
  return found;
}

void read_workspace(const Path& root, bool is_hermes, const SourceOptions& options, const Intake& intake) {
  const std::string identity = identity_of(root, options.environment);
  const auto with_page = [&](const std::string& name, const std::function<void(const MarkdownPage&)>& read) {
    if (path_exists(root / to_path(name))) {
      read_page(root / to_path(name), name, identity + "/" + name, intake, read);
    }
  };
  const auto read_notes = [&](const MarkdownPage& page) {
    if (is_hermes || has_entries(page.text())) {
      read_entries(page, intake);
    } else {
      read_sections(page, sections_of(page.body()), intake, [](Record& record) { record.scope = Scope::global; });
    }
  };
  for (const std::string name : {"SOUL.md", "IDENTITY.md", "USER.md", "memories/USER.md"}) {
    with_page(name, [&](const MarkdownPage& page) {
      intake.read(name, [&]() -> std::optional<Record> {
        if (trim(page.text()).empty()) {
          return intake.leave_out("empty");
        }
        return persona_record(page, Scope::global);
      });
    });
  }
  with_page(is_hermes ? "memories/MEMORY.md" : "MEMORY.md", read_notes);
  for (const Path& file : markdown_files_in(root)) {
    if (!std::ranges::contains(std::array{"SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md"},
                               to_utf8(file.filename()))) {
      intake.leave_out("another file of the workspace, which is imported only by its own path");
    }
  }
  for (const Path& log : markdown_files_in(root / "memory")) {
    if (options.wants_everything) {
      with_page("memory/" + to_utf8(log.filename()), [&](const MarkdownPage& page) {
        read_sections(page, sections_of(page.body()), intake, [&](Record& record) {
          record.scope = Scope::global;
          record.memory.updated_at = parse_time(prefix(page.stem(), 10)).value_or(record.memory.updated_at);
        });
      });
    } else {
      intake.leave_out("a daily log, which --everything brings");
    }
  }
  for (const Path& skill : is_folder(root / "skills") ? skill_folders(root / "skills", 2) : std::vector<Path>()) {
    intake.read(to_utf8(skill.lexically_relative(root)), [&]() -> std::optional<Record> {
      if (!options.wants_everything) {
        return intake.leave_out("a skill, which --everything brings");
      }
      return skill_record(skill, Scope::global);
    });
  }
}

} // namespace

Record persona_record(const MarkdownPage& page, std::optional<Scope> scope) {
  return {.scope = scope, .document = {{.name = page.file_name(), .content = std::string(page.text())}}};
}

Record skill_record(const Path& folder, std::optional<Scope> scope) {
  return {.scope = scope, .document = {read_skill_folder(folder)}};
}

std::optional<Source> persona_workspace(const Path& folder, const SourceOptions& options) {
  for (const Path& root : {folder, folder / "workspace"}) {
    const bool is_hermes = path_exists(root / "memories" / "MEMORY.md") || path_exists(root / "memories" / "USER.md");
    if (is_hermes || path_exists(root / "SOUL.md") || path_exists(root / "IDENTITY.md")) {
      return Source{
          is_hermes ? "hermes" : "openclaw",
          is_hermes ? "Hermes Agent home" : "persona workspace",
          {},
          [root, is_hermes, &options](const Intake& intake) { read_workspace(root, is_hermes, options, intake); }};
    }
  }
  return std::nullopt;
}

} // namespace lumen
