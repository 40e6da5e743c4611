#include "base/format.hpp"
#include "base/parameters.hpp"
#include "base/text.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace lumen;

namespace {

constexpr std::array<std::string_view, 2> k_colours{"red", "green"};

// The one argument that is read from `json`, as text, or else the error.
std::string read_one(std::string_view json) {
  const Parameter parameters[] = {
      {.name = "title", .type = Type::text, .alias = "name"},
      {.name = "colour", .type = Type::choice, .choices = k_colours},
      {"tags", Type::list},
      {.name = "stars", .type = Type::integer, .least = 1, .most = 5},
      {"limit", Type::integer},
      {.name = "share", .type = Type::number, .most = 1},
      {"dry_run", Type::flag},
      {"since", Type::past_time},
      {"until", Type::until_time},
      {"ends_at", Type::future_time},
  };
  try {
    const Arguments read = read_arguments(parameters, parse_json(json), *parse_time("2027-01-10"), Misspelt::refuse);
    std::string text = read.text("title") + read.text("colour") + join(read.list("tags"), "|");
    for (const std::string_view name : {"stars", "limit", "share"}) {
      text += read.has(name) ? formatted("{}", *read.number(name)) : "";
    }
    for (const std::string_view name : {"since", "until", "ends_at"}) {
      text += !read.has(name) ? "" : read.time(name) == Time::max() ? "never" : format_time(*read.time(name));
    }
    text += !read.has("dry_run") ? "" : read.flag("dry_run") ? "yes" : "no";
    return read.unknown.empty() ? text : text + " ignoring " + join(read.unknown, "|");
  } catch (const Error& error) {
    return error.what();
  }
}

} // namespace

TEST_CASE("arguments are read as clients send them") {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"title": 404})", "404"},
      {R"({"name": " a "})", " a "},
      {R"({"title": "a", "name": "b"})", "a ignoring name"},
      {R"({"title": null, "colour": "", "tags": [], "stars": "null", "mood": {}})", ""},
      {R"({"colour": " Green"})", "green"},
      {R"({"tags": "a, b c,"})", "a|b c"},
      {R"({"tags": "[\"a,b\", 7, null]"})", "a,b|7"},
      {R"({"stars": " 4"})", "4"},
      {R"({"stars": 5.0})", "5"},
      {R"({"limit": 1e30})", "2147483647"},
      {R"({"share": ".5"})", "0.5"},
      {R"({"dryRun": "True"})", "yes"},
      {R"({"dry-run": 0})", "no"},
      {R"({"since": "2d"})", "2027-01-08T00:00:00.000Z"},
      {R"({"since": "2027-01-05"})", "2027-01-05T00:00:00.000Z"},
      {R"({"until": "2027-01-05"})", "2027-01-05T23:59:59.999Z"},
      {R"({"until": "5 Jan 2027"})", "2027-01-05T23:59:59.999Z"},
      {R"({"since": "1 week ago"})", "2027-01-03T00:00:00.000Z"},
      {R"({"ends_at": "2d"})", "2027-01-12T00:00:00.000Z"},
      {R"({"ends_at": "Never"})", "never"},
  };
  for (const auto& [json, wanted] : cases) {
    CHECK(read_one(json) == wanted);
  }
}

TEST_CASE("an argument that does not fit is refused by name") {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"title": ["a"]})", "title must be a string, not a list"},
      {R"({"colour": "blue"})", "colour must be one of red, green, not 'blue'"},
      {R"({"tags": "[a, b]"})", "tags must be a list such as"},
      {R"({"tags": [["a"]]})", "tags must be a list of strings"},
      {R"({"stars": 0})", "stars must be a whole number from 1 to 5"},
      {R"({"stars": 2.5})", "stars must be a whole number"},
      {R"({"stars": true})", "stars must be a whole number"},
      {R"({"limit": "1,000"})", "limit must be a whole number of 0 or more"},
      {R"({"share": "1e999"})", "share must be a number from 0 to 1"},
      {R"({"dry_run": "perhaps"})", "dry_run must be true or false"},
      {R"({"since": "never"})", "since must be a date"},
      {R"({"color": "red"})", "there is no argument 'color'; did you mean 'colour'?"},
  };
  for (const auto& [json, start] : cases) {
    CHECK(read_one(json).substr(0, start.size()) == start);
  }
}
