#include "base/format.hpp"
#include "base/text.hpp"
#include "transfer/sources/readers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr std::string_view k_engram = "Engram";

// Its `sync_id` would do, if older exports had it.
std::string engram_id(const Json& row) {
  const std::string id = text_of(row, "id");
  return id.empty() || id == "0" ? "" : id_for(k_engram, id + text_of(row, "session_id") + text_of(row, "created_at"));
}

bool is_personal(const Json& row) {
  const std::string scope = to_lower_ascii(text_of(row, "scope"));
  return scope == "personal" || scope == "global";
}

// It cuts a long text at a byte, and its export and its database then differ in what is left of the last character.
std::string without_split_character(std::string content) {
  for (constexpr std::string_view end = "\uFFFD... [truncated]"; content.ends_with(end);) {
    content.erase(content.size() - end.size(), end.find('.'));
  }
  return content;
}

// What a first pass learns of the projects and the links.
class EngramSurvey {
public:
  void see(std::string_view list, const Json& row) {
    if (list == "sessions" && !text_of(row, "directory").empty()) {
      m_projects_in[text_of(row, "directory")].insert(text_of(row, "project"));
    } else if (list == "observations") {
      see_observation(row);
    } else if (list == "relations" && text_of(row, "relation") == "supersedes" &&
               text_of(row, "judgment_status") == "judged" && field_of(row, "superseded_at").is_null()) {
      m_links.emplace_back(text_of(row, "target_id"), text_of(row, "source_id"));
    }
  }

  void conclude() {
    for (const auto& [old, successor] : m_links) {
      m_succession.link(m_ids[old], m_ids.contains(successor) ? m_ids[successor] : "missing");
    }
    m_ids = {};
    // A session can save to another project than that of its folder.
    for (SourceProject& project : projects) {
      for (const auto& [folder, names] : m_projects_in) {
        if (names.contains(project.name) && (names.size() == 1 || fold(folder_name(folder)) == fold(project.name))) {
          project.folders.push_back(folder);
        }
      }
    }
  }

  std::optional<Record> record_of(const Json& row, const Intake& intake) const {
    Record record{.is_deleted = !text_of(row, "deleted_at").empty()};
    const auto project = std::ranges::find(projects, text_of(row, "project"), &SourceProject::name);
    if (is_personal(row)) {
      record.scope = Scope::global;
    } else if (project != projects.end()) {
      record.project = static_cast<size_t>(project - projects.begin());
    }
    Memory& memory = record.memory;
    const std::string type = to_lower_ascii(text_of(row, "type"));
    memory.id = engram_id(row);
    memory.category = type == "decision" || type == "architecture" ? Category::decision
                      : type == "pattern"                          ? Category::pattern
                                                                   : Category::note;
    memory.tags = {shorten(type, k_max_tag_characters), shorten(text_of(row, "topic_key"), k_max_tag_characters)};
    memory.importance = field_of(row, "pinned") == true || field_of(row, "pinned") == 1 ? 5 : 3;
    memory.source = k_engram;
    set_text(memory, text_of(row, "title"), without_split_character(text_of(row, "content")));
    set_dates(memory, row, intake.remarks);
    m_succession.apply(record);
    return record;
  }

  std::vector<SourceProject> projects;

private:
  void see_observation(const Json& row) {
    if (!text_of(row, "deleted_at").empty()) {
      return;
    }
    const std::string project = is_personal(row) ? "" : text_of(row, "project");
    if (!project.empty()) {
      project_named(projects, project);
    }
    if (const std::string sync_id = text_of(row, "sync_id"); !sync_id.empty()) {
      m_succession.has(m_ids[sync_id] = engram_id(row), project);
      if (const std::string successor = text_of(row, "superseded_by_sync_id"); !successor.empty()) {
        m_links.emplace_back(sync_id, successor);
      }
    }
  }

  std::map<std::string, std::set<std::string>> m_projects_in; // By folder.
  std::unordered_map<std::string, std::string> m_ids;         // By sync_id, as the links are.
  std::vector<std::pair<std::string, std::string>> m_links;
  Succession m_succession;
};

} // namespace

Source engram_export(const Input& input) {
  const auto survey = std::make_shared<EngramSurvey>();
  look_at_lists(input, [&](std::string_view list, const Json& row) { survey->see(list, row); });
  survey->conclude();
  return {"engram", "Engram export", survey->projects, [input, survey](const Intake& intake) {
            read_list(input, intake, "observations", [&](const Json& row) { return survey->record_of(row, intake); });
          }};
}

Source engram_database(const Path& file, const SourceOptions& options) {
  const auto database = std::make_shared<ForeignDatabase>(file);
  const auto survey = std::make_shared<EngramSurvey>();
  for (const std::string_view table : {"sessions", "observations", "memory_relations"}) {
    database->for_each_row(
        table, "*", [&](const Json& row) { survey->see(table == "memory_relations" ? "relations" : table, row); });
  }
  survey->conclude();
  return {"engram", "Engram database", survey->projects, [database, survey, &options](const Intake& intake) {
            read_table(*database, "observations", "", options.progress, intake,
                       [&](const Json& row) { return survey->record_of(row, intake); });
          }};
}

} // namespace lumen
