#include "base/format.hpp"
#include "base/json_stream.hpp"
#include "base/text.hpp"
#include "transfer/sources/readers.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

// A record holds all revisions of its memory.
constexpr size_t k_longest_exported_record = size_t{1} << 30U;

} // namespace

Source lumen_export(const Input& input) {
  Source source{.description = "Lumen export"};
  bool has_version = false;
  bool has_projects = false;
  for_each_json_piece(input.look(), k_max_message_bytes, [&](const JsonPiece& piece) {
    if (piece.path == "format_version" && trim(piece.text) != std::to_string(k_export_version)) {
      fail(ErrorCode::refused, "{} is in version {} of Lumen's format, and this Lumen reads version {}; upgrade it",
           input.name(), quote(piece.text), k_export_version);
    }
    if (piece.path == "projects" && piece.is_element) {
      source.projects.push_back(project_from_json(parse_json(piece.text)));
    }
    has_version = has_version || piece.path == "format_version";
    has_projects = has_projects || piece.path == "projects";
    return !has_version || !has_projects || piece.path != "records";
  });
  source.read = [input, projects = source.projects.size()](const Intake& intake) {
    const auto make = [&](std::string_view /*list*/, const Json& row) {
      Record record = record_from_json(row);
      if (const Json& project = member(row, "project"); !project.is_null()) {
        if (!project.is_number_unsigned() || project.get<size_t>() >= projects) {
          fail(ErrorCode::invalid, "project must be the number of one of the export's projects, from 0");
        }
        record.project = project.get<size_t>();
        // So that it goes wherever its project does.
        record.scope.reset();
      }
      return record;
    };
    read_lists(input, intake, k_longest_exported_record, [](std::string_view list) { return list == "records"; }, make);
  };
  return source;
}

} // namespace lumen
