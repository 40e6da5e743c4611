#include "base/format.hpp"
#include "base/text.hpp"
#include "project/anchors/citation.hpp"
#include "project/anchors/fingerprint.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

namespace lumen {
namespace {

// What becomes of a citation when one text, written with "|" between its lines, turns into another.
std::string after_edit(std::string_view before, std::string_view cited, std::string_view after) {
  Citation place = read_citation(cited);
  const LinesPrint print = print_lines(code_lines(replace_all(before, "|", "\n")), place);
  const bool holds = find_lines(code_lines(replace_all(after, "|", "\n")), print, place);
  return (holds ? "current " : "changed ") + to_text(place);
}

TEST_CASE("citations are read in the forms that tools print") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"a.ts:3-9", "a.ts:3-9"}, {"a.ts:3", "a.ts:3"},      {"a.ts:3:14", "a.ts:3"},  {"a.ts#L3-L9", "a.ts:3-9"},
      {"a.ts:3–9", "a.ts:3-9"}, {"a.ts:L3-9", "a.ts:3-9"}, {"rfc-9110", "rfc-9110"}, {"v1-2:7", "v1-2:7"},
  };
  for (const auto& [typed, want] : cases) {
    CHECK(to_text(read_citation(typed)) == want);
  }
  CHECK(read_citation("rfc-9110").first_line == 0);
}

TEST_CASE("a stored path never leaves the project") {
  CHECK(stored_path("./a//b/../c/") == "a/c");
  CHECK(stored_path("a\\b") == "a/b");
  CHECK(stored_path("a/..") == ".");
  for (const std::string_view path : {"", "/a", "a/../../b", "..\\b", "C:\\a", "~/a", "a\nb", "a\"b"}) {
    CAPTURE(path);
    CHECK_FALSE(stored_path(path));
  }
}

TEST_CASE("words that may be paths are found inside prose") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"See a/b.ts:3-4, then c.md.", "a/b.ts:3-4|c.md"},
      {"the docs and 1.5 or 10/12", ""},
      {"(in a.ts) or **b/**", "a.ts|b/"},
      {"app/[id]/page.tsx", "app/[id]/page.tsx"},
      {"https://example.com/a.ts", ""},
      {"A Dockerfile, no profile", "Dockerfile"},
      {"設定はa.tomlにある", "設定はa.tomlにある|a.toml"},
  };
  for (const auto& [text, want] : cases) {
    CHECK(join(path_words(text), "|") == want);
  }
}

TEST_CASE("cited lines are found again, or their successors") {
  CHECK(after_edit("a|b|c|d", "f:2-3", "x|a|  b||c|d") == "current f:3-5");
  CHECK(after_edit("a|b|c|d", "f:2-3", "a|c|b|d") == "changed f:2-3");
  CHECK(after_edit("a|b|c|d", "f:2-3", "x|x|a|B|new|C|d") == "changed f:4-6");
  CHECK(after_edit("a|b|c|d", "f:2-3", "") == "changed f:2-3");
  // A copy of the line elsewhere must not vouch for the one that was edited.
  CHECK(after_edit("a|n=3|b|n=3|c", "f:2", "a|n=5|b|n=3|c") == "changed f:2");
  CHECK(after_edit("a|n=3|b|n=3|c", "f:2", "x|a|n=3|b|n=5|c") == "current f:3");
  CHECK(after_edit("a|n=3|b|n=3|c", "f:4", "x|x|a|n=3|b|n=3|c") == "current f:6");
}

TEST_CASE("an edit changes a citation exactly when it falls inside it") {
  std::mt19937 random(6);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::string> lines(40);
    std::ranges::generate(lines, [&] { return formatted("x = {}", random()); });
    const std::string before = join(lines, "|");
    const size_t first = 1 + random() % 30;
    const size_t last = first + random() % 10;
    const size_t after_line = random() % 41;
    lines.insert(lines.begin() + static_cast<ptrdiff_t>(after_line), "new");
    const bool is_inside = after_line >= first && after_line < last;
    const Citation want{"f", static_cast<uint32_t>(first + (after_line < first ? 1 : 0)),
                        static_cast<uint32_t>(last + (after_line < last ? 1 : 0))};
    CHECK(after_edit(before, formatted("f:{}-{}", first, last), join(lines, "|")) ==
          (is_inside ? "changed " : "current ") + to_text(want));

    Citation place = want;
    const auto code = code_lines(join(lines, "\n"));
    const Fingerprint print{sketch_of(code), print_lines(code, place)};
    CHECK(Fingerprint::read(print.write()).lines == print.lines);
    CHECK(Fingerprint::read(print.write()).file == print.file);
  }
}

} // namespace
} // namespace lumen
