#include "base/text.hpp"
#include "fixture.hpp"
#include "install/editors/document.hpp"

#include <nlohmann/json.hpp>

namespace lumen::test {
namespace {

std::string value_in(const Home& home, std::string_view file, const KeyPath& path) {
  return dump_json(Document(home.read(file), syntax_of(file)).at(path));
}

} // namespace

TEST_CASE("uninstall gives back the original bytes, however an empty table was spelt") {
  const std::initializer_list<std::array<const char*, 3>> cases{
      {"junie", ".junie/mcp/mcp.json", ""},
      {"junie", ".junie/mcp/mcp.json", "{ }"},
      {"junie", ".junie/mcp/mcp.json", "// later"},
      {"junie", ".junie/mcp/mcp.json", "{\n  \"mcpServers\": {\n\n  }\n}\n"},
      {"junie", ".junie/mcp/mcp.json", R"({"mcpServers": null})"},
      {"cursor", ".cursor/hooks.json", R"({"version": 1, "hooks": {"sessionStart": [ ]}})"},
      {"cursor", ".cursor/permissions.json", R"({"mcpAllowlist": []})"},
      {"goose", ".config/goose/config.yaml", "extensions:\nGOOSE_MODE: auto"},
      {"goose", ".config/goose/config.yaml", "extensions: {}\n"},
      {"codex", ".codex/config.toml", "[mcp_servers]\n"}};
  Home home;
  for (const auto& [id, file, original] : cases) {
    CAPTURE(original);
    home.write(file, original);
    const auto before = home.snapshot();
    for (const char* program : {"/old/lumen", "/new/lumen"}) {
      home.request.command = {program};
      home.install(id);
      CHECK(contains(home.read(file), "lumen"));
      CHECK(home.read(file + std::string(".lumen.bak")) == original);
    }
    home.uninstall(id);
    CHECK(home.snapshot() == before);
  }
}

TEST_CASE("uninstall keeps what changed after the install") {
  const Home home;
  home.write(".claude.json", "{\n  \"starts\": 1\n}\n");
  home.install("claude-code");
  home.write(".claude.json", replace_all(home.read(".claude.json"), "\"starts\": 1", "\"starts\": 2"));
  home.uninstall("claude-code");
  CHECK(home.read(".claude.json") == "{\n  \"starts\": 2\n}\n");
}

TEST_CASE("a rerun updates the command and keeps what the user added to the entry") {
  Home home;
  home.request.with_approvals = false;
  home.write(".config/goose/config.yaml", "extensions:\n  lumen:\n    enabled: false # for now\n    cmd: /old/lumen\n");
  home.install("goose");
  CHECK(home.read(".config/goose/config.yaml")
            .starts_with("extensions:\n  lumen:\n    enabled: false # for now\n    cmd: /opt/lumen\n"));

  const std::string cline = ".cline/data/settings/cline_mcp_settings.json";
  home.write(cline, R"({"mcpServers": {"lumen": {"transport": {"type": "stdio", "command": "old", "env": {}}}}})");
  home.install("cline");
  CHECK(value_in(home, cline, {"mcpServers", "lumen"}) ==
        R"({"transport":{"args":["serve"],"command":"/opt/lumen","env":{},"type":"stdio"}})");
}

TEST_CASE("an entry of another kind is replaced whole") {
  Home home;
  home.request.with_approvals = false;
  for (const char* old : {R"({"url": "http://localhost:1", "args": ["x"]})", R"({"command": {"path": "lumen"}})"}) {
    home.write(".config/zed/settings.json", R"({"context_servers": {"lumen": )" + std::string(old) + "}}");
    home.install("zed");
    CHECK(value_in(home, ".config/zed/settings.json", {"context_servers", "lumen"}) ==
          R"({"args":["serve"],"command":"/opt/lumen"})");
  }
}

TEST_CASE("an entry that install did not write outlives any installs, and uninstall puts it back") {
  const std::string file = ".cursor/mcp.json";
  for (const std::string entry : {R"({"headers":{"Authorization":"Bearer once"},"url":"http://desk:4318/mcp"})",
                                  R"({"args":["lumen-ai","serve"],"command":"uvx"})"}) {
    Home home;
    const std::string original = R"({"starts": 1, "mcpServers": {"lumen": )" + entry + "}}";
    home.write(file, original);
    const auto before = home.snapshot();
    CHECK(contains(home.uninstall("cursor").notes.at(0), "so it stays"));
    CHECK(contains(home.install("cursor").notes.at(0), "puts back"));
    home.uninstall("cursor");
    CHECK(home.snapshot() == before);

    home.install("cursor");
    home.write(file, replace_all(home.read(file), R"("starts": 1)", R"("starts": 2)"));
    home.request.command = {"/new/lumen"};
    home.install("cursor");
    CHECK(value_in(home, file, {"mcpServers", "lumen", "command"}) == R"("/new/lumen")");
    home.uninstall("cursor");
    CHECK(value_in(home, file, {}) == R"({"mcpServers":{"lumen":)" + entry + R"(},"starts":2})");
  }
}

TEST_CASE("an entry that the user wrote over Lumen's is backed up before it is replaced") {
  const Home home;
  const std::string file = ".junie/mcp/mcp.json";
  const std::string own = R"({"mcpServers": {"lumen": {"url": "http://desk:4318/mcp"}}})";
  home.write(file, R"({"mcpServers": {}})");
  home.install("junie");
  home.write(file, own);
  home.install("junie");
  home.uninstall("junie");
  CHECK(home.read(file) == own);
}

TEST_CASE("Warp's entry goes under the key that the file uses") {
  const Home home;
  home.write(".warp/.mcp.json", R"({"mcp": {"servers": {}}})");
  home.install("warp");
  CHECK(value_in(home, ".warp/.mcp.json", {"mcp", "servers", "lumen", "command"}) == R"("/opt/lumen")");
}

TEST_CASE("hooks and approvals go beside the user's own") {
  Home home;
  const std::string file = ".claude/settings.json";
  home.write(file, R"({"permissions": {"allow": ["mcp__lumen__forget"]},
    "hooks": {"SessionStart": [{"hooks": [{"command": "other hook session-start --client claude-code"}]}]}})");
  home.install("claude-code");
  home.request.command = {"/my apps/lumen"};
  home.install("claude-code");
  CHECK(value_in(home, file, {"permissions", "allow"}) ==
        R"(["mcp__lumen__forget","mcp__lumen__recall","mcp__lumen__remember"])");
  CHECK(
      value_in(home, file, {"hooks", "UserPromptSubmit"}) ==
      R"([{"hooks":[{"command":"'/my apps/lumen' hook prompt --client claude-code","timeout":10,"type":"command"}]}])");

  Document edited(home.read(file), Syntax::json);
  edited.set({"hooks", "SessionStart", "1", "hooks", k_append}, {{"command", "mine"}});
  home.write(file, edited.text());
  home.uninstall("claude-code");
  CHECK(value_in(home, file, {}) ==
        R"({"hooks":{"SessionStart":[{"hooks":[{"command":"other hook session-start --client claude-code"}]},)"
        R"({"hooks":[{"command":"mine"}]}]},"permissions":{"allow":["mcp__lumen__forget"]}})");
}

TEST_CASE("approval never overrides a decision, and never goes into a shared file") {
  Home home;
  home.write(".config/kilo/kilo.json", R"({"permission": {"lumen_remember": "deny"}})");
  home.install("kilo-code");
  CHECK(value_in(home, ".config/kilo/kilo.json", {"permission"}) ==
        R"({"lumen_recall":"allow","lumen_remember":"deny"})");
  home.write(".config/kilo/kilo.json", R"({"permission": "ask"})");
  CHECK(home.install("kilo-code").files.at(0).outcome == FileOutcome::changed);
  CHECK(value_in(home, ".config/kilo/kilo.json", {"permission"}) == R"("ask")");
  home.install("cursor");
  CHECK(home.read(".cursor/permissions.json") == "no file");

  home.request.project = home / "repo";
  home.install("kiro");
  CHECK_FALSE(contains(home.read("repo/.kiro/settings/mcp.json"), "recall"));
}

TEST_CASE("a link, a mode and a dry run leave the file what it was" * doctest::skip(k_on_windows)) {
  Home home;
  const Path real = home.write("dotfiles/zed.json", "{}");
  fs::permissions(real, fs::perms(0664));
  fs::create_directories(home / ".config/zed");
  fs::create_symlink(real, home / ".config/zed/settings.json");
  fs::create_symlink(home.write("precious", "kept"), home / ".config/zed/settings.json.lumen.bak");

  home.request.mode = WriteMode::dry_run;
  CHECK(contains(home.install("zed").files.at(0).diff, "+      \"command\": \"/opt/lumen\",\n"));
  CHECK(home.read("dotfiles/zed.json") == "{}");

  home.request.mode = WriteMode::write;
  const Path backup = home.install("zed").files.at(0).backup.value();
  CHECK(contains(home.read("dotfiles/zed.json"), "/opt/lumen"));
  CHECK(fs::status(real).permissions() == fs::perms(0664));
  CHECK(fs::status(backup).permissions() == fs::perms(0600));
  CHECK(home.read("precious") == "kept");
}

TEST_CASE("a file that is broken or read-only is left alone, and the client's other files are done") {
  const Home home;
  home.write(".codex/hooks.json", "{\n  \"hooks\": {\n}");
  const ClientReport report = home.install("codex");
  CHECK(report.files.at(0).outcome == FileOutcome::created);
  CHECK(contains(report.files.at(1).error, "line 3"));
  CHECK(home.read(".codex/hooks.json") == "{\n  \"hooks\": {\n}");
  CHECK(find_installations(home.clients(), std::nullopt).unreadable.at(0).file == home / ".codex/hooks.json");

  fs::permissions(home.write(".junie/mcp/mcp.json", "{}"), fs::perms(0444));
  CHECK(contains(home.install("junie").files.at(0).error, "read-only"));
}

TEST_CASE("a lock that a client left behind is taken over") {
  const Home home;
  fs::create_directories(home / ".claude.json.lock");
  std::error_code error;
  fs::last_write_time(home / ".claude.json.lock", fs::file_time_type::clock::now() - std::chrono::minutes(1), error);
  CHECK(home.install("claude-code").files.at(0).outcome == FileOutcome::created);
  CHECK_FALSE(path_exists(home / ".claude.json.lock"));
}

TEST_CASE("a path that the client would misread is refused") {
  Home home;
  home.request.command = {"/my apps/$x/lumen"};
  CHECK(contains(home.install("witsy").files.at(0).error, "' '"));
  CHECK(contains(home.install("gemini-cli").files.at(0).error, "'$'"));
  CHECK(home.snapshot().empty());
}

TEST_CASE("an unknown client gets a suggestion") {
  CHECK(contains(error_of([] { Home().install("curser"); }), "did you mean 'cursor'"));
}

} // namespace lumen::test
