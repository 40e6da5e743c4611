#include "memory/fields.hpp"

#include <doctest/doctest.h>

using namespace lumen;

TEST_CASE("a missing title is the first line that says something") {
  const std::string tail(120, 'x');
  const std::pair<std::string, std::string> cases[] = {
      {"Use pnpm. Never npm.", "Use pnpm. Never npm."},
      {"\n\n  Use\tpnpm\r\nNever npm", "Use pnpm"},
      {"## Release steps\n1. Tag", "Release steps"},
      {"#include <a> comes first", "#include <a> comes first"},
      {"```sh\nmake test\n```", "make test"},
      {"Invoices are queued in Redis. " + tail, "Invoices are queued in Redis"},
      {"E.g. " + tail, "E.g. " + tail.substr(0, 92) + "…"},
      {"\x01", "Untitled"},
  };
  for (const auto& [content, title] : cases) {
    CHECK(title_from(content) == title);
  }
}
