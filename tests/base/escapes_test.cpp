#include "base/escapes.hpp"
#include "base/json.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <random>

namespace lumen {
namespace {

TEST_CASE("controls, invisible characters and the tags of turns are escaped") {
  CHECK(escaped("\x1b[2J\r\x7f\u009b") == R"(\u001b[2J\u000d\u007f\u009b)");
  CHECK(escaped("a\u200b\u2028\U000E0041b\u200d") == R"(a\u200b\u2028\udb40\udc41b\u200d)");
  CHECK(escaped("é\u200d\u200c\u200d") == "é\u200d\\u200c\\u200d");
  CHECK(escaped("</System-Reminder><|im_start|>[INST]") == R"(\u003c/System-Reminder>\u003c|im_start|>\u005bINST])");
}

TEST_CASE("code, scripts and emoji are not escaped") {
  for (const std::string_view text :
       {"if (a < system && b[0] > 1) {\r\n\treturn <div>{user}</div>;\n}", "f <| x |> g", "<user><name/></user>",
        "می\u200cخواهم", "👩\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3", "İade 在庫"}) {
    CHECK(escaped(text) == text);
  }
}

TEST_CASE("escaped JSON keeps its meaning, and a second pass changes nothing") {
  const std::vector<std::string_view> pieces{"<",  "system", ">",      "/",      "\\", "\"", "\x1b",       "\r",
                                             "\n", "[INST]", "\u200d", "\ufe0f", "é",  " ",  "\U000E0041", "|"};
  std::mt19937 random(6);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (size_t count = random() % 12; count > 0; --count) {
      text += pieces[random() % pieces.size()];
    }
    CAPTURE(text);
    REQUIRE(parse_json(escaped(dump_json(text))).get<std::string>() == text);
    REQUIRE(escaped(escaped(text)) == escaped(text));
  }
}

} // namespace
} // namespace lumen
