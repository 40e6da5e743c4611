// Memories with the fields that `remember` takes, one to a line or in a list.
#include "base/format.hpp"
#include "base/text.hpp"
#include "memory/fields.hpp"
#include "transfer/sources/readers.hpp"
#include "transfer/sources/rows.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

std::vector<Parameter> record_parameters() {
  std::vector<Parameter> parameters = memory_parameters();
  for (const std::string_view name :
       {"created_at", "updated_at", "deleted_at", "supersedes", "superseded_by", "state", "status"}) {
    parameters.push_back({name, Type::text});
  }
  return parameters;
}

// Such a record is the empty row of a spreadsheet, and counts as a blank line.
bool has_no_value(const Json& object) {
  return std::all_of(object.begin(), object.end(), [](const Json& value) {
    return value.is_string() ? trim(value.get_ref<const std::string&>()).empty() : value.empty();
  });
}

RowReader plain_record_reader(Remarks& remarks) {
  return [parameters = record_parameters(), now = system_time(), &remarks](const Json& row) -> std::optional<Record> {
    if (has_no_value(row)) {
      return std::nullopt;
    }
    const Arguments fields = read_arguments(parameters, row, now, Misspelt::ignore);
    const std::string state = to_lower_ascii(trim(fields.text("state")));
    if (fields.has("superseded_by") || fields.has("deleted_at") || means_retired(state) ||
        means_retired(fields.text("status"))) {
      fail(ErrorCode::refused, "the record is superseded or retired, and would come back as current");
    }
    Record record{.scope = fields.choice<Scope>("scope", k_scope_names)};
    if (fields.has("supersedes")) {
      record.supersedes.emplace_back(trim(fields.text("supersedes")));
    }
    apply_fields(fields, record.memory);
    record.memory.state = state == name_of(State::done) ? State::done : State::active;
    set_dates(record.memory, {{"created_at", fields.text("created_at")}, {"updated_at", fields.text("updated_at")}},
              remarks);
    for (const std::string& name : fields.unknown) {
      remarks.ignore_field(name);
    }
    return record;
  };
}

} // namespace

Source json_lines(const Input& input) {
  return {.description = "JSON Lines",
          .read = [input](const Intake& intake) { read_lines(input, intake, plain_record_reader(intake.remarks)); }};
}

Source json_list(const Input& input) {
  return {.description = "JSON list",
          .read = [input](const Intake& intake) { read_list(input, intake, "", plain_record_reader(intake.remarks)); }};
}

} // namespace lumen
