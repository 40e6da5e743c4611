#include "base/text.hpp"
#include "fixture.hpp"
#include "install/editors/document.hpp"

#include <nlohmann/json.hpp>

namespace lumen::test {
namespace {

// Written from each client's documentation, and not from its descriptor. APP stands for the platform's folder.
struct Row {
  std::string id;
  std::string file;
  std::string project_file;
  std::string key = "mcpServers";
  std::string entry = R"({"args":["serve"],"command":"/opt/lumen"})";
  std::string windows_file;
};

std::vector<Row> rows() {
  const std::string typed = R"({"args":["serve"],"command":"/opt/lumen","type":"stdio"})";
  const std::string plain = Row().entry;
  const std::string chat = R"({"args":["serve","--default-project","personal"],"command":"/opt/lumen"})";
  const std::string local = R"({"command":["/opt/lumen","serve"],"type":"local"})";
  return {
      {"amazon-q", ".aws/amazonq/mcp.json", ".amazonq/mcp.json"},
      {"antigravity", ".gemini/config/mcp_config.json", ".agents/mcp_config.json"},
      {"claude-code", ".claude.json", ".mcp.json", "mcpServers", typed},
      {"claude-desktop", "APP/Claude/claude_desktop_config.json", "", "mcpServers", chat},
      {"cline", ".cline/data/settings/cline_mcp_settings.json", ""},
      {"codex", ".codex/config.toml", ".codex/config.toml", "mcp_servers"},
      {"continue", ".continue/mcpServers/lumen.json", ".continue/mcpServers/lumen.json"},
      {"copilot-cli", ".copilot/mcp-config.json", ".github/mcp.json", "mcpServers",
       R"({"args":["serve"],"command":"/opt/lumen","tools":["*"],"type":"stdio"})"},
      {"cursor", ".cursor/mcp.json", ".cursor/mcp.json", "mcpServers",
       R"({"args":["serve","--project","${workspaceFolder}"],"command":"/opt/lumen","type":"stdio"})"},
      {"gemini-cli", ".gemini/settings.json", ".gemini/settings.json"},
      {"goose", ".config/goose/config.yaml", "", "extensions",
       R"({"args":["serve"],"cmd":"/opt/lumen","description":"Lumen memory","enabled":true,"envs":{},)"
       R"("name":"lumen","timeout":300,"type":"stdio"})",
       "APP/Block/goose/config/config.yaml"},
      {"junie", ".junie/mcp/mcp.json", ".junie/mcp/mcp.json"},
      {"kilo-code", ".config/kilo/kilo.json", ".kilo/kilo.json", "mcp", local},
      {"kiro", ".kiro/settings/mcp.json", ".kiro/settings/mcp.json"},
      {"lm-studio", ".lmstudio/mcp.json", "", "mcpServers", chat},
      {"opencode", ".config/opencode/opencode.json", "opencode.json", "mcp", local},
      {"qwen-code", ".qwen/settings.json", ".qwen/settings.json"},
      {"roo-code", "APP/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json",
       ".roo/mcp.json"},
      {"vscode", "APP/Code/User/mcp.json", ".vscode/mcp.json", "servers", typed},
      {"warp", ".warp/.mcp.json", ".warp/.mcp.json"},
      {"windsurf", ".codeium/windsurf/mcp_config.json", ".devin/mcp_config.json"},
      {"witsy", "APP/Witsy/settings.json", "", "mcpServers", chat},
      {"zed", ".config/zed/settings.json", ".zed/settings.json", "context_servers", plain, "APP/Zed/settings.json"},
  };
}

std::string file_on(Platform platform, const Row& row) {
  const bool is_windows = platform == Platform::windows;
  return replace_all(is_windows && !row.windows_file.empty() ? row.windows_file : row.file, "APP",
                     is_windows                    ? "AppData/Roaming"
                     : platform == Platform::macos ? "Library/Application Support"
                                                   : ".config");
}

std::string config_with_another_server(const Path& file, const std::string& key) {
  switch (syntax_of(file)) {
  case Syntax::toml:
    return "# mine\n[" + key + ".other]\ncommand = 'x'";
  case Syntax::yaml:
    return "# mine\n" + key + ":\n  other:\n    cmd: x\n";
  default:
    return "{\r\n\t// mine\r\n\t\"" + key + "\": {\r\n\t\t\"other\": {\"command\": \"x\"},\r\n\t},\r\n}";
  }
}

void check_install_rerun_uninstall(Home& home, const Row& row, const std::string& file) {
  const auto before = home.snapshot();
  home.request.with_approvals = false;
  home.install(row.id);
  CHECK(dump_json(Document(home.read(file), syntax_of(file)).at({row.key, "lumen"})) == row.entry);
  const Installations found = find_installations(home.clients(), home.request.project);
  REQUIRE(found.entries.size() == 1);
  CHECK(found.entries[0].file == home / file);
  CHECK(join(found.entries[0].command, " ").starts_with("/opt/lumen serve"));

  home.request.with_approvals = true;
  for (const FileReport& report : home.install(row.id).files) {
    CHECK(report.error == "");
  }
  const auto installed = home.snapshot();
  for (const FileReport& report : home.install(row.id).files) {
    CHECK(report.outcome == FileOutcome::unchanged);
  }
  CHECK(home.snapshot() == installed);
  home.uninstall(row.id);
  // Wine gives a folder's last change as its creation, so a project loses its identity there, and with it its backups.
  if (k_on_windows) {
    fs::remove_all(home.request.backup_folder);
  }
  CHECK(home.snapshot() == before);
}

} // namespace

TEST_CASE("every client takes an install, a rerun and an uninstall, on every platform") {
  for (const Platform platform : {Platform::gnu_linux, Platform::macos, Platform::windows}) {
    Home home;
    home.machine.platform = platform;
    REQUIRE(home.clients().size() == rows().size() + 1); // Cherry Studio has no file.
    for (const Row& row : rows()) {
      const std::string file = file_on(platform, row);
      CAPTURE(file);
      check_install_rerun_uninstall(home, row, file);
      home.write(file, config_with_another_server(file, row.key));
      check_install_rerun_uninstall(home, row, file);
    }
    for (const AgentClient& client : find_clients(home.machine, Sides::all).clients) {
      CHECK_MESSAGE(client.is_detected == (client.id != "cherry-studio"), client.id);
    }
  }
}

TEST_CASE("every client that has project files takes the same there") {
  Home home;
  home.request.project = home / "repo";
  for (const Row& row : rows()) {
    CAPTURE(row.id);
    if (row.project_file.empty()) {
      CHECK(home.install(row.id).files.empty());
    } else {
      check_install_rerun_uninstall(home, row, "repo/" + row.project_file);
    }
  }
}

TEST_CASE("connecting one client does not make another look installed") {
  for (const char* id : {"vscode", "gemini-cli", "antigravity"}) {
    const Home home;
    home.install(id);
    for (const AgentClient& client : find_clients(home.machine, Sides::all).clients) {
      CHECK_MESSAGE(client.is_detected == (client.id == id), client.id);
    }
  }
}

TEST_CASE("a client's file is found where its variables and its version put it") {
  struct Case {
    std::string id;
    std::string variable;
    std::string existing;
    std::string file;
  };
  for (const Case& c : std::initializer_list<Case>{
           {"claude-code", "CLAUDE_CONFIG_DIR", "", "moved/.claude.json"},
           {"codex", "CODEX_HOME", "", "moved/config.toml"},
           {"gemini-cli", "GEMINI_CLI_HOME", "", "moved/.gemini/settings.json"},
           {"cline", "CLINE_DIR", "", "moved/data/settings/cline_mcp_settings.json"},
           {"zed", "XDG_CONFIG_HOME", "", "moved/zed/settings.json"},
           {"opencode", "", ".config/opencode/opencode.jsonc", ".config/opencode/opencode.jsonc"},
           {"lm-studio", "", ".cache/lm-studio/x", ".cache/lm-studio/mcp.json"},
           {"vscode", "", ".config/VSCodium/User/x", ".config/VSCodium/User/mcp.json"},
           {"cline", "", ".config/Cursor/User/globalStorage/saoudrizwan.claude-dev/x",
            ".config/Cursor/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"}}) {
    CAPTURE(c.file);
    Home home;
    home.machine.environment.variables[c.variable] = to_utf8(home / "moved");
    home.write(c.existing.empty() ? "x" : c.existing, "");
    home.install(c.id);
    const auto entries = find_installations(home.clients(), std::nullopt).entries;
    REQUIRE(entries.size() == 1);
    CHECK(entries[0].file == home / c.file);
  }
}

TEST_CASE("LM Studio's pointer file is followed") {
  const Home home;
  home.write(".lmstudio-home-pointer", dump_json(to_utf8(home / "models")) + "\n");
  CHECK(home.install("lm-studio").files.at(0).path == home / "models/mcp.json");
}

} // namespace lumen::test
