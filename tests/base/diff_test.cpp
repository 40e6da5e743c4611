#include "base/diff.hpp"
#include "base/text.hpp"

#include <doctest/doctest.h>

#include <random>

namespace lumen {
namespace {

// The lines of one side, which the diff holds whole when the texts are short.
std::string side_of(std::string_view diff, char other_side) {
  std::string text;
  for (const std::string_view line : split(diff, '\n')) {
    if (!line.empty() && line[0] != '@' && line[0] != other_side) {
      text.append(line.substr(1)).append("\n");
    }
  }
  return text;
}

} // namespace

TEST_CASE("a diff is in unified form") {
  CHECK(unified_diff("a\n", "a\n") == "");
  CHECK(unified_diff("", "a") == "@@ -0,0 +1 @@\n+a\n\\ No newline at end of file\n");
  CHECK(unified_diff("a\nb\nc\nd\ne\nf\ng\nh\ni\n", "A\nb\nc\nd\ne\nf\ng\nh\ni\nj\n") ==
        "@@ -1,4 +1,4 @@\n-a\n+A\n b\n c\n d\n@@ -7,3 +7,4 @@\n g\n h\n i\n+j\n");
}

TEST_CASE("a diff of changes only shows no neighbour's secret") {
  CHECK(unified_diff("{\n  \"a\": \"secret\",\n  \"b\": \"secret\"\n}\n",
                     "{\n  \"a\": \"secret\",\n  \"b\": \"secret\",\n  \"c\": 1\n}\n",
                     DiffDetail::changes_only) == "@@ -3 +3,2 @@\n-  …\n+  …,\n+  \"c\": 1\n");
}

TEST_CASE("a line that grows in two places keeps its start to itself") {
  CHECK(unified_diff("{{secret}}\n", "{{secret, a}, b}\n", DiffDetail::changes_only) ==
        "@@ -1 +1 @@\n-…}}\n+…, a}, b}\n");
}

TEST_CASE("a diff holds both random texts") {
  std::mt19937 random(1);
  const auto text = [&](size_t lines, unsigned kinds) {
    std::string made;
    for (; lines > 0; --lines) {
      made += std::to_string(random() % kinds) + "\n";
    }
    return made;
  };
  for (int round = 0; round < 300; ++round) {
    // The last round is past the limit of a minimal diff.
    const std::string before = round == 299 ? text(700, 1000000) : text(random() % 5, 3);
    const std::string after = round == 299 ? text(700, 1000000) : text(random() % 4, 3);
    if (const std::string diff = unified_diff(before, after); before != after) {
      CHECK(side_of(diff, '+') == before);
      CHECK(side_of(diff, '-') == after);
    }
  }
}

} // namespace lumen
