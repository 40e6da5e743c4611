#include "base/json.hpp"
#include "base/lines.hpp"
#include "base/process.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace lumen;
using namespace lumen::test;
using namespace std::literals;

namespace {

ByteSource byte_by_byte(std::string_view bytes) {
  return [bytes](std::span<char> buffer) mutable {
    const size_t size = bytes.copy(buffer.data(), 1);
    bytes.remove_prefix(size);
    return size;
  };
}

} // namespace

TEST_CASE("lines are split at any chunk boundary, and a long one is cut without losing the next") {
  const std::string text = "one\r\n\n12345\r\nstart" + std::string(1000, 'x') + "end\nlast";
  LineReader reader(byte_by_byte(text), 5);
  std::string seen;
  while (const auto line = reader.next()) {
    seen += std::string(line->text) + (line->is_cut ? "!" : "|");
  }
  CHECK(seen == "one||12345|start" + std::string(253, 'x') + "end!last|");
}

TEST_CASE("a byte order mark picks the encoding") {
  for (const std::string_view bytes :
       {"a🙂"sv, "\xEF\xBB\xBF\x61🙂"sv, "\xFF\xFE\x61\0\x3D\xD8\x42\xDE"sv, "\xFE\xFF\0\x61\xD8\x3D\xDE\x42"sv}) {
    CHECK(read_all(decoded(byte_by_byte(bytes)), 100, "text") == "a🙂");
  }
  CHECK(contains(error_of([] { read_all(decoded(byte_by_byte("\xFF\xFE\x61")), 100, "text"); }), "UTF-16"));
}

TEST_CASE("JSON nests to the limit and no further, and brackets in strings do not count") {
  CHECK(parse_json(std::string(64, '[') + std::string(64, ']')).is_array());
  CHECK(contains(error_of([] { parse_json(std::string(65, '[')); }), "64 levels"));
  CHECK(parse_json("\"\\\"" + std::string(100, '[') + "\"").is_string());
  CHECK(contains(error_of([] { parse_json(R"(["\\",)" + std::string(64, '[')); }), "64 levels"));
  CHECK(contains(error_of([] { parse_json("\"\xff\""); }), "UTF-8"));
}

TEST_CASE("a byte that is no UTF-8 is found and replaced wherever it stands") {
  for (size_t at = 0; at < 20; ++at) {
    const std::string plain(20, 'a');
    CHECK(repair_utf8(std::string(plain).replace(at, 1, "\xff")) == std::string(plain).replace(at, 1, "\uFFFD"));
  }
}

TEST_CASE("replacing a file keeps its link and mode" * doctest::skip(k_on_windows)) {
  const Scratch scratch;
  const Path real = scratch.write("real", "old");
  fs::permissions(real, fs::perms(0640));
  fs::create_symlink("real", scratch / "link");
  replace_file(scratch / "link", "new");
  CHECK(read_file(real) == "new");
  CHECK(fs::is_symlink(scratch / "link"));
  CHECK(fs::status(real).permissions() == fs::perms(0640));
  CHECK(!read_file(scratch / "missing"));
}

TEST_CASE("a file's time is kept to a fraction of a second") {
  const Scratch scratch;
  const Path file = scratch.write("file", "");
  const fs::file_time_type time = std::chrono::floor<std::chrono::seconds>(fs::file_time_type::clock::now()) - 250ms;
  std::error_code error;
  fs::last_write_time(file, time, error);
  CHECK((fs::last_write_time(file, error) == time));
}

TEST_CASE("a lock has one holder at a time") {
  const Scratch scratch;
  {
    const FileLock first(scratch / "lock");
    CHECK(first.is_held());
    CHECK(!FileLock(scratch / "lock").is_held());
  }
  CHECK(FileLock(scratch / "lock").is_held());
}

TEST_CASE("a process gets its input, gives its output, and is stopped at the limit" * doctest::skip(k_on_windows)) {
  const Scratch scratch;
  const std::string large(1'000'000, 'x');
  const ProcessResult copied = run_process(std::vector{"cat"s}, scratch.environment(), large, 60s);
  CHECK(copied.status == 0);
  CHECK(copied.output.size() == large.size());
  CHECK(!run_process(std::vector{"sleep"s, "600"s}, scratch.environment(), "", 20ms).status);
  CHECK(contains(error_of([&] { run_process(std::vector{"no-such"s}, scratch.environment(), "", 1s); }), "PATH"));
}

TEST_CASE("a variable beats the config file, and a bad value names its origin") {
  const Scratch scratch;
  scratch.write("home/config.json", "\xEF\xBB\xBF"s + R"({"meaning": false, "briefTokens": 500, "dataDir": "kept"})");
  Environment environment = scratch.environment();
  environment.variables["LUMEN_BRIEF_TOKENS"] = "700";
  const Settings settings = load_settings(environment, {.home = "home"});
  CHECK(!settings.meaning);
  CHECK(settings.brief_tokens == 700);
  CHECK(settings.data_dir == scratch / "home/kept");
  environment.variables["LUMEN_MEANING"] = "maybe";
  CHECK(error_of([&] { load_settings(environment, {}); }) ==
        "LUMEN_MEANING: meaning must be true or false, not 'maybe'");
}
