#pragma once

#include "project/target.hpp"

namespace lumen {

// How to reach one server.
struct Connection {
  std::string url; // Empty for a project that stays on this machine while all others are connected.
  std::string token;
  std::string trusted; // PEM text of a private certificate authority.
  bool is_read_only = false;
};

// What `lumen connect` has recorded, in connections.json beside config.json.
class Connections {
public:
  // A project is known by its remote or its repository, or by its name if it has no folder, and not by its id: that
  // does not outlast `lumen reset`. An entry without a name is for all other projects.
  struct Entry {
    std::string name;
    std::string remote;
    std::string folder;
    std::string identity; // See Alias.
    std::string root_commit;
    Connection connection;

    bool is_for_all() const { return name.empty(); }
  };

  static Path file_beside(const Path& config_file) { return config_file.parent_path() / "connections.json"; }

  Connections() = default;

  // Throws, naming the file, if it is there and cannot be read: to go on would save to the wrong store.
  Connections(Path config_file, const Environment& environment);

  const std::vector<Entry>& entries() const { return m_entries; }

  // The project's own entry, or null. A target that does not exist stands for all projects.
  const Entry* own_entry(const Target& target) const;

  // Null where the project's memories are on this machine.
  const Connection* find(const Target& target) const;

  // Each writes the file, readable by the user alone, and has running servers read it again.
  void set(const Target& target, Connection connection);
  void remove(const Target& target);
  void clear();

private:
  bool is_for(const Entry& entry, const Target& target) const;
  void save() const;

  Path m_config_file;
  Environment m_environment;
  Kinship m_kinship{m_environment};
  std::vector<Entry> m_entries;
};

// The project's normalised remote, from its workspace or else from the catalog. Empty if it has none.
std::string remote_of(const Target& target);

} // namespace lumen
