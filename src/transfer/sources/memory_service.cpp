// mcp-memory-service: its database, and the exports of its script and its dashboard.
#include "base/text.hpp"
#include "transfer/sources/readers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr std::string_view k_memory_service = "mcp-memory-service";

std::string service_id(const Json& row, std::string_view name) {
  const std::string hash = text_of(row, name);
  return hash.empty() ? "" : id_for(k_memory_service, hash);
}

Record service_record(const Json& row, const Succession& succession, const Intake& intake) {
  Record record{.is_deleted = !field_of(row, "deleted_at").is_null()};
  Memory& memory = record.memory;
  memory.id = service_id(row, "content_hash");
  memory.content = text_of(row, "content");
  memory.tags = list_of(row, "tags");
  // It gives this tag where there is none.
  std::erase(memory.tags, "untagged");
  memory.confidence = std::clamp(number_of(row, "confidence").value_or(1), 0.0, 1.0);
  memory.source = k_memory_service;
  set_kind(memory, text_of(row, "memory_type"));
  set_dates(memory, row, intake.remarks);
  succession.apply(record);
  return record;
}

} // namespace

Source memory_service_export(const Input& input) {
  return {std::string(k_memory_service), "mcp-memory-service export", {}, [input](const Intake& intake) {
            const Succession none;
            read_list(input, intake, "memories", [&](const Json& row) { return service_record(row, none, intake); });
          }};
}

Source memory_service_database(const Path& file, const SourceOptions& options) {
  const auto read = [file, &options](const Intake& intake) {
    ForeignDatabase database(file);
    Succession succession;
    database.for_each_row("memories", "*", [&](const Json& row) {
      const std::string id = service_id(row, "content_hash");
      if (field_of(row, "deleted_at").is_null()) {
        succession.has(id);
      }
      if (const std::string successor = service_id(row, "superseded_by"); !successor.empty()) {
        succession.link(id, successor);
      }
    });
    read_table(database, "memories", "", options.progress, intake,
               [&](const Json& row) { return service_record(row, succession, intake); });
  };
  return {std::string(k_memory_service), "mcp-memory-service database", {}, read};
}

} // namespace lumen
