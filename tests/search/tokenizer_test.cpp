#include "base/text.hpp"
#include "search/tokenizer.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace lumen;

namespace {

std::string terms_of(std::string_view text) {
  std::vector<std::string> terms;
  tokenize(text, [&](const WordToken& token) { terms.emplace_back(token.term); });
  return join(terms, " ");
}

} // namespace

TEST_CASE("text becomes folded stems, and compounds are kept whole and in parts") {
  const std::pair<std::string, std::string> cases[] = {
      {"Invoices are QUEUED", "invoic ar queu"},
      {"parseHttpDate", "parsehttpd pars http date"},
      {"parse_http_date", "parsehttpd pars http date"},
      {"HTTPServer URLs", "httpserver http server url"},
      {"rate-limit", "ratelimit rate limit"},
      {"net/retry.cc", "net retri cc"},
      {"v2.4 utf-8", "v2.4 v 2 4 utf8 utf 8"},
      {"2026-11-05.", "20261105 2026 11 05"},
      {"a1b2c3d", "a1b2c3d"},
      {"C++ or C#", "c++ or c#"},
      {"the user's cart won’t", "the user cart won"},
      {"Café ＡＰＩ", "cafe api"},
      {"再起動", "再 起 再起 動 起動"},
      {"ｶﾞｽ", "ガ ス ガス"},
      {"ship 🚀 \"NOT\" * ^", "ship 🚀 not"},
      {"__init__", "init"},
  };
  for (const auto& [text, terms] : cases) {
    CHECK(terms_of(text) == terms);
  }
}

TEST_CASE("any bytes give valid terms with offsets inside the text") {
  std::mt19937 random(3);
  const std::string pieces[] = {"a", "B", "7", "_", "-", ".", "'", " ", "é", "\u0301", "語", "ｶﾞ", "\xff", "\xe3", "+"};
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    for (auto count = random() % 16; count > 0; --count) {
      text += pieces[random() % std::size(pieces)];
    }
    tokenize(text, [&](const WordToken& token) {
      CHECK((!token.term.empty() && is_valid_utf8(token.term)));
      CHECK((token.begin <= token.end && token.end <= text.size()));
    });
  }
}

TEST_CASE("naming a term's beginning hides none of the words that lead to it") {
  std::mt19937 random(4);
  const std::string pieces[] = {"a", "y", "B", "7",   "_",  "-",   " ",  " ",      ",",      "é",
                                "s", "o", "i", "ing", "ed", "ies", "Ａ", "\u0301", "\u00AD", "語"};
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    for (auto count = random() % 12; count > 0; --count) {
      text += pieces[random() % std::size(pieces)];
    }
    tokenize(text, [&](const WordToken& token) {
      Beginnings wanted;
      wanted.add(token.term);
      bool is_shown = false;
      tokenize(
          text, [&](const WordToken& shown) { is_shown |= shown.term == token.term && shown.begin == token.begin; },
          wanted);
      CHECK_MESSAGE(is_shown, text);
    });
  }
}
