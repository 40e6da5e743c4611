#include "base/format.hpp"
#include "search/conversations/conversation_index.hpp"
#include "search/conversations/skimmer.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

#include <map>
#include <random>
#include <set>

using namespace lumen;
using namespace lumen::test;

TEST_CASE("a search covers just the project's messages since a time, as they come and go and after a rebuild") {
  const Scratch scratch;
  const Path data = scratch / "data";
  create_conversation_store(data);
  ConversationIndex index(data);
  std::mt19937 random(3);
  const auto project_of = [](int64_t conversation) { return std::string(conversation % 2 == 0 ? "even" : "odd"); };
  std::map<std::string, Utterance> standing;
  for (int round = 0; round < 6; ++round) {
    WriteTransaction transaction(index.store().database());
    for (int number = 0; number < 250; ++number) {
      Utterance message{.id = formatted("c_{}_{}", round, number),
                        .conversation = static_cast<int64_t>(random() % 5) - 2,
                        .at = from_milliseconds(static_cast<int64_t>(random() % 10)),
                        .text = random() % 20 == 0 ? "the backups" : "lunch"};
      index.store().put({.key = message.conversation, .project = project_of(message.conversation)});
      index.add(message);
      if (random() % 4 == 0) {
        index.remove(message);
      } else if (message.text != "lunch") {
        standing[message.id] = message;
      }
    }
    if (round == 4) {
      index.rebuild();
    }
    index.flush();
    transaction.commit();

    const auto project = round % 3 == 0 ? std::nullopt : std::optional(project_of(round));
    const Time since = from_milliseconds(round);
    std::set<std::string> expected;
    for (const auto& [id, message] : standing) {
      if (message.at >= since && (!project || project == project_of(message.conversation))) {
        expected.insert(id);
      }
    }
    std::set<std::string> found;
    for (const ConversationHit& hit :
         index.search({.text = "backups", .project = project, .since = since, .limit = 999, .uses_meaning = false})
             .hits) {
      found.insert(hit.message.id);
    }
    CHECK_FALSE(expected.empty());
    CHECK(found == expected);
  }
}

TEST_CASE("the last connection to the conversations leaves no log, even if it found one") {
  const Scratch scratch;
  const Path data = scratch / "data";
  const Path log = Path(conversations_file(data)) += "-wal";
  create_conversation_store(data);
  std::optional<ConversationIndex> first(data);
  REQUIRE(path_exists(log));
  std::optional<ConversationIndex> second(data);
  first.reset();
  second.reset();
  CHECK_FALSE(path_exists(log));
}

TEST_CASE("skimming prefers a text on the query's subject, without a word in common") {
  const Skimmer skimmer(meaning_of("what food does the dog like", encoder::Threads::one).value());
  CHECK(skimmer.score("Our puppy loves eating chicken") > 1.5F * skimmer.score("The compiler rejects that flag"));
  CHECK(skimmer.score("") == 0);
  CHECK(skimmer.score("of the...") == 0);
}
