#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "transfer/sources/readers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr std::string_view k_lumencore = "LumenCore";
constexpr size_t k_lumencore_export_limit = 50;

std::string lumencore_id(const Json& row, std::string_view name) {
  const std::string id = text_of(row, name);
  return id.empty() ? "" : id_for(k_lumencore, id);
}

void note_lumencore_links(Succession& succession, const Json& row, std::string_view store) {
  const std::string id = lumencore_id(row, "id");
  succession.has(id, store);
  if (const std::string successor = lumencore_id(row, "superseded_by_id"); !successor.empty()) {
    succession.link(id, successor);
  }
  if (const std::string old = lumencore_id(row, "supersedes_id"); !old.empty()) {
    succession.link(old, id);
  }
}

// A project that was made through its REST API has a bare name for a path.
SourceProject lumencore_project(const std::string& path) {
  SourceProject project{folder_name(path)};
  if (path.find_first_of("/\\") != std::string::npos) {
    project.folders = {path};
  }
  return project;
}

std::optional<Record> lumencore_record(const Json& row, std::optional<size_t> project, const Succession& succession,
                                       const SourceOptions& options, const Intake& intake) {
  Record record{.project = project, .scope = project ? std::nullopt : std::optional(Scope::global)};
  Memory& memory = record.memory;
  memory.tags = list_of(row, "tags");
  if (!options.wants_everything && std::ranges::contains(memory.tags, "auto-generated")) {
    return intake.leave_out("an old project scan, which --everything brings");
  }
  memory.id = lumencore_id(row, "id");
  set_text(memory, text_of(row, "title"), text_of(row, "content"));
  set_kind(memory, text_of(row, "category"));
  set_dates(memory, row, intake.remarks);
  memory.importance = static_cast<int>(std::clamp(number_of(row, "importance").value_or(3), 1.0, 5.0));
  memory.confidence = std::clamp(number_of(row, "confidence").value_or(1), 0.0, 1.0);
  memory.source = text_of(row, "source");
  memory.source = memory.source.empty() ? k_lumencore : memory.source;
  memory.expires_at = time_of(row, "expires_at", intake.remarks, DayEdge::end);
  record.usage = {static_cast<int64_t>(std::clamp(number_of(row, "access_count").value_or(0), 0.0, 1e12)),
                  time_of(row, "last_accessed", intake.remarks)};
  succession.apply(record);
  return record;
}

struct LumenCoreStore {
  Path file;
  std::string hash;
  std::optional<size_t> project;
};

} // namespace

std::string lumencore_hash(const Path& folder) {
  return sha256_of(to_utf8(folder)).substr(0, 16);
}

Source lumencore_export(const Input& input, const Json& outline) {
  Source source{"lumencore", "LumenCore export"};
  if (outline.contains("project.memories")) {
    const std::string path(string_at(outline, "project.path"));
    source.projects.push_back(lumencore_project(folder_name(path).empty() ? "lumencore" : path));
  }
  source.read = [input](const Intake& intake) {
    const auto is_list = [](std::string_view list) { return list == "project.memories" || list == "global.memories"; };
    Succession succession;
    std::map<std::string, size_t> sizes;
    look_at_lists(input, [&](std::string_view list, const Json& row) {
      if (is_list(list)) {
        ++sizes[std::string(list)];
        note_lumencore_links(succession, row, list);
      }
    });
    if (std::ranges::any_of(sizes, [](const auto& size) { return size.second == k_lumencore_export_limit; })) {
      intake.remarks.warn("LumenCore's export stops at 50 memories a scope, and this one has just 50. Import its data "
                          "folder for the rest: 'lumen import' finds it");
    }
    read_lists(input, intake, k_max_message_bytes, is_list, [&](std::string_view list, const Json& row) {
      const auto project = list.starts_with("project") ? std::optional<size_t>(0) : std::nullopt;
      return lumencore_record(row, project, succession, input.options(), intake);
    });
  };
  return source;
}

Source lumencore_databases(const std::vector<Path>& files, const SourceOptions& options) {
  Source source{"lumencore", "LumenCore data"};
  std::vector<LumenCoreStore> stores;
  Succession succession;
  for (const Path& file : files) {
    LumenCoreStore& store = stores.emplace_back(file);
    std::string path;
    try {
      ForeignDatabase(file).for_each_row("memories", "*", [&](const Json& row) {
        store.hash = text_of(row, "project_id");
        path = field_of(row, "project_path").is_null() ? path : text_of(row, "project_path");
        note_lumencore_links(succession, row, to_utf8(file));
      });
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): reading meets it again, and reports it.
    }
    if (store.hash.empty() || store.hash == "global") {
      continue;
    }
    if (const auto known = std::ranges::find(options.known_folders, store.hash, lumencore_hash);
        known != options.known_folders.end()) {
      path = to_utf8(*known);
    }
    store.project = source.projects.size();
    source.projects.push_back(folder_name(path).empty() ? SourceProject{formatted("{}{}", k_unnamed_prefix, store.hash)}
                                                        : lumencore_project(path));
  }
  source.read = [stores, succession, &options](const Intake& intake) {
    for (const LumenCoreStore& store : stores) {
      std::optional<ForeignDatabase> database;
      intake.read(to_utf8(store.file), [&] {
        ForeignDatabase opened(store.file);
        opened.count_rows("memories");
        database = std::move(opened);
        return std::nullopt;
      });
      if (database) {
        read_table(*database, "memories", store.hash + ", ", options.progress, intake,
                   [&](const Json& row) { return lumencore_record(row, store.project, succession, options, intake); });
      }
    }
  };
  return source;
}

} // namespace lumen
