#include "transfer/sources/mem0.hpp"

#include "base/text.hpp"
#include "project/anchors/citation.hpp"
#include "project/anchors/citing.hpp"
#include "transfer/sources/readers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {

std::optional<Record> mem0_record(const Json& row, const Json& metadata, std::string text, const Intake& intake) {
  if (trim(text).empty()) {
    return intake.leave_out("empty");
  }
  Record record;
  Memory& memory = record.memory;
  const std::string id = text_of(row, "id");
  memory.id = id.empty() ? "" : id_for("mem0", id);
  memory.content = std::move(text);
  memory.tags = list_of(row, "categories");
  memory.confidence = std::clamp(number_of(metadata, "confidence").value_or(1), 0.0, 1.0);
  memory.expires_at = time_of(row, "expiration_date", intake.remarks, DayEdge::end);
  memory.source = "mem0";
  set_kind(memory, string_at(metadata, "type"));
  set_dates(memory, row, intake.remarks);
  std::vector<std::string> files = list_of(metadata, "files");
  std::erase_if(files, [](const std::string& file) { return !stored_path(file); });
  memory.anchors = unseen_anchors(std::span(files).first(std::min(files.size(), k_max_anchors)));
  return record;
}

Source mem0_list(const Input& input, const std::string& list, const Json& outline) {
  Source source{.tool = "mem0", .description = "mem0 list", .has_users = true};
  look_at_lists(input, [&](std::string_view path, const Json& row) {
    if (const std::string user = path == list ? text_of(row, "user_id") : ""; !user.empty()) {
      project_named(source.projects, user);
    }
  });
  source.read = [input, list, users = source.projects,
                 has_more = !member(outline, "next").is_null()](const Intake& intake) {
    if (has_more) {
      intake.remarks.warn("this is one page of mem0's list; its field 'next' leads to the others");
    }
    read_list(input, intake, list, [&](const Json& row) {
      auto record = mem0_record(row, field_of(row, "metadata"), text_of(row, "memory"), intake);
      if (const auto user = std::ranges::find(users, text_of(row, "user_id"), &SourceProject::name);
          record && user != users.end()) {
        record->project = static_cast<size_t>(user - users.begin());
      }
      return record;
    });
  };
  return source;
}

} // namespace lumen
