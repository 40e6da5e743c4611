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
  // A project is known by its remote or its folder, or by its name if it has neither, and not by its id: that does not
  // outlast `lumen reset`. An entry with none of the three is for all other projects.
  struct Entry {
    std::string name;
    std::string remote;
    std::string folder;
    Connection connection;

    bool is_for_all() const { return name.empty(); }
    bool is_for(const Target& target) const;
  };

  static Path file_beside(const Path& config_file) { return config_file.parent_path() / "connections.json"; }

  Connections() = default;

  // Throws, naming the file, if it is there and cannot be read: to go on would save to the wrong store.
  explicit Connections(Path config_file);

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
  void save() const;

  Path m_config_file;
  std::vector<Entry> m_entries;
};

// The project's normalised remote, from its workspace or else from the catalog. Empty if it has none.
std::string remote_of(const Target& target);

} // namespace lumen
