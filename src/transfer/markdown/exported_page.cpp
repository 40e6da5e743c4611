// Reads what write_markdown writes.
#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "memory/fields.hpp"
#include "transfer/markdown/exported.hpp"
#include "transfer/markdown/readers.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

std::vector<Parameter> page_parameters() {
  std::vector<Parameter> parameters = memory_parameters();
  parameters.insert(parameters.end(), {{.name = "created", .type = Type::past_time},
                                       {.name = "updated", .type = Type::past_time},
                                       {.name = "state", .type = Type::choice, .choices = k_state_names},
                                       {.name = "folder", .type = Type::text},
                                       {.name = "due_at", .type = Type::past_time},
                                       {.name = "due_start", .type = Type::text},
                                       {.name = "due_repeat", .type = Type::choice, .choices = k_repeat_names}});
  return parameters;
}

} // namespace

std::vector<std::string> linked_ids(const Json& value) {
  const std::string text = dump_json(value);
  std::vector<std::string> ids;
  for (size_t at = text.find("m_"); at != std::string::npos; at = text.find("m_", at + 1)) {
    if (std::string id = text.substr(at, k_memory_id_size); is_memory_id(id)) {
      ids.push_back(std::move(id));
    }
  }
  return ids;
}

std::string exported_id(const MarkdownPage& page) {
  const std::string id = page.fields().text("id");
  return is_memory_id(id) ? id : "";
}

Record exported_record(const MarkdownPage& page) {
  static const std::vector<Parameter> parameters = page_parameters();
  // A merge that stopped in this file would otherwise become what agents recall.
  for_each_markdown_line(page.text(), [](std::string_view line, bool is_code) {
    if (!is_code && line.starts_with("<<<<<<< ")) {
      fail(ErrorCode::invalid, "the file holds the markers of a merge conflict");
    }
  });
  Json given = page.fields().fields();
  given["content"] = page.body();
  const Arguments fields = read_arguments(parameters, given, system_time(), Misspelt::ignore);
  Record record{.scope = fields.choice<Scope>("scope", k_scope_names),
                .supersedes = linked_ids(page.fields().value("supersedes"))};
  Memory& memory = record.memory;
  apply_fields(fields, memory);
  memory.id = exported_id(page);
  // Parameters take these for absent.
  memory.title = page.fields().text("title");
  memory.source = page.fields().text("source");
  memory.folder = fields.text("folder");
  memory.created_at = fields.time("created").value_or(Time());
  memory.updated_at = fields.time("updated").value_or(Time());
  memory.state = fields.choice<State>("state", k_state_names).value_or(State::active);
  if (const auto successors = linked_ids(page.fields().value("superseded_by")); !successors.empty()) {
    memory.superseded_by = successors.front();
  }
  if (const auto due = fields.time("due_at")) {
    memory.schedule = {*due, fields.choice<Repeat>("due_repeat", k_repeat_names).value_or(Repeat::never),
                       fields.text("due_start")};
  }
  return record;
}

} // namespace lumen
