#include "base/text.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace lumen;

TEST_CASE("folding drops case, width and accents, and keeps marks that make another letter") {
  const std::pair<std::string, std::string> cases[] = {
      {"Orchard", "orchard"}, {"Café", "cafe"},   {"Cafe\u0301", "cafe"}, {"ＡＰＩ", "api"},
      {"Straße", "strasse"},  {"İade", "iade"},   {"ıslak", "islak"},     {"ｶﾞｲﾄﾞ", "ガイド"},
      {"so\u00ADft", "soft"}, {"किताब", "किताब"}, {"한국어", "한국어"},   {"℃", "°c"},
  };
  for (const auto& [text, folded] : cases) {
    CHECK(fold(text) == folded);
  }
}

TEST_CASE("one line holds no line break or control character of any kind") {
  CHECK(one_line("  a\r\n\tb\u2028c\u0085d\x1b[0m \n") == "a b c d [0m");
  CHECK(one_line("bad \xff byte") == "bad \uFFFD byte");
}

TEST_CASE("cutting never splits a character or passes its size") {
  std::mt19937 random(1);
  const std::string pieces[] = {"a", " ", "ñ", "語", "🙂"};
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (auto count = random() % 30; count > 0; --count) {
      text += pieces[random() % 5];
    }
    const size_t bytes = 3 + random() % 40;
    const std::string cut = shorten(text, bytes);
    CHECK(is_valid_utf8(cut));
    CHECK(cut.size() <= bytes);
    CHECK((cut == text) == (text.size() <= bytes));
  }
}

TEST_CASE("a swap of neighbours is one edit") {
  CHECK(edit_distance("turborpeo", "turborepo") == 1);
  CHECK(edit_distance("kitten", "sitting") == 3);
  CHECK(edit_distance("", "abc") == 3);
}

TEST_CASE("suggestions name near and containing names only") {
  const std::vector<std::string> names{"Orchard", "billing", "api"};
  CHECK(suggestion("orchard-app", names) == "; did you mean 'Orchard'?");
  CHECK(suggestion("biling", names) == "; did you mean 'billing'?");
  CHECK(suggestion("zebra", names).empty());
}
