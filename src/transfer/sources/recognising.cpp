// Tells the kind of a source by what it holds.
#include "base/format.hpp"
#include "base/json_stream.hpp"
#include "base/text.hpp"
#include "transfer/markdown/readers.hpp"
#include "transfer/sources/readers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

[[noreturn]] void refuse_unknown_source(const std::string& name, std::string_view what) {
  fail(ErrorCode::invalid, "{} is {} of no kind that Lumen reads; 'lumen import --help' lists them", name, what);
}

Source database_source(const Path& file, const SourceOptions& options) {
  ForeignDatabase database(file);
  if (database.has_column("observations", "session_id")) {
    return engram_database(file, options);
  }
  if (database.has_column("memories", "content_hash")) {
    return memory_service_database(file, options);
  }
  if (database.has_column("memories", "project_id")) {
    return lumencore_databases({file}, options);
  }
  if (database.has_column("revisions", "change_set")) {
    fail(ErrorCode::invalid,
         "{} is one of Lumen's own stores; import what 'lumen export' makes of it, or use 'lumen backup restore'",
         to_utf8(file));
  }
  refuse_unknown_source(to_utf8(file), "a database");
}

Json outline_of(const Input& input) {
  constexpr size_t most_entries = 200;
  Json outline = Json::object();
  for_each_json_piece(input.look(), k_max_message_bytes, [&](const JsonPiece& piece) {
    if (!outline.contains(piece.path) || outline[piece.path].is_discarded()) {
      try {
        outline[piece.path] = parse_json(repair_utf8(piece.text));
      } catch (const Error&) {
        outline[piece.path] = Json::value_t::discarded;
      }
    }
    // These two need no more, and so can come by a pipe at any size.
    return string_at(outline, "format") != k_export_format && !(piece.path.empty() && outline[""].is_object()) &&
           outline.size() < most_entries;
  });
  return outline;
}

Source document_source(const Input& input) {
  const Json outline = outline_of(input);
  const auto has = [&](std::string_view path) { return outline.contains(path); };
  if (string_at(outline, "format") == k_export_format) {
    return lumen_export(input);
  }
  if (has("project.memories") || has("global.memories") || has("exportedAt")) {
    return lumencore_export(input, outline);
  }
  if (has("observations") && has("sessions")) {
    return engram_export(input);
  }
  if (has("memories") && (has("export_date") || has("export_metadata.total_memories") ||
                          member(outline, "memories").contains("content_hash"))) {
    return memory_service_export(input);
  }
  for (const std::string list : {"results", "data", ""}) {
    if (const Json& first = member(outline, list); first.contains("memory") || (first.is_array() && !list.empty())) {
      return mem0_list(input, list, outline);
    }
  }
  if (!field_of(outline, "content").is_null()) {
    fail(ErrorCode::invalid, "the file is one JSON document, and not JSON Lines with one object on each line; "
                             "convert it with jq -c '.'");
  }
  if (!has("")) {
    refuse_unknown_source(input.name(), "JSON");
  }
  return json_list(input);
}

// Whether a line that opens a JSON object is the start of a document, and not the first of many.
bool opens_document(std::string_view line) {
  constexpr std::array<std::string_view, 10> lists{"records",    "projects",      "project.memories", "global.memories",
                                                   "sessions",   "memories",      "results",          "data",
                                                   "exportedAt", "format_version"};
  bool has_list = false;
  bool has_content = false;
  try {
    for_each_json_piece(from_memory(line), line.size(), [&](const JsonPiece& piece) {
      has_list = has_list || std::ranges::contains(lists, piece.path);
      has_content = has_content || to_lower_ascii(piece.path) == "content" || to_lower_ascii(piece.path) == "text";
      return true;
    });
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): the line is only the start, or is a bad one of many.
  }
  return !has_content && (has_list || line.ends_with('{') || line.ends_with('['));
}

bool opens_list(std::string_view text) {
  return text.starts_with('[') && (text.size() == 1 || std::string_view("{]").contains(trim(text.substr(1)).front()));
}

std::string head_of(const Input& input) {
  std::string head(size_t{64} << 10U, '\0');
  const ByteSource source = input.look();
  size_t size = 0;
  for (size_t more = 1; more > 0 && size < head.size(); size += more) {
    more = source(std::span(head).subspan(size));
  }
  return head.substr(0, size);
}

Source file_source(const Input& input) {
  const std::string head = head_of(input);
  const std::string_view text = trim(head);
  const std::string_view line = trim(text.substr(0, text.find('\n')));
  if (head.starts_with("SQLite format 3")) {
    if (input.path().empty()) {
      fail(ErrorCode::invalid, "a database cannot come by a pipe; give its path");
    }
    return database_source(input.path(), input.options());
  }
  if (head.starts_with("\x1F\x8B") || head.starts_with("PK\x03\x04") || head.starts_with("\x28\xB5\x2F\xFD")) {
    fail(ErrorCode::invalid, "{} is compressed; unpack it first", input.name());
  }
  if (line.contains('\0')) {
    fail(ErrorCode::invalid, "the file is not text, or is UTF-16 without a byte order mark; save it as UTF-8");
  }
  if (opens_list(text) || (line.starts_with('{') && opens_document(line))) {
    return document_source(input);
  }
  if (!line.starts_with('{') && is_markdown(input.path(), text)) {
    return markdown_file(input);
  }
  if (!line.starts_with('{') && !text.empty() && !text.contains("\n{")) {
    refuse_unknown_source(input.name(), "text");
  }
  return text.contains("\"entityType\"") && !line.contains("\"content\":") ? server_memory(input) : json_lines(input);
}

std::vector<Path> lumencore_files(const Path& folder) {
  std::vector<Path> files{folder / "memories.db", folder / "global" / "memories.db"};
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(folder / "projects", none)) {
    files.push_back(entry.path() / "memories.db");
  }
  std::erase_if(files, [](const Path& file) { return !path_exists(file); });
  std::ranges::sort(files);
  return files;
}

Source folder_source(const Path& folder, const SourceOptions& options) {
  for (const Path& data : {folder, folder / "data"}) {
    if (const std::vector<Path> files = lumencore_files(data); !files.empty()) {
      if (path_exists(data / "catalog.db") || path_exists(data / "activity.db")) {
        fail(ErrorCode::invalid, "{} is Lumen's own data folder; import what 'lumen export --all' makes of it",
             to_utf8(data));
      }
      return lumencore_databases(files, options);
    }
  }
  for (const std::string_view name : {"engram.db", "sqlite_vec.db", "memory.jsonl"}) {
    if (path_exists(folder / name)) {
      return file_source({to_utf8(folder / name), options});
    }
  }
  return markdown_folder(folder, options);
}

} // namespace

Source open_source(std::string_view name, const SourceOptions& options) try {
  const Path path = options.environment.resolve(name);
  return name != "-" && is_folder(path) ? folder_source(fs::canonical(path), options) : file_source({name, options});
} catch (const fs::filesystem_error& error) {
  fail(ErrorCode::system, "cannot read {}: {}", to_utf8(error.path1()), error.code().message());
}

} // namespace lumen
