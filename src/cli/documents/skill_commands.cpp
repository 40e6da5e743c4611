#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/documents/commands.hpp"
#include "memory/documents/names.hpp"
#include "memory/documents/skills.hpp"
#include "memory/session.hpp"
#include "transfer/skills/folder.hpp"
#include "transfer/skills/sync.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace lumen::cli {
namespace {

// The folder itself, that of a SKILL.md, or else each skill right under it.
std::vector<Path> skill_folders_at(const Path& path) {
  if (!path_exists(path)) {
    fail(ErrorCode::not_found, "there is no folder {}", quote(to_utf8(path)));
  }
  if (!is_folder(path) && fold(to_utf8(path.filename())) != fold(k_skill_file)) {
    fail(ErrorCode::invalid, "{} is neither a skill's folder nor its SKILL.md", quote(to_utf8(path)));
  }
  if (!is_folder(path)) {
    return {path.parent_path()};
  }
  std::vector<Path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (!skill_file_in(path) && skill_file_in(entry.path())) {
      folders.push_back(entry.path());
    }
  }
  std::ranges::sort(folders);
  return folders.empty() ? std::vector{path} : folders;
}

int add_skills(Invocation& invocation) {
  const std::string& typed = invocation.arguments.text("folder");
  if (typed == "-") {
    const std::string content = text_from(invocation, typed);
    invocation.given = where_to_write(invocation, DocumentKind::skill);
    invocation.given.update({{"name", skill_name(content, "")}, {"content", content}});
    return invocation.call("save_document");
  }
  std::set<std::string> names;
  return save_each(invocation, DocumentKind::skill, skill_folders_at(invocation.environment.resolve(typed)),
                   [&names](const Path& folder) -> Json {
                     const StoredDocument skill = read_skill_folder(folder);
                     if (trim(skill.content).empty() || !is_valid_utf8(skill.content)) {
                       fail(ErrorCode::invalid, "SKILL.md is empty, or is not UTF-8 or UTF-16 text");
                     }
                     if (!names.insert(skill.name).second) {
                       fail(ErrorCode::invalid, "an earlier folder's skill is called {} too; rename one", skill.name);
                     }
                     return {{"name", skill.name},
                             {"content", skill.content},
                             {"files", dump_json(attachments_to_json(skill.files))}};
                   });
}

// What a server says is checked as any other input is, since it becomes paths.
StoredDocument fetch_skill(const Invocation& invocation, const Json& listed, const std::string& scope,
                           const std::string& name) {
  StoredDocument skill{.kind = DocumentKind::skill, .name = document_name(DocumentKind::skill, name)};
  skill.is_removed = std::ranges::none_of(listed["documents"], [&](const Json& current) {
    return string_at(current, "scope") == scope && string_at(current, "name") == name;
  });
  if (!skill.is_removed) {
    const Json found = invocation.ask("get_document", {{"kind", "skill"},
                                                       {"name", name},
                                                       {"scope", scope},
                                                       {"with_files", true},
                                                       {"project", invocation.arguments.text("project")}})["document"];
    skill.content = string_at(found, "content");
    skill.files = attachments_from_json(found["files"]);
    skill.fingerprint = string_at(found, "fingerprint");
    read_skill(skill);
  }
  return skill;
}

// A clone may hold a link at .claude that leads anywhere.
SkillFolders folders_inside(const Path& root) {
  SkillFolders folders = project_skill_folders(root);
  for (const Path& folder : folders) {
    if (!is_inside(fs::weakly_canonical(folder), fs::canonical(root))) {
      fail(ErrorCode::refused, "{} is a link that leaves the project", to_utf8(folder));
    }
  }
  return folders;
}

std::string render_sync(const Json& copies, bool is_dry_run) {
  std::vector<std::string> lines;
  for (const Json& copy : copies) {
    const std::string_view outcome = string_at(copy, "outcome");
    const std::string_view folder = string_at(copy, "folder");
    if (outcome == "foreign" || outcome == "edited") {
      lines.push_back(formatted("Left alone {}: {}. To keep that text: lumen skill add FOLDER; else delete it", folder,
                                outcome == "foreign" ? "Lumen did not write it" : "it was edited there"));
    } else if (outcome != "unchanged") {
      const bool writes = outcome == "written";
      lines.push_back(formatted(
          "{} {}", is_dry_run ? (writes ? "Would write" : "Would remove") : (writes ? "Wrote" : "Removed"), folder));
    }
  }
  return !lines.empty()   ? join(lines, "\n")
         : copies.empty() ? "There is no skill to sync. 'lumen skill add FOLDER' adds one."
                          : "Every skill is synced already.";
}

int sync_skills(Invocation& invocation) {
  const std::string& project = invocation.arguments.text("project");
  const Json listed = invocation.ask("documents", {{"kind", "skill"}, {"with_earlier", true}, {"project", project}});
  std::map<std::pair<std::string, std::string>, std::set<std::string>> revisions;
  for (const Json& one : listed["earlier"]) {
    revisions[{one["scope"].get<std::string>(), one["name"].get<std::string>()}].insert(
        one["fingerprint"].get<std::string>());
  }
  std::optional<Workspace> workspace;
  invocation.service.with_session(invocation.caller, project,
                                  [&](Session& session) { workspace = session.target().workspace; });
  const bool is_dry_run = invocation.arguments.flag("dry_run");
  Json copies = Json::array();
  for (const auto& [address, earlier] : revisions) {
    const auto& [scope, name] = address;
    if (scope == "project" && !workspace) {
      print_note(formatted("lumen: skill {} is the project's; sync it from the project's folder", one_line(name)));
      continue;
    }
    const StoredDocument skill = fetch_skill(invocation, listed, scope, name);
    for (const Path& folder :
         scope == "project" ? folders_inside(workspace->root) : user_skill_folders(invocation.environment)) {
      const Path copy = folder / to_path(skill.name);
      const Synced outcome = sync_skill(copy, skill, earlier, is_dry_run);
      if (!skill.is_removed || outcome != Synced::unchanged) {
        copies.push_back(
            {{"name", name}, {"folder", to_utf8(copy)}, {"outcome", k_synced_names.at(std::to_underlying(outcome))}});
      }
    }
  }
  print(invocation.form == Form::json ? pretty_json({{"copies", copies}}) : render_sync(copies, is_dry_run));
  return 0;
}

} // namespace

std::vector<Command> skill_commands() {
  std::vector<Command> commands = document_commands(DocumentKind::skill);
  commands.insert(
      commands.begin(),
      document_command({.name = "skill add",
                        .summary = "Add or update skills from their folders",
                        .examples = "lumen skill add ./release-notes\nlumen skill add ~/.claude/skills",
                        .parameters = {{"folder", Type::text, "A skill's folder, a folder of them, or - for a SKILL.md",
                                        Parameter::Need::required}},
                        .positional = {"folder"},
                        .run = add_skills}));
  commands.push_back({.name = "skill sync",
                      .group = commands.front().group,
                      .summary = "Write the skills to the folders that clients read",
                      .examples = "lumen skill sync\nlumen skill sync --dry-run",
                      .parameters = {{"dry_run", Type::flag, "Only say what would change"},
                                     {"project", Type::text, "Name or folder; default: current"}},
                      .run = sync_skills});
  return commands;
}

} // namespace lumen::cli
