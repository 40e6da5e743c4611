#include "transfer/conversations/records.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <array>
#include <random>

using namespace lumen;

namespace {

constexpr std::array<std::string_view, 2> k_kept_keys{"text", "content"};

std::vector<Json> records_in(std::string_view bytes, size_t chunk, Framing framing = Framing::lines) {
  const auto source = [&](std::span<char> buffer) {
    const size_t size = bytes.copy(buffer.data(), std::min(chunk, buffer.size()));
    bytes.remove_prefix(size);
    return size;
  };
  RecordReader reader(source, k_kept_keys, framing);
  std::vector<Json> records;
  Json record;
  for (auto step = reader.next(record); step != RecordReader::Step::end; step = reader.next(record)) {
    if (step == RecordReader::Step::record) {
      records.push_back(record);
    }
  }
  return records;
}

Json random_value(std::mt19937& random, int depth) {
  static constexpr std::array pieces{"\"", "\\", "\\ud83d", ":", ",", "{", "}", "[", "]", "\n", " ", "é", "😀", "text"};
  static constexpr std::array keys{"text", "content", "data", "te\"xt", "}"};
  const auto kind = random() % (depth == 0 ? 2 : 5);
  Json value = kind == 0 ? Json(random() % 100) : kind == 1 ? Json("") : kind == 2 ? Json::array() : Json::object();
  for (auto left = kind == 0 ? 0 : random() % 6; left > 0; --left) {
    if (value.is_string()) {
      value.get_ref<std::string&>() += pieces.at(random() % pieces.size());
    } else if (value.is_array()) {
      value.push_back(random_value(random, depth - 1));
    } else {
      value[keys.at(random() % keys.size())] = random_value(random, depth - 1);
    }
  }
  return value;
}

Json with_kept_keys_only(Json value) {
  if (!value.is_structured()) {
    return value;
  }
  Json kept = value.is_array() ? Json::array() : Json::object();
  for (const auto& [key, part] : value.items()) {
    if (value.is_array()) {
      kept.push_back(with_kept_keys_only(part));
    } else if (std::ranges::contains(k_kept_keys, key)) {
      kept[key] = with_kept_keys_only(part);
    } else {
      kept[""] = 0;
    }
  }
  return kept;
}

} // namespace

TEST_CASE("a record is what a full parse gives without the other members, however its bytes arrive") {
  std::mt19937 random(7);
  for (int round = 0; round < 400; ++round) {
    const Json value = random_value(random, 4);
    const std::string line = value.dump(-1, ' ', round % 2 == 0);
    const Json expected = with_kept_keys_only(value);
    CAPTURE(line);
    const size_t chunk = 1 + random() % 9;
    const auto records = records_in(line.substr(0, random() % line.size()) + "\n" + line + "\r\n" + line, chunk);
    REQUIRE(records.size() == 3);
    CHECK(records[1] == expected);
    CHECK(records[2] == expected);
    CHECK(records_in(value.dump(2), chunk, Framing::whole) == std::vector<Json>{expected});
  }
}

TEST_CASE("a long string is cut between words and says so, and a record past the limit is null") {
  std::string words;
  while (words.size() <= k_longest_said) {
    words += "café\\u00e9\\n word ";
  }
  const std::string text = R"({"text":")" + words + R"("})";
  const auto records =
      records_in(text + "\n[" + text + "," + text + "," + text + "]\n{\"text\":\"\\udc00\xFF\"}", SIZE_MAX);
  REQUIRE(records.size() == 3);
  CHECK(string_at(records[0], "text").ends_with(" [cut at 4 MiB]"));
  CHECK(string_at(records[0], "text").size() > k_longest_said / 2);
  CHECK(records[1].is_null());
  CHECK(string_at(records[2], "text") == "\uFFFD\uFFFD");
}
