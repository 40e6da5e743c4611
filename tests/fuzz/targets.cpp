#include "targets.hpp"

#include "base/format.hpp"

#include <stdexcept>

namespace lumen::fuzz {

std::span<const Target> all_targets() {
  static constexpr Target targets[] = {
      {"json-rpc", answer_messages, Shape::json_lines, "src/mcp src/operations/*.cpp src/memory/fields.cpp", ""},
      {"words", tokenize_words, Shape::bytes, "src/search/english.cpp tests/search/tokenizer_test.cpp", ""},
      {"pieces", cut_pieces, Shape::bytes, "tests/encoder/pieces_test.cpp", ""},
      {"redactor", redact, Shape::bytes, "src/base/secrets tests/base/secrets_test.cpp",
       "tests/base/must-not-redact.txt"},
      {"front-matter", read_front_matter, Shape::bytes, "tests/base/front_matter_test.cpp",
       "tests/samples/agent-skills tests/samples/basic-memory tests/samples/instructions/*-rules"},
      {"json-config", edit_json_config, Shape::json, "src/install/editors tests/install/round_trip_test.cpp", ""},
      {"toml-config", edit_toml_config, Shape::bytes, "src/install/editors tests/install/round_trip_test.cpp",
       "clients/codex.toml clients/claude-code.toml"},
      {"yaml-config", edit_yaml_config, Shape::bytes, "src/install/editors tests/install/round_trip_test.cpp", ""},
      {"import-json", import_file, Shape::json, "src/transfer/sources src/transfer/records/record.cpp",
       "tests/samples/*/*.json tests/fuzz/inputs/import-twice"},
      {"import-lines", import_file, Shape::json_lines, "src/transfer/sources src/memory/fields.cpp",
       "tests/samples/server-memory"},
      {"import-database", import_file, Shape::bytes, "src/transfer/sources",
       "tests/samples/*/*.db tests/samples/lumencore/data"},
      {"import-note", import_note, Shape::bytes, "src/transfer/markdown",
       "tests/samples/adr tests/samples/basic-memory tests/samples/mem0/*.md tests/samples/hermes "
       "tests/samples/claude-auto-memory tests/samples/instructions/*-rules"},
      {"import-folder", import_folder, Shape::bytes, "src/transfer/markdown",
       "tests/samples/adr tests/samples/instructions tests/samples/claude-auto-memory tests/samples/openclaw "
       "tests/samples/agent-skills"},
      {"import-twice", import_twice, Shape::json, "src/transfer/records/record.cpp include/lumen/memory.hpp",
       "tests/samples/*/*.json"},
      {"markdown-export", export_and_import, Shape::bytes, "tests/operations/transfer/round_trip_test.cpp", ""},
      {"transcript", read_transcript, Shape::json_lines, "src/transfer/conversations/formats.cpp",
       "tests/e2e/transcripts"},
  };
  return targets;
}

void require(bool holds, std::string_view rule) {
  if (!holds) {
    throw std::logic_error(formatted("broken rule: {}", rule));
  }
}

void require_same(std::string_view actual, std::string_view expected, std::string_view rule) {
  if (actual != expected) {
    require(false, formatted("{}\n--- expected\n{}\n--- actual\n{}", rule, expected, actual));
  }
}

bool succeeds(const std::function<void()>& action) try {
  action();
  return true;
} catch (const Error&) {
  return false;
}

} // namespace lumen::fuzz
