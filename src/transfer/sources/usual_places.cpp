#include "base/lines.hpp"
#include "base/system.hpp"
#include "transfer/sources/source.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

// Null for one that is missing or cannot be read.
Json config_in(const Path& file) try {
  return parse_json(read_text_file(file).value_or("null"));
} catch (const Error&) {
  return {};
}

class UsualPlaces {
public:
  explicit UsualPlaces(const Environment& environment) : m_environment(environment), m_home(environment.home()) {}

  std::vector<Path> all() && {
    const Json lumencore = config_in(config_folder() / "lumencore" / "config.json");
    add(chosen(string_at(member(lumencore, "config"), "dataDir"), data_folder() / "lumencore"));
    add(m_environment.path_or("ENGRAM_DATA_DIR", m_home / ".engram") / "engram.db");
    add_server_memory();
    add(m_environment.path_or("MCP_MEMORY_SQLITE_PATH", data_folder() / "mcp-memory" / "sqlite_vec.db"));
    add_basic_memory();
    add_claude_code();
    const Json openclaw = config_in(m_home / ".openclaw" / "openclaw.json");
    add(m_environment.path_or("OPENCLAW_WORKSPACE_DIR",
                              chosen(string_at(member(member(openclaw, "agents"), "defaults"), "workspace"),
                                     m_home / ".openclaw" / "workspace")));
    const Path hermes = m_environment.path_or("HERMES_HOME", k_platform == Platform::windows ? data_folder() / "hermes"
                                                                                             : m_home / ".hermes");
    if (path_exists(hermes / "SOUL.md") || is_folder(hermes / "memories")) {
      add(hermes);
    }
    return std::move(m_found);
  }

private:
  Path chosen(std::string_view path, const Path& usual) const {
    return path.empty() ? usual : m_environment.resolve(path);
  }
  Path config_folder() const {
    return k_platform == Platform::macos     ? m_home / "Library" / "Preferences"
           : k_platform == Platform::windows ? m_environment.path_or("APPDATA", m_home / "AppData" / "Roaming")
                                             : m_environment.path_or("XDG_CONFIG_HOME", m_home / ".config");
  }

  Path data_folder() const {
    return k_platform == Platform::macos     ? m_home / "Library" / "Application Support"
           : k_platform == Platform::windows ? m_environment.path_or("LOCALAPPDATA", m_home / "AppData" / "Local")
                                             : m_environment.path_or("XDG_DATA_HOME", m_home / ".local" / "share");
  }

  void add(const Path& path) {
    if (path_exists(path) && !std::ranges::contains(m_found, path)) {
      m_found.push_back(path);
    }
  }

  // Its file lies beside its script, which npx keeps in a cache.
  void add_server_memory() {
    add(m_environment.path_or("MEMORY_FILE_PATH", {}));
    std::error_code none;
    const Path cache = k_platform == Platform::windows ? data_folder() / "npm-cache" : m_home / ".npm";
    for (const auto& entry : fs::directory_iterator(cache / "_npx", none)) {
      const Path script = entry.path() / "node_modules" / "@modelcontextprotocol" / "server-memory" / "dist";
      add(script / (path_exists(script / "memory.jsonl") ? "memory.jsonl" : "memory.json"));
    }
  }

  void add_basic_memory() {
    const Path usual = m_environment.get("XDG_CONFIG_HOME")
                           ? m_environment.path_or("XDG_CONFIG_HOME", {}) / "basic-memory"
                           : m_home / ".basic-memory";
    const Json config = config_in(m_environment.path_or("BASIC_MEMORY_CONFIG_DIR", usual) / "config.json");
    for (const Json& project : member(config, "projects")) {
      add(chosen(project.is_string() ? project.get<std::string>() : std::string(string_at(project, "path")), {}));
    }
    add(m_environment.path_or("BASIC_MEMORY_HOME", m_home / "basic-memory"));
  }

  void add_claude_code() {
    const Path claude = m_environment.path_or("CLAUDE_CONFIG_DIR", m_home / ".claude");
    add(chosen(string_at(config_in(claude / "settings.json"), "autoMemoryDirectory"), {}));
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(claude / "projects", none)) {
      if (path_exists(entry.path() / "memory" / "MEMORY.md")) {
        add(claude / "projects");
      }
    }
  }

  const Environment& m_environment;
  Path m_home;
  std::vector<Path> m_found;
};

} // namespace

std::vector<Path> usual_sources(const Environment& environment) {
  return UsualPlaces(environment).all();
}

} // namespace lumen
