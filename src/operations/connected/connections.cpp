#include "operations/connected/connections.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/lines.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

std::vector<std::string> known_places(const Target& target, AliasKind kind) {
  std::vector<std::string> values = target.project ? target.project->values_of(kind) : std::vector<std::string>();
  if (target.workspace) {
    values.insert(values.begin(),
                  kind == AliasKind::remote ? target.workspace->remote : to_utf8(target.workspace->main_root));
  }
  std::erase(values, "");
  return values;
}

std::string first_place(const Target& target, AliasKind kind) {
  const std::vector<std::string> values = known_places(target, kind);
  return values.empty() ? "" : values.front();
}

std::vector<std::string> identities_of(const Target& target) {
  std::vector<std::string> identities;
  if (target.workspace) {
    // The second was the workspace's own until it became a repository.
    identities = {target.workspace->identity, file_identity(target.workspace->main_root)};
  } else if (target.project) {
    for (const Alias& alias : target.project->aliases) {
      identities.push_back(alias.kind == AliasKind::folder ? alias.identity : "");
    }
  }
  std::erase(identities, "");
  return identities;
}

} // namespace

std::string remote_of(const Target& target) {
  return first_place(target, AliasKind::remote);
}

bool Connections::is_for(const Entry& entry, const Target& target) const {
  if (entry.is_for_all() || !target.exists()) {
    return entry.is_for_all() == !target.exists();
  }
  const auto remotes = known_places(target, AliasKind::remote);
  const auto folders = known_places(target, AliasKind::folder);
  if ((entry.remote.empty() && entry.folder.empty()) || (remotes.empty() && folders.empty())) {
    return fold(entry.name) == fold(target.name());
  }
  const auto& [project, workspace] = std::tie(target.project, target.workspace);
  const std::vector<std::string> identities = identities_of(target);
  if (std::ranges::contains(remotes, entry.remote) || std::ranges::contains(identities, entry.identity)) {
    return true;
  }
  // A path can come to hold something unrelated, whose memories must not go to this server. So it takes more evidence.
  const bool has_folder = std::ranges::contains(folders, entry.folder);
  if (!is_known_root(entry.root_commit)) {
    const bool is_named_so = workspace && fold(workspace->file.name) == fold(entry.name);
    return has_folder && (entry.identity.empty() || identities.empty() || is_named_so) &&
           (entry.remote.empty() || remotes.empty());
  }
  // A fork has the same first commit, so only a repository without a remote is followed to another disk.
  const bool may_have_moved = entry.remote.empty() && remotes.empty() && !path_exists(to_path(entry.folder));
  return (has_folder || may_have_moved) && (workspace ? !m_kinship.held_root(*workspace, {entry.root_commit}).empty()
                                                      : project->root_commit == entry.root_commit);
}

Connections::Connections(Path config_file, const Environment& environment)
    : m_config_file(std::move(config_file)), m_environment(environment) {
  const Path file = file_beside(m_config_file);
  const std::optional<std::string> text = read_text_file(file);
  try {
    const Json entries = text ? parse_json(*text) : Json::array();
    if (!entries.is_array() ||
        !std::ranges::all_of(entries, [](const Json& entry) { return member(entry, "url").is_string(); })) {
      fail(ErrorCode::invalid, "it is not a list of connections");
    }
    for (const Json& entry : entries) {
      const auto at = [&entry](std::string_view key) { return std::string(string_at(entry, key)); };
      m_entries.push_back({at("project"),
                           at("remote"),
                           at("folder"),
                           at("identity"),
                           at("root_commit"),
                           {at("url"), at("token"), at("trusted"), member(entry, "read_only") == true}});
    }
  } catch (const Error&) {
    // The parser's own message could quote a token.
    fail(ErrorCode::damaged, "{} cannot be read; delete it and run 'lumen connect' again", to_utf8(file));
  }
}

const Connections::Entry* Connections::own_entry(const Target& target) const {
  const auto found = std::ranges::find_if(m_entries, [&](const Entry& entry) { return is_for(entry, target); });
  return found == m_entries.end() ? nullptr : &*found;
}

const Connection* Connections::find(const Target& target) const {
  const Entry* entry = own_entry(target);
  entry = entry != nullptr ? entry : own_entry({});
  return entry != nullptr && !entry->connection.url.empty() ? &entry->connection : nullptr;
}

void Connections::set(const Target& target, Connection connection) {
  std::erase_if(m_entries, [&](const Entry& entry) { return is_for(entry, target); });
  Entry entry{.name = target.name(),
              .remote = remote_of(target),
              .folder = first_place(target, AliasKind::folder),
              .root_commit = target.project ? target.project->root_commit : "",
              .connection = std::move(connection)};
  if (const auto& workspace = target.workspace) {
    entry.identity = workspace->identity;
    if (entry.root_commit.empty() && workspace->repository) {
      entry.root_commit = find_root_commit(*workspace->repository, m_environment);
    }
  }
  m_entries.push_back(std::move(entry));
  save();
}

void Connections::remove(const Target& target) {
  std::erase_if(m_entries, [&](const Entry& entry) { return is_for(entry, target); });
  save();
}

void Connections::clear() {
  m_entries.clear();
  save();
}

void Connections::save() const {
  Json entries = Json::array();
  for (const auto& [name, remote, folder, identity, root_commit, connection] : m_entries) {
    entries.push_back({{"project", name},
                       {"remote", remote},
                       {"folder", folder},
                       {"identity", identity},
                       {"root_commit", root_commit},
                       {"url", connection.url},
                       {"token", connection.token},
                       {"trusted", connection.trusted},
                       {"read_only", connection.is_read_only}});
  }
  const Path file = file_beside(m_config_file);
  create_private_folders(file.parent_path());
  if (entries.empty()) {
    fs::remove(file);
  } else {
    if (path_exists(file)) {
      fs::permissions(file, fs::perms(0600));
    }
    replace_file(file, pretty_json(entries) + "\n");
  }
  // Servers watch only the config file's time, so that calls pay nothing for a feature that they do not use.
  if (!path_exists(m_config_file)) {
    replace_file(m_config_file, "{}\n");
  }
  std::error_code is_read_only;
  fs::last_write_time(m_config_file, fs::file_time_type::clock::now(), is_read_only);
}

} // namespace lumen
