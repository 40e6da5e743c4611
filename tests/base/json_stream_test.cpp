#include "base/json_stream.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

using namespace lumen;

namespace {

// The source gives one byte at a time, so that every piece is split everywhere.
std::string pieces_of(std::string_view document, size_t limit = 100) {
  std::string pieces;
  for_each_json_piece([source = from_memory(document)](std::span<char> buffer) { return source(buffer.first(1)); },
                      limit,
                      [&](const JsonPiece& piece) {
                        pieces += std::to_string(piece.line) + " " + std::string(piece.path) +
                                  (piece.is_element ? "[" : "=") + std::string(piece.is_cut ? "cut" : piece.text) + "|";
                        return true;
                      });
  return pieces;
}

} // namespace

TEST_CASE("a JSON document is split into the elements of its lists and its other values") {
  CHECK(pieces_of("{\"v\":1,\"p\":{\"m\":[{\"a\":\"]\\\"},\\\\\"},\n[2]],\"e\":[]}}") ==
        "1 v=1|1 p.m[{\"a\":\"]\\\"},\\\\\"}|2 p.m[[2]|2 p.e=[]|");
  CHECK(pieces_of("[\"a long one\",2,]", 5) == "1 [cut|1 [2|");
}

TEST_CASE("a JSON document that is cut anywhere is refused") {
  const std::string_view whole = R"({"a":[{"b":"c"},1],"d":{"e":true}})";
  for (size_t size = 0; size < whole.size(); ++size) {
    CHECK(test::contains(test::error_of([&] { pieces_of(whole.substr(0, size)); }), "breaks off in line 1"));
  }
  CHECK(test::contains(test::error_of([&] { pieces_of("{}\n{}"); }), "line 2: expected the end"));
}
