#include "base/text.hpp"
#include "memory/prose.hpp"

#include <doctest/doctest.h>

#include <algorithm>

using namespace lumen;

using Case = std::pair<std::string_view, std::string_view>;

TEST_CASE("sentences end where a reader ends them") {
  const Case cases[] = {
      {"Use v1.2 of a.b, e.g. here. Then stop! Why?", "Use v1.2 of a.b, e.g. here.|Then stop!|Why?"},
      {"# Title\r\n- one\r\n2. two\r\n", "Title|one|two"},
      {"It is kept in the\nqueue.\nNext", "It is kept in the\nqueue.|Next"},
      {"Before\n````\n```\ncode.\n````\nAfter", "Before|After"},
      {"Run go test ./... first. Ask J. Doe.", "Run go test ./... first.|Ask J. Doe."},
      {"端口是80。好", "端口是80。|好"},
      {" \n", ""},
  };
  for (const auto& [text, want] : cases) {
    std::vector<std::string> parts;
    for (const Sentence& sentence : split_sentences(text)) {
      parts.emplace_back(sentence.text);
    }
    CHECK(join(parts, "|") == want);
  }
}

TEST_CASE("words keep identifiers whole and spell contractions out") {
  const Case cases[] = {
      {"Don’t, we can't; it's Bob's", "do|not|,|we|can|not|,|it|is|bob"},
      {"Run `--dry-run` on /v1/a.json in C++.", "run|--dry-run|on|/v1/a.json|in|c++"},
      {"$1,000 or 5% (Café)", "$1,000|or|5%|,|cafe|,"},
      {"call f() at http://a:80", "call|f|at|http://a:80"},
      {"端口是80", "端|口|是|80"},
  };
  for (const auto& [text, want] : cases) {
    std::vector<std::string> parts;
    std::ranges::transform(split_words(text), std::back_inserter(parts), &Word::folded);
    CHECK(join(parts, "|") == want);
  }
}
