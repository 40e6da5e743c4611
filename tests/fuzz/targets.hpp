#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

// Each target gives any bytes to one of Lumen's parsers, and throws if the outcome breaks a rule that must always hold.
namespace lumen::fuzz {

// How an input is changed, besides byte by byte.
enum class Shape { bytes, json, json_lines };

struct Target {
  std::string_view name; // Also its folder in inputs/.
  void (*run)(std::string_view input);
  Shape shape;

  // Shell patterns from the top of the repository: the source whose string literals make its dictionary, and more
  // inputs to start from.
  std::string_view source;
  std::string_view seeds;
};

std::span<const Target> all_targets();

// Throws what no `catch` for an Error takes.
void require(bool holds, std::string_view rule);
void require_same(std::string_view actual, std::string_view expected, std::string_view rule);

// False if it throws an Error, which is the only way in which it may fail.
bool succeeds(const std::function<void()>& action);

void answer_messages(std::string_view input);

void tokenize_words(std::string_view input);
void cut_pieces(std::string_view input);
void redact(std::string_view input);
void read_front_matter(std::string_view input);

void edit_json_config(std::string_view input);
void edit_toml_config(std::string_view input);
void edit_yaml_config(std::string_view input);

void import_file(std::string_view input);
void import_note(std::string_view input);
void import_folder(std::string_view input);
void import_twice(std::string_view input);
void export_and_import(std::string_view input);
void read_transcript(std::string_view input);

} // namespace lumen::fuzz
