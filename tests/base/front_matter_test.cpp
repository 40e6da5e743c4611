#include "base/front_matter.hpp"
#include "base/text.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <random>

using namespace lumen;

TEST_CASE("front matter gives the same fields beside an entry that is not YAML, and with CRLF") {
  const std::string fields = "Title: 'It''s: here'\nversion: 1.10\nabout: >-\n  Two\n  lines\ntags:\n- a\n- b, c\n"
                             "empty:\nmetadata:\n  type: user\nflow: [x, \"y\"]\n";
  for (const std::string odd : {"", "when: Use when: it rains\n"}) {
    for (const std::string ending : {"\n", "\r\n"}) {
      const std::string text = replace_all("---\n" + odd + fields + "--- \nBody\n---\nMore", "\n", ending);
      const FrontMatter matter(text);
      CHECK(matter.is_yaml() == odd.empty());
      CHECK(matter.text("when") == (odd.empty() ? "" : "Use when: it rains"));
      CHECK(matter.text("title") == "It's: here");
      CHECK(matter.text("version") == "1.10");
      CHECK(matter.text("about") == "Two lines");
      CHECK(matter.list("tags") == std::vector<std::string>{"a", "b, c"});
      CHECK(matter.list("flow") == std::vector<std::string>{"x", "y"});
      CHECK(matter.value("empty").is_null());
      CHECK(string_at(matter.value("metadata"), "type") == "user");
      CHECK(std::string(matter.body()) == replace_all("Body\n---\nMore", "\n", ending));
    }
  }
}

TEST_CASE("what is not YAML is read to the end of its lines") {
  const FrontMatter matter("---\nglobs: **/*.{ts,tsx},web/*.css\ntitle: [WIP] \"Cart\"\nhint: [order]\nname:tight\n"
                           "say: \"a \"b\" c\"\npaths:\n  - *.go\nmetadata:\n\ttype: a: b\nlong: a: b\n  c\n---");
  CHECK(matter.list("globs") == std::vector<std::string>{"**/*.{ts,tsx}", "web/*.css"});
  CHECK(matter.text("title") == "[WIP] \"Cart\"");
  CHECK(matter.text("hint") == "[order]");
  CHECK(matter.text("name") == "tight");
  CHECK(matter.text("say") == "a \"b\" c");
  CHECK(matter.list("paths") == std::vector<std::string>{"*.go"});
  CHECK(string_at(matter.value("metadata"), "type") == "a: b");
  CHECK(matter.text("long") == "a: b c");
}

TEST_CASE("a text without front matter is all body") {
  for (const std::string_view text :
       {"", "---", "# Title\n---\na: b\n---\n", "---\na: b\n", "---\nProse.\n---\nMore"}) {
    const FrontMatter matter(text);
    CHECK_FALSE(matter.is_present());
    CHECK(matter.body().size() == text.size());
  }
}

TEST_CASE("no spelling of the fields loses the body or a sound entry") {
  constexpr std::array pieces{"a: ", "\n", "  ", "- ", "*", "[", "]",  "{", "\"",
                              "'",   "|",  ">",  "#",  "é", ":", "\t", "&"};
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    std::string text = "---\nfirst: 1\nodd: ";
    for (size_t count = random() % 12; count > 0; --count) {
      text += pieces.at(random() % pieces.size());
    }
    text += "\n---\nBody";
    CAPTURE(text);
    const FrontMatter matter(text);
    CHECK(matter.text("first") == "1");
    CHECK(std::string(matter.body()) == "Body");
  }
}
