#include "install/editors/document.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

namespace lumen::test {
namespace {

struct Case {
  std::string before;
  std::string after;
};

std::string with_entry(const std::string& text, Syntax syntax) {
  Document document(text, syntax);
  document.set({"servers", "lumen"}, {{"command", "/bin/lumen"}, {"args", {"serve"}}});
  return document.text();
}

std::string without_entry(const std::string& text, Syntax syntax) {
  Document document(text, syntax);
  document.remove({"servers", "lumen"});
  return document.text();
}

void check_both_ways(Syntax syntax, std::initializer_list<Case> cases) {
  for (const Case& c : cases) {
    CAPTURE(c.before);
    CHECK(with_entry(c.before, syntax) == c.after);
    CHECK(without_entry(c.after, syntax) == c.before);
  }
}

} // namespace

TEST_CASE("a JSON entry takes the file's own layout, and leaves no trace when removed") {
  const std::string line = R"("lumen": { "command": "/bin/lumen", "args": ["serve"] })";
  check_both_ways(
      Syntax::json,
      {{"{\n\t\"servers\": {}\n}",
        "{\n\t\"servers\": {\n\t\t\"lumen\": {\n\t\t\t\"command\": \"/bin/lumen\",\n\t\t\t\"args\": "
        "[\"serve\"]\n\t\t}\n\t}\n}"},
       {"\xEF\xBB\xBF{\r\n \"servers\": {\r\n  \"a\": 1 // one\r\n }\r\n}\r\n",
        "\xEF\xBB\xBF{\r\n \"servers\": {\r\n  \"a\": 1, // one\r\n  \"lumen\": {\r\n   \"command\": "
        "\"/bin/lumen\",\r\n   \"args\": [\"serve\"]\r\n  }\r\n }\r\n}\r\n"},
       {R"({"servers":{"a":"}"}})", R"({"servers":{"a":"}", )" + line + "}}"},
       {R"({"servers":{"a":1,},})", R"({"servers":{"a":1, )" + line + ",},}"},
       {R"({"cut":"\ud83d \ud83d\ude00","servers":{}})", R"({"cut":"\ud83d \ud83d\ude00","servers":{)" + line + "}}"}});
}

TEST_CASE("removing a JSON member keeps the comments around it") {
  for (const Case& c : std::initializer_list<Case>{
           {"{\"servers\": {\n  \"lumen\": 1,\n  // b\n  \"b\": 2\n}}", "{\"servers\": {\n  // b\n  \"b\": 2\n}}"},
           {"{\"servers\": {\"a\": 1, // a\n\"lumen\": 1}}", "{\"servers\": {\"a\": 1 // a\n}}"},
           {R"({"servers": {"lumen": 1, "b": 2, "lumen": 3}})", R"({"servers": {"b": 2}})"},
           {R"({"servers": {"lu\u006den": 1 /* x */, "b": 2}})", R"({"servers": {/* x */ "b": 2}})"}}) {
    CHECK(without_entry(c.before, Syntax::json) == c.after);
  }
}

TEST_CASE("a TOML entry goes beside the other servers, in their form") {
  const std::string table = "[servers.lumen]\ncommand = \"/bin/lumen\"\nargs = [\"serve\"]";
  check_both_ways(Syntax::toml,
                  {{"", table + "\n"},
                   {"a = 1\n# end", "a = 1\n# end\n\n" + table},
                   {"[servers.a]\nx = 1\n\n# b\n[b]\n", "[servers.a]\nx = 1\n\n" + table + "\n\n# b\n[b]\n"},
                   {"s = '''\n[servers.lumen]\n'''\n", "s = '''\n[servers.lumen]\n'''\n\n" + table + "\n"},
                   {"servers = { a = {} } # c\n",
                    "servers = { a = {}, lumen = { command = \"/bin/lumen\", args = [\"serve\"] } } # c\n"}});
}

TEST_CASE("every TOML spelling of an entry is recognised") {
  for (const char* text : {"[servers.lumen]\nurl = 'u'\n[x]\n[servers.lumen.env]\nA = 'b'\n",
                           "[ \"servers\" . 'lumen' ]\nurl = 'u'\n[x]\n", "servers.lumen.url = 'u'\n[x]\n",
                           "[servers]\nlumen = { url = 'u' }\n[x]\n", "[servers]\nlumen.url = 'u'\n[x]\n"}) {
    CAPTURE(text);
    const Json root = Document(with_entry(text, Syntax::toml), Syntax::toml).root();
    CHECK(dump_json(root) == R"({"servers":{"lumen":{"args":["serve"],"command":"/bin/lumen"}},"x":{}})");
    CHECK_FALSE(contains(without_entry(text, Syntax::toml), "lumen"));
  }
}

TEST_CASE("a YAML entry takes the file's own indentation") {
  check_both_ways(
      Syntax::yaml,
      {{"servers: {} # none\nb: 1\n", "servers: # none\n  lumen:\n    command: /bin/lumen\n    args: [serve]\nb: 1\n"},
       {"---\nservers:\n    a:\n        text: |\n            # kept\n\n# b\nb:\n- 1\n",
        "---\nservers:\n    a:\n        text: |\n            # kept\n    lumen:\n        command: /bin/lumen\n        "
        "args: [serve]\n\n# b\nb:\n- 1\n"},
       {"servers: {a: it's}", "servers: {a: it's, lumen: { command: /bin/lumen, args: [serve] }}"}});
}

TEST_CASE("an edit that would change anything else is refused") {
  CHECK(contains(error_of([] { with_entry("servers: &s\n  a: 1\ncopy: *s\n", Syntax::yaml); }), "edited safely"));
  CHECK(contains(error_of([] { with_entry(R"({"servers": [1]})", Syntax::json); }), "servers must be a table"));
}

TEST_CASE("a file that does not parse is reported with its line") {
  const auto error = [](const char* text, Syntax syntax) { return error_of([&] { Document(text, syntax); }); };
  CHECK(contains(error("{\n/* a\nb */ \"a\": 1\n\"b\": 2}", Syntax::json), "line 4"));
  CHECK(contains(error("{\n/* open", Syntax::json), "line 2"));
  CHECK(contains(error("{,}", Syntax::json), "line 1"));
  CHECK(contains(error("[]", Syntax::json), "expected a table"));
  CHECK(contains(error("\xFF\xFE{", Syntax::json), "UTF-16"));
  CHECK(contains(error("a = 1\na = 2\n", Syntax::toml), "line 2"));
  CHECK(contains(error("a: 1\nb: c: d\n", Syntax::yaml), "line 2"));
  CHECK(contains(error("a: &a [*a]\n", Syntax::yaml), "too much"));
}

} // namespace lumen::test
