#include "cli/review/config_entries.hpp"

#include "base/text.hpp"
#include "memory/session.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

void set_or_prune(Document& config, KeyPath path, const Json& value) {
  if (!value.is_null()) {
    config.set(path, value);
    return;
  }
  config.remove(path);
  const auto says_nothing = [](const Json& table) {
    return table.is_object() && table.size() == (table.contains("folder") ? 1 : 0);
  };
  for (path.pop_back(); !path.empty() && says_nothing(config.at(path)); path.pop_back()) {
    config.remove(path);
  }
}

Target named_target(Session& session, const std::string& named) {
  return resolve_target_or_chat(named, session.caller(), session.library().projects(), session.library().environment());
}

} // namespace

Target config_target(const Invocation& invocation) {
  Target target;
  if (invocation.arguments.has("project")) {
    invocation.service.with_session(invocation.caller, "", [&](Session& session) {
      target = named_target(session, invocation.arguments.text("project"));
    });
  }
  return target;
}

void edit_config(const Path& file, const std::function<void(Document&)>& edit) {
  const std::string before = read_file(file).value_or("");
  std::string after;
  try {
    Document config(before, Syntax::json);
    edit(config);
    after = config.text();
  } catch (const Error& error) {
    fail(error.code(), "cannot edit {}: {}", to_utf8(file), error.what());
  }
  if (after != before) {
    create_private_folders(file.parent_path());
    replace_file(file, after);
  }
}

std::string write_config_value(const Invocation& invocation, const KeyPath& key, const Json& value) {
  const Path file = config_file_of(invocation.environment, invocation.folders);
  const auto put = [&](Document& config, KeyPath table) {
    table.insert(table.end(), key.begin(), key.end());
    set_or_prune(config, std::move(table), value);
  };
  // An entry is also found by its id alone, which works while a bad value keeps projects from being resolved.
  const std::string& named = invocation.arguments.text("project");
  bool is_done = false;
  edit_config(file, [&](Document& config) {
    is_done = named.empty() || config.at({"projects", named}).is_object();
    if (is_done) {
      put(config, named.empty() ? KeyPath() : KeyPath{"projects", named});
    }
  });
  if (is_done) {
    return named;
  }
  std::string name;
  invocation.service.with_session(invocation.caller, "", [&](Session& session) {
    ProjectDirectory& projects = session.library().projects();
    const Target target = named_target(session, named);
    const Project project = target.project     ? *target.project
                            : target.workspace ? projects.find_or_create(*target.workspace)
                                               : projects.find_or_create(target.new_name);
    name = project.name;
    const std::string found = settings_in(session.library().settings(), project, target.workspace).entry.id;
    const std::vector<std::string> folders = project.values_of(AliasKind::folder);
    const KeyPath entry{"projects", project.id};
    edit_config(file, [&](Document& config) {
      // The entry of a project that had this folder before has held so far.
      if (!found.empty() && found != project.id) {
        config.set(entry, Json(config.at({"projects", found})));
        if (!projects.with_id(found)) {
          config.remove({"projects", found});
        }
      }
      if (!value.is_null() && (target.workspace || !folders.empty())) {
        config.set(entry / "folder", target.workspace ? to_utf8(target.workspace->main_root) : folders.front());
      }
      put(config, entry);
    });
  });
  return name;
}

std::optional<std::string> permission_named(std::string_view key) {
  const size_t dot = key.find('.');
  const std::string table = to_lower_ascii(key.substr(0, dot));
  return dot != std::string_view::npos && (table == "permissions" || table == "permission")
             ? std::optional(replace_all(key.substr(dot + 1), "-", "_"))
             : std::nullopt;
}

Json describe_permission(std::string_view name, const Settings& settings, const Target& target) {
  // A group is judged as a tool of its kind that has no rule of its own. A pause is a setting of its own.
  const Operation group{.name = name, .effect = name == "read" ? Effect::read : Effect::add, .listing = Listing::tool};
  const Operation& tool = name == "read" || name == "write" ? group : operation_named(name);
  const Ruling ruling = permission_of(tool, settings, target);
  return {{"key", formatted("permissions.{}", name)},
          {"value", name_of(ruling.permission)},
          {"reads", tool.effect == Effect::read},
          {"origin", ruling.source == Ruling::Source::usual ? "default" : ruling.origin()}};
}

} // namespace lumen::cli
