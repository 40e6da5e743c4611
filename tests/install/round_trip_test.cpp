#include "base/text.hpp"
#include "install/editors/document.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <random>

namespace lumen::test {
namespace {

// Writes random configs, as people do, that each have a table "servers" with something in it.
class Author {
public:
  explicit Author(unsigned seed) : m_random(seed), m_step(pick({"  ", "    ", " "})) {}

  std::string config(Syntax syntax) {
    std::string text = syntax == Syntax::json   ? pick({"", "// top\n"}) + json_table("", Has::servers)
                       : syntax == Syntax::toml ? toml()
                                                : pick({"", "---\n", "# top\n"}) + yaml_table("", Has::servers);
    text = std::string(text, 0, text.find_last_not_of('\n') + 1) + pick({"", "\n", "\n\n"});
    return pick({"", "", "\xEF\xBB\xBF"}) + replace_all(text, "\n", pick({"\n", "\r\n"}));
  }

  std::string awkward_text() {
    return pick({"/opt/my apps/lumen", "C:\\Users\\Zoë\\lumen.exe", "it's \"#1\": {a}", "yes", "1.0", "a\nb", "",
                 "\x7F", "/bin/lumen", "- x", "null"});
  }

private:
  enum class Has { servers, anything };

  size_t below(size_t limit) { return m_random() % limit; }
  std::string pick(std::initializer_list<std::string> choices) { return choices.begin()[below(choices.size())]; }
  std::string key() { return "k" + std::to_string(m_keys++); }

  std::string json_table(const std::string& indent, Has has) {
    const bool is_flat = below(4) == 0;
    const size_t count = 1 + below(3);
    const size_t servers = has == Has::servers ? below(count) : count;
    std::string text = "{";
    for (size_t i = 0; i < count; ++i) {
      const std::string inner = indent + m_step;
      text += is_flat ? pick({"", " "}) : "\n" + pick({"", "", "\n", inner + "// \"lumen\": {\n"}) + inner;
      text += "\"" + (i == servers ? "servers" : key()) + pick({"\": ", "\":", "\" : "});
      text += i == servers || (m_keys < 12 && below(3) == 0)
                  ? json_table(inner, Has::anything)
                  : pick({"1.50", "null", "[]", "{ }", R"("http://a/*b*/")", R"("\"},\\")", "[1, [2,], {}]", "\"é\""});
      text += i + 1 < count ? "," : pick({"", "", ","});
      text += is_flat ? pick({"", " /* , */"}) : pick({"", "", " // },", " /* a\nb */", "  "});
    }
    return text + (is_flat ? pick({"", " "}) : "\n" + indent) + "}";
  }

  std::string toml_keys() {
    std::string text;
    for (size_t count = below(3); count > 0; --count) {
      text += pick({"", "", "\n", "# [servers.lumen]\n", m_step}) + key() + pick({" = ", "=", ".\"a.b\" = "});
      text += pick({"1", "nan", "1979-05-27", "'a\\'", R"("\"#]")", "\"\"\"\n[servers.lumen]\n\"\"\"\"",
                    "[\n  1, # ]\n  [2],\n]", "{ a = { b = '}' } }", "'''it's'''"});
      text += pick({"\n", "\n", " # it's\n"});
    }
    return text;
  }

  std::string toml() {
    std::string text = toml_keys();
    const size_t form = below(4);
    text += form == 0 ? "servers = { a = { b = 1 } }\n" : form == 1 ? "servers.a.b = 1\n" : "";
    for (int i = 0; i < 3; ++i) {
      const std::string other = pick({"[[list]]", "[" + key() + "]", "[projects.\"/a]/" + key() + "\"] # c"});
      text += pick({"", "\n", "\n# next\n"});
      text += (i != 1 || form < 2 ? other : form == 2 ? "[servers]" : "[servers.a]") + "\n";
      text += toml_keys();
    }
    return text;
  }

  std::string yaml_table(const std::string& indent, Has has) {
    const size_t count = 1 + below(3);
    const size_t servers = has == Has::servers ? below(count) : count;
    const std::string inner = indent + m_step;
    std::string text;
    for (size_t i = 0; i < count; ++i) {
      const std::string mark = pick({"", "", "\"", "'"});
      text += pick({"", "", "\n", "# lumen:\n", indent + "# it's\n"}) + indent + mark;
      text += (i == servers ? "servers" : key()) + mark + ":";
      if (i == servers && below(4) == 0) {
        text += pick({" {a: 1}\n", " { 'a': [x, \"}\"] } # c\n", " {\n" + inner + "a: 1,\n" + inner + "b: 2 }\n"});
      } else if (i == servers || (m_keys < 12 && below(3) == 0)) {
        text += pick({"\n", " # c\n"}) + yaml_table(inner, Has::anything);
      } else {
        text += pick({" 1\n", "\n", " it's # c\n", " http://a#b\n", " \"a: b\"\n", " []\n", "\n" + indent + "- a: 1\n",
                      " |-\n" + inner + "lumen: 1\n" + inner + "# text\n", " two\n" + inner + "lines\n"});
      }
    }
    return text;
  }

  std::mt19937 m_random;
  std::string m_step;
  int m_keys = 0;
};

} // namespace

TEST_CASE("random configs take an entry, take changes to it, and give their bytes back") {
  for (const Syntax syntax : {Syntax::json, Syntax::toml, Syntax::yaml}) {
    for (unsigned seed = 0; seed < 120; ++seed) {
      Author author(seed);
      const std::string original = author.config(syntax);
      CAPTURE(original);
      const KeyPath path{"servers", "lumen"};
      Document document(original, syntax);
      Json expected = document.root();
      Json& entry = expected["servers"]["lumen"];

      entry = {{"command", author.awkward_text()}, {"args", {author.awkward_text(), "serve"}}};
      document.set(path, entry);
      document.set(path / "command", entry["command"] = author.awkward_text());
      document.set(path / "timeout", entry["timeout"] = 300);
      document.set(path / "tools" / "recall" / "mode", entry["tools"]["recall"]["mode"] = "approve");
      document.set(path / "args" / k_append, "last");
      entry["args"].push_back("last");
      CHECK(Document(document.text(), syntax).root() == expected);

      document.remove(path);
      CHECK(document.text() == original);
    }
  }
}

} // namespace lumen::test
