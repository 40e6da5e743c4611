#include "transfer/json_lines.hpp"

#include "base/text.hpp"
#include "memory/fields.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

std::vector<Parameter> record_parameters() {
  std::vector<Parameter> parameters = memory_parameters();
  for (const std::string_view name : {"created_at", "updated_at"}) {
    parameters.push_back({name, Parameter::Type::past_time});
  }
  for (const std::string_view name : {"supersedes", "superseded_by", "state"}) {
    parameters.push_back({name, Parameter::Type::text});
  }
  return parameters;
}

Record to_record(const Arguments& fields, size_t line) {
  const std::string state = to_lower_ascii(trim(fields.text("state")));
  if (fields.has("superseded_by") || state == name_of(State::superseded) || state == name_of(State::trashed)) {
    fail(ErrorCode::refused, "the record is superseded or trashed, and would come back as current");
  }
  Record record{.line = line,
                .scope = fields.choice<Scope>("scope", k_scope_names),
                .supersedes = std::string(trim(fields.text("supersedes")))};
  apply_fields(fields, record.memory);
  record.memory.created_at = fields.time("created_at").value_or(Time());
  record.memory.updated_at = fields.time("updated_at").value_or(Time());
  return record;
}

// Such a record is the empty row of a spreadsheet, and counts as a blank line.
bool has_no_value(const Json& object) {
  return std::all_of(object.begin(), object.end(), [](const Json& value) {
    return value.is_string() ? trim(value.get_ref<const std::string&>()).empty() : value.empty();
  });
}

// One clear message for a file of another kind, in place of one for each of its lines.
void check_first_line(std::string_view line) {
  if (line.find('\0') != std::string_view::npos) {
    fail(ErrorCode::invalid, "the file is not text, or is UTF-16 without a byte order mark; save it as UTF-8");
  }
  if (line.find("}\r{") != std::string_view::npos) {
    fail(ErrorCode::invalid, "the file's lines end in CR alone; save it with LF or CRLF line endings");
  }
  if (line.starts_with('[') || line == "{") {
    fail(ErrorCode::invalid,
         "the file is one JSON document, and not JSON Lines with one object on each line; "
         "convert it with jq -c '{}'",
         line == "{" ? "." : ".[]");
  }
}

} // namespace

void read_json_lines(ByteSource source, Time now, Importer& importer) {
  const std::vector<Parameter> parameters = record_parameters();
  LineReader lines(decoded(std::move(source)), k_max_message_bytes);
  bool is_first = true;
  for (size_t number = 1; const auto line = lines.next(); ++number) {
    const std::string_view text = trim(line->text);
    if (text.empty()) {
      continue;
    }
    if (std::exchange(is_first, false)) {
      check_first_line(text);
    }
    std::optional<Record> record;
    try {
      if (line->is_cut) {
        fail(ErrorCode::invalid, "the line is over the limit of 4 MiB");
      }
      const Json object = parse_json(text);
      if (!object.is_object()) {
        fail(ErrorCode::invalid, "the line is not a JSON object");
      }
      if (has_no_value(object)) {
        continue;
      }
      const Arguments fields = read_arguments(parameters, object, now, Misspelt::ignore);
      record = to_record(fields, number);
      for (const std::string& name : fields.unknown) {
        importer.ignore_field(name);
      }
    } catch (const Error& error) {
      // The parser is given one line, and would call each the first.
      importer.skip(number, replace_all(error.what(), "at line 1, column", "at column"));
      continue;
    }
    importer.add(std::move(*record));
  }
}

} // namespace lumen
