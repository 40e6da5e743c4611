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

} // namespace

std::string remote_of(const Target& target) {
  return first_place(target, AliasKind::remote);
}

bool Connections::Entry::is_for(const Target& target) const {
  if (is_for_all() || !target.exists()) {
    return is_for_all() == !target.exists();
  }
  const auto remotes = known_places(target, AliasKind::remote);
  const auto folders = known_places(target, AliasKind::folder);
  const bool is_only_named = (remote.empty() && folder.empty()) || (remotes.empty() && folders.empty());
  return is_only_named ? fold(name) == fold(target.name())
                       : std::ranges::count(remotes, remote) > 0 || std::ranges::count(folders, folder) > 0;
}

Connections::Connections(Path config_file) : m_config_file(std::move(config_file)) {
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
                           {at("url"), at("token"), at("trusted"), member(entry, "read_only") == true}});
    }
  } catch (const Error&) {
    // The parser's own message could quote a token.
    fail(ErrorCode::damaged, "{} cannot be read; delete it and run 'lumen connect' again", to_utf8(file));
  }
}

const Connections::Entry* Connections::own_entry(const Target& target) const {
  const auto found = std::ranges::find_if(m_entries, [&](const Entry& entry) { return entry.is_for(target); });
  return found == m_entries.end() ? nullptr : &*found;
}

const Connection* Connections::find(const Target& target) const {
  const Entry* entry = own_entry(target);
  entry = entry != nullptr ? entry : own_entry({});
  return entry != nullptr && !entry->connection.url.empty() ? &entry->connection : nullptr;
}

void Connections::set(const Target& target, Connection connection) {
  std::erase_if(m_entries, [&](const Entry& entry) { return entry.is_for(target); });
  m_entries.push_back(
      {target.name(), remote_of(target), first_place(target, AliasKind::folder), std::move(connection)});
  save();
}

void Connections::remove(const Target& target) {
  std::erase_if(m_entries, [&](const Entry& entry) { return entry.is_for(target); });
  save();
}

void Connections::clear() {
  m_entries.clear();
  save();
}

void Connections::save() const {
  Json entries = Json::array();
  for (const auto& [name, remote, folder, connection] : m_entries) {
    entries.push_back({{"project", name},
                       {"remote", remote},
                       {"folder", folder},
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
