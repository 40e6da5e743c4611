#include "base/date_words.hpp"
#include "base/format.hpp"
#include "base/local_time.hpp"
#include "base/text.hpp"
#include "transfer/markdown/exported.hpp"
#include "transfer/markdown/readers.hpp"
#include "transfer/sources/mem0.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace lumen {
namespace {

// Without a zone it is what its writer's clock read.
std::optional<Time> date_of_note(const MarkdownPage& page, std::initializer_list<std::string_view> names,
                                 Remarks& remarks) {
  for (const std::string_view name : names) {
    if (const auto time = time_of(page.fields().fields(), name, remarks)) {
      const std::string text = in_iso_form(page.fields().text(name));
      const bool is_unix_time =
          text.find_first_not_of("0123456789.") == std::string::npos && text.find('.') > 8 && text.size() > 8;
      return is_unix_time || text.find_first_of("+-ZzUuGg", 10) != std::string::npos ? *time
                                                                                     : from_local(as_if_local(*time));
    }
  }
  return std::nullopt;
}

// "#ops#cleanup" is two. "#12" and "#fff" in code are none.
std::vector<std::string> inline_tags(std::string_view text) {
  std::vector<std::string> tags;
  for_each_markdown_line(text, [&](std::string_view line, bool is_code) {
    bool in_code_span = false;
    for (const std::string_view word : split(is_code ? "" : line, ' ')) {
      for (std::string_view tag : split(!in_code_span && word.starts_with('#') ? word : "", '#')) {
        tag = tag.substr(0, tag.find_first_of(".,;:!?()[]{}\"'`*\t"));
        if (tag.find_first_not_of("0123456789") != std::string_view::npos && tag.size() <= k_max_tag_characters &&
            tags.size() < k_max_tags && !std::ranges::contains(tags, tag)) {
          tags.emplace_back(tag);
        }
      }
      in_code_span ^= std::ranges::count(word, '`') % 2 == 1;
    }
  });
  return tags;
}

bool opens_mem0_entry(std::span<const std::string_view> lines) {
  return lines.size() > 2 && trim(lines[0]) == "---" && lines[1].starts_with("id:");
}

} // namespace

std::optional<Record> note_record(const MarkdownPage& page, std::string_view root, const Intake& intake) {
  if (page.body().empty()) {
    return intake.leave_out("empty");
  }
  const FrontMatter& fields = page.fields();
  Record record = page.record();
  Memory& memory = record.memory;
  if (const std::string permalink = fields.text("permalink"); !permalink.empty()) {
    memory.id = id_for("markdown", formatted("{}\npermalink {}", root, permalink));
  }
  std::string title = fields.text("title");
  title = title.empty() ? page.heading() : title;
  set_text(memory, title.empty() && !page.file().empty() ? page.stem() : title, std::string(page.body()));
  for (const std::string& tag : fields.list("tags")) {
    memory.tags.push_back(tag.substr(tag.starts_with('#') ? 1 : 0));
  }
  set_kind(memory, fields.text(fields.value("category").is_string() ? "category" : "type"));
  const size_t room = k_max_tags - std::min(k_max_tags, memory.tags.size());
  std::ranges::move(inline_tags(page.body()) | std::views::take(room), std::back_inserter(memory.tags));
  memory.importance = static_cast<int>(std::clamp(number_of(fields.fields(), "importance").value_or(3), 1.0, 5.0));
  const auto created = date_of_note(page, {"created", "created_at", "date"}, intake.remarks);
  const auto updated = date_of_note(page, {"modified", "updated", "updated_at"}, intake.remarks);
  memory.created_at = created.value_or(Time());
  memory.updated_at = updated.value_or(created.value_or(memory.updated_at));
  if (means_retired(fields.text("status")) || means_retired(fields.text("state")) ||
      !fields.value("superseded_by").is_null()) {
    memory.state = State::superseded;
  }
  record.supersedes = linked_ids(fields.value("supersedes"));
  return record;
}

bool is_mem0_export(const MarkdownPage& page) {
  return opens_mem0_entry(split(prefix(trim(page.text()), 1000), '\n')) &&
         page.fields().fields().contains("created_at") && page.fields().fields().contains("categories");
}

void read_mem0_export(const MarkdownPage& page, const Intake& intake) {
  const std::vector<std::string_view> lines = split(page.text(), '\n');
  std::vector<std::pair<size_t, std::string>> entries;
  for (size_t at = 0; at < lines.size(); ++at) {
    if (opens_mem0_entry(std::span(lines).subspan(at))) {
      entries.emplace_back(at + 1, "");
    }
    if (!entries.empty()) {
      entries.back().second.append(lines[at]).push_back('\n');
    }
  }
  for (const auto& [line, text] : entries) {
    intake.read(formatted("{}, line {}", page.name(), line), [&] {
      const FrontMatter entry(text);
      return mem0_record(entry.fields(), entry.fields(), std::string(trim(entry.body())), intake);
    });
  }
}

} // namespace lumen
