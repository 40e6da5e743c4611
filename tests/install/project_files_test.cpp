#include "base/text.hpp"
#include "install/project_files.hpp"
#include "lumen/error.hpp"

#include <doctest/doctest.h>

#include <array>
#include <random>

using namespace lumen;

TEST_CASE("the instruction block keeps any text around it, and a rerun changes nothing") {
  constexpr std::array<std::string_view, 7> pieces{
      "\n", "\r\n", "# Rules", " ", "é", "<!-- x -->", "`<!-- lumen:end -->`"};
  std::mt19937 random(5);
  const auto some_text = [&] {
    std::string text;
    for (size_t count = random() % 8; count > 0; --count) {
      text += pieces.at(random() % pieces.size());
    }
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    const std::string before = some_text();
    CAPTURE(before);
    const std::string once = with_instruction_block(before);
    CHECK(once.starts_with(before));
    CHECK(trim(once).ends_with("\n<!-- lumen:end -->"));
    const std::string extended = once + replace_all(some_text(), "\r", "");
    CHECK(with_instruction_block(extended) == extended);
  }
}

TEST_CASE("a marker without its partner is refused") {
  for (const char* text : {"<!-- lumen:end -->", "<!-- lumen:begin -->\nMine",
                           "<!-- lumen:begin -->\nMine\n<!-- lumen:begin -->\n<!-- lumen:end -->"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(with_instruction_block(text), Error);
  }
}
