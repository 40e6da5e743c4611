#include "base/text.hpp"
#include "install/hook_dialect.hpp"

#include <doctest/doctest.h>

namespace lumen::test {

TEST_CASE("each caller's input is read, and answered in its own form") {
  struct Case {
    std::string client;
    std::string input;
    std::string reply;
  };
  const std::string claude = R"({"session_id":"s","cwd":"/repo","prompt":"why"})";
  const std::string cursor =
      R"({"conversation_id":"s","workspace_roots":["/repo"],"prompt":"why","cursor_version":"3"})";
  const std::string copilot = R"({"sessionId":"s","timestamp":1,"cwd":"/repo","prompt":"why"})";
  const std::string nested = R"("hookSpecificOutput":{"additionalContext":"T","hookEventName":"UserPromptSubmit"}})";
  for (const Case& c : std::initializer_list<Case>{
           {"claude-code", claude, "{" + nested},
           {"codex", claude, "{" + nested},
           {"qwen-code", claude, "{" + nested},
           {"gemini-cli", claude, "{" + replace_all(nested, "UserPromptSubmit", "BeforeAgent")},
           {"cursor", "\xEF\xBB\xBF" + cursor, R"({"additional_context":"T","continue":true})"},
           {"claude-code", cursor, R"({"additional_context":"T","continue":true})"},
           {"claude-code", copilot, R"({"additionalContext":"T",)" + nested},
           {"vscode", copilot, R"({"additionalContext":"T",)" + nested},
           {"copilot-cli", copilot, R"({"additionalContext":"T","hookSpecificOutput":{"additionalContext":"T"}})"},
           {"", claude, "T"}}) {
    CAPTURE(c.client);
    const HookCall call(c.client, HookEvent::prompt, c.input, {});
    CHECK(call.input().conversation == "s");
    CHECK(join(call.input().folders, ",") == "/repo");
    CHECK(call.input().prompt == "why");
    CHECK(call.reply("T") == c.reply + "\n");
    CHECK(call.reply("") == "");
  }
}

TEST_CASE("a hook's text stays text") {
  const HookCall call("codex", HookEvent::session_start, R"({"source":"compact"})", {});
  CHECK(call.input().source == "compact");
  CHECK(call.reply("\"{text}\" {event}\n") ==
        R"({"hookSpecificOutput":{"additionalContext":"\"{text}\" {event}\n","hookEventName":"SessionStart"}})"
        "\n");
}

TEST_CASE("the brief that Gemini CLI puts before a prompt is no part of it") {
  const HookCall call("gemini-cli", HookEvent::prompt, R"({"prompt":"<hook_context>brief</hook_context>why"})", {});
  CHECK(call.input().prompt == "why");
}

TEST_CASE("input that cannot be read counts as empty") {
  for (const char* input : {"", "{", "[1]", R"({"cwd":4,"prompt":null,"workspace_roots":[7,""]})"}) {
    const HookCall call("claude-code", HookEvent::prompt, input, {});
    CHECK(call.input().folders.empty());
    CHECK(call.input().prompt == "");
  }
}

} // namespace lumen::test
