#include "base/format.hpp"
#include "base/text.hpp"
#include "memory/capture.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

using namespace lumen;
using test::contains;

namespace {

// Model-written and model-labelled.
struct Exchange {
  std::string_view user;
  std::string_view assistant;
  std::string_view kinds; // Of the suggestions, in order.
  std::string_view part;  // Of the first one's content.
};

constexpr Exchange k_exchanges[] = {
    {"OK, let's go with Postgres. It has the JSON support we need.", "Sounds good, we'll use Postgres.", "decision",
     "Postgres. It has"},
    {"We decided to drop Python 3.8 because nobody runs it.", "", "decision", "because nobody"},
    {"we're moving the workers to Fly.io next quarter", "Understood.", "decision", "Fly.io"},
    {"Use zod instead of yup for validation.", "Done.", "decision", "zod"},
    {"Which queue?", "I went with SQS rather than Kafka, since the volume is low. Next I'll add tests.", "decision",
     "SQS"},
    {"No, the API runs on port 8080, not 3000.", "You're right, the API is on 8080, not 3000.", "correction",
     "port 8080"},
    {"That's wrong. Sessions live in Redis.", "Sorry about that.", "correction", "Sessions live in Redis."},
    {"Actually the staging database is shared with QA", "", "correction", "shared with QA"},
    {"We don't deploy from main anymore.", "", "correction", "deploy from main"},
    {"Always run the linter before committing.", "Will do.", "preference", "linter"},
    {"Please don’t use default exports. They make renames harder.", "", "preference", "They make renames"},
    {"I prefer small PRs. Can you split this one?", "Sure.", "preference", "small PRs."},
    {"From now on, write commit messages in the imperative.", "", "preference", "imperative"},
    {"All new endpoints must have an integration test.", "", "preference", "endpoints"},
    {"Rules:\n- never push to main\n- always squash merges", "", "preference preference", "never push"},
    {"Why does login fail?",
     "Let me look at the handler. The root cause was a stale JWKS cache. I fixed it by refreshing on an unknown key "
     "id. All tests pass.",
     "fix", "cache. I fixed it by"},
    {"", "**Root cause:** the pool was closed twice.\n\n**Fix:** guard `close()` with a flag.", "fix",
     "twice. Fix: guard"},
    {"Turns out the build broke because Docker cached an old lockfile.", "", "fix", "old lockfile"},
    {"", "The date parser assumed local time. Passing `utc=True` fixed it.", "fix", "assumed local time"},
    {"Never mock the database in tests. Also fix the upload.",
     "The upload failed because nginx caps bodies at 1 MB. I set client_max_body_size to 20m.", "preference fix",
     "mock"},
    {"No more emoji in commit messages.", "", "preference", "No more emoji"},
    {"Tailwind is fine. Let's go with it.", "", "decision", "Tailwind is fine. Let's"},
    {"Stop apologizing.", "", "preference", "apologizing"},
    {"", "Fixed the memory leak by removing the listener on unmount.", "fix", "listener"},
    {"CI is red", "I found it. The test relied on map order. I added a sort.", "fix", "map order. I added"},
    {"commit it", "Committed the fix as abc123 and pushed to the feature branch.", ""},
    {"I need to see every file that imports lodash", "I'm going to use grep.", ""},
    {"Thanks, that's great!", "You're welcome! Let me know if you need anything else.", ""},
    {"Should we use Redis or Memcached?", "We could go with Redis, or maybe Memcached.", ""},
    {"Rename foo to bar and add a test for it.", "I renamed it and added the test. Now I'll run the suite.", ""},
    {"Never mind, let's go with that.", "Okay.", ""},
    {"No, the other file.", "My mistake. Opening it now.", ""},
    {"Don't use the cache for now.", "", ""},
    {"Find the root cause of the crash in the importer.", "I'll investigate the root cause of the crash.", ""},
    {"We haven't decided on a license.", "", ""},
    {"It always crashes when I click save.", "The issue was probably a null user.", ""},
    {"```\n// Always use the pool; we decided on it\n```", "~~~\nThe root cause was a leak in the pool.\n~~~", ""},
    {"ERROR job failed because the disk is full\nCaused by: java.io.IOException: no space\n2024-05-01 never retry "
     "uploads",
     "", ""},
    {"> Always use tabs in this repo\nWhat does this mean?", "", ""},
    {"That fixed it, thanks!", "Glad the fix worked.", ""},
};

} // namespace

TEST_CASE("capture finds what lasts in an exchange, and nothing else") {
  for (const Exchange& exchange : k_exchanges) {
    CAPTURE(exchange.user);
    CAPTURE(exchange.assistant);
    const auto suggestions = suggest_memories(exchange.user, exchange.assistant);
    std::vector<std::string> kinds;
    std::ranges::transform(suggestions, std::back_inserter(kinds), &Suggestion::kind);
    CHECK(join(kinds, " ") == exchange.kinds);
    if (!suggestions.empty()) {
      CHECK_MESSAGE(contains(suggestions[0].content, exchange.part), suggestions[0].content);
    }
  }
}

TEST_CASE("a suggestion is ready to save") {
  const Suggestion want{Category::decision, "decision", "we chose SQLite", "we chose SQLite. It needs no server.", 4};
  CHECK(suggest_memories("Okay, we chose SQLite.\r\nIt needs no server. Now add the table.", "") == std::vector{want});
}

TEST_CASE("capture keeps the best few, each once") {
  std::string text = "Never edit lockfiles. Never edit lockfiles! ";
  for (int i = 0; i < 20; ++i) {
    text += formatted("Always tag build{}. ", i);
  }
  const auto suggestions = suggest_memories(text + "No, the default branch is trunk.", "");
  REQUIRE(suggestions.size() == k_max_suggestions);
  CHECK(suggestions[0].kind == "correction");
  CHECK(suggestions[1].content == "Never edit lockfiles.");
  CHECK(suggestions[2].content == "Always tag build0.");
}

TEST_CASE("any bytes give valid suggestions") {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    const Exchange& exchange = k_exchanges[random() % std::size(k_exchanges)];
    std::string text = formatted("{} {}", exchange.user, exchange.assistant);
    for (int i = 0; i < 3; ++i) {
      text[random() % text.size()] = static_cast<char>(random());
    }
    for (const Suggestion& suggestion : suggest_memories(text, text)) {
      CHECK(!suggestion.title.empty());
      CHECK(count_characters(suggestion.title) <= k_max_title_characters);
      CHECK(is_valid_utf8(suggestion.title + suggestion.content));
    }
  }
}
