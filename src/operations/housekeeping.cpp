// status, projects and reindex, which are commands and no tools.
#include "base/text.hpp"
#include "base/version.hpp"
#include "memory/tallies.hpp"
#include "memory/vectors.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"
#include "operations/review/entries.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

Json counts_of(Session& session, const std::optional<Project>& project) {
  const CollectionPtr collection = session.library().open(project);
  std::array<size_t, k_status_names.size() + 1> by_status{};
  if (collection) {
    const ReadTransaction snapshot(collection->store.database());
    collection->index.catch_up();
    const Filter everything;
    by_status = Selection(collection->index, everything, session.now()).count();
  }
  Json counts{{"pending_vectors", collection ? collection->index.vectors().pending_count() : 0},
              {"file", to_utf8(session.library().store_file(project))}};
  for (size_t status = 0; status < k_status_names.size(); ++status) {
    counts[k_status_names.at(status)] = by_status.at(status);
  }
  return counts;
}

std::string render_counts(const Json& counts, bool meaning) {
  if (counts.is_null()) {
    return "no memories yet";
  }
  std::string text = count_of(counts["current"].get<size_t>(), "memory", "memories");
  for (const std::string_view status : std::span(k_status_names).subspan(1)) {
    text += counts[status] == 0 ? "" : formatted(", {} {}", counts[status].get<size_t>(), status);
  }
  const auto pending = counts["pending_vectors"].get<size_t>();
  return meaning && pending > 0 ? formatted("{}; vectors of {} are pending", text, pending) : text;
}

// Where things are on the server is for its owner.
bool hides_paths(const Session& session) {
  return session.caller().remote && !session.caller().remote->rights.is_owner;
}

Json execute_status(Session& session, const Arguments& /*arguments*/) {
  const Target& target = session.target();
  const Settings& settings = session.settings();
  const auto network = network_filesystem(settings.data_dir);
  Json status{{"version", version()},
              {"config_file", to_utf8(settings.config_file)},
              {"data_dir", to_utf8(settings.data_dir)},
              {"network_filesystem", network ? Json(*network) : Json()},
              {"meaning", settings.meaning},
              {"project_id", target.project ? Json(target.project->id) : Json()},
              {"folder", target.workspace ? Json(to_utf8(target.workspace->root)) : Json()},
              {"allow_global", may_write_global(target.project, target.workspace)},
              {"reaches_global", !session.caller().remote || session.caller().remote->rights.has_global},
              {"project_counts", target.project ? counts_of(session, target.project) : Json()},
              {"global_counts", counts_of(session, std::nullopt)}};
  status.update(oversight_of(session));
  if (hides_paths(session)) {
    status.update({{"config_file", nullptr}, {"data_dir", nullptr}});
    for (const char* counts : {"project_counts", "global_counts"}) {
      if (status[counts].is_object()) {
        status[counts].erase("file");
      }
    }
  }
  return status;
}

std::string render_status(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  const bool meaning = result["meaning"] == true;
  std::string text = formatted("Lumen {}\n", string_at(result, "version"));
  if (result["project"].is_null()) {
    text += "Project  none here; 'lumen init' starts one\n";
  } else {
    text +=
        formatted("Project  {}: {}\n", string_at(result, "project"), render_counts(result["project_counts"], meaning));
    text += result["folder"].is_null() ? "" : formatted("Folder   {}\n", one_line(string_at(result, "folder")));
  }
  text +=
      formatted("Global   {}{}\nSearch   by words{}\n{}", render_counts(result["global_counts"], meaning),
                result["project"].is_null() || result["allow_global"] == true ? "" : " (read-only from this project)",
                meaning ? " and meaning" : " only",
                result.contains("server") ? formatted("Server   {}", string_at(result, "server"))
                                          : formatted("Data     {}", string_at(result, "data_dir")));
  text += render_oversight(result);
  if (const std::string_view kind = string_at(result, "network_filesystem"); !kind.empty()) {
    text += formatted("\nThe data is on a network file system ({}), whose locks may fail. Move it with 'lumen setup'.",
                      kind);
  }
  return text;
}

Json execute_projects(Session& session, const Arguments& /*arguments*/) {
  Json projects = Json::array();
  Tallies tallies(session.library(), session.now());
  for (const Project& project : session.library().projects().all()) {
    Json entry{{"id", project.id},
               {"name", project.name},
               {"folders", hides_paths(session) ? std::vector<std::string>() : project.values_of(AliasKind::folder)},
               {"remotes", project.values_of(AliasKind::remote)},
               {"is_current", session.target().project && session.target().project->id == project.id}};
    // One damaged store must not hide the list that its id is found in.
    try {
      entry["memories"] = tallies.of(project).memories;
    } catch (const Error& error) {
      entry["error"] = error.what();
    }
    projects.push_back(std::move(entry));
  }
  return {{"projects", std::move(projects)}};
}

std::string render_projects(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  size_t width = 4;
  for (const Json& project : result["projects"]) {
    width = std::max(width, count_characters(string_at(project, "name")));
  }
  std::string text = formatted("  {:{}}  {:14}  MEMORIES  FOLDER", "NAME", width, "ID");
  for (const Json& project : result["projects"]) {
    text +=
        formatted("\n{} {:{}}  {}  {:>8}  {}", project["is_current"] == true ? '*' : ' ', string_at(project, "name"),
                  width, string_at(project, "id"), project.contains("error") ? "?" : project["memories"].dump(),
                  one_line(project.contains("error") ? std::string(string_at(project, "error"))
                                                     : join(project["folders"].get<std::vector<std::string>>(), ", ")));
  }
  return result["projects"].empty() ? "No projects yet. The first memory saved in a repository starts one." : text;
}

Json execute_reindex(Session& session, const Arguments& arguments) {
  std::vector<std::optional<Project>> owners;
  if (!arguments.has("project")) {
    const std::vector<Project> projects = session.library().projects().all();
    owners.assign(projects.begin(), projects.end());
    owners.emplace_back();
  } else if (session.target().project) {
    owners.push_back(session.target().project);
  }
  size_t stores = 0;
  size_t vectors = 0;
  std::vector<std::string> failures;
  for (const auto& owner : owners) {
    try {
      if (const CollectionPtr collection = session.library().open(owner)) {
        session.caller().progress("Indexing " + place_name(*collection), stores, owners.size());
        collection->index.rebuild();
        ++stores;
        if (session.settings().meaning && !arguments.flag("no_vectors")) {
          vectors += fill_vectors(*collection, session.caller().progress);
        }
      }
    } catch (const Error& error) {
      failures.emplace_back(error.what());
    }
  }
  if (!failures.empty()) {
    fail(ErrorCode::damaged, "rebuilt {}, but not all: {}", count_of(stores, "store", "stores"), join(failures, "; "));
  }
  return {{"stores", stores}, {"vectors", vectors}};
}

std::string render_reindex(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  const auto vectors = result["vectors"].get<size_t>();
  return formatted("Rebuilt the index of {}{}.", count_of(result["stores"].get<size_t>(), "store", "stores"),
                   vectors > 0 ? ", with vectors for " + count_of(vectors, "memory", "memories")
                               : ". Vectors are left to a server that runs with meaning on");
}

} // namespace

Operation status_operation() {
  return {.name = "status",
          .description = "Show this folder's project, its counts, and where the data is",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"list_memories"},
          .execute = execute_status,
          .render = render_status};
}

Operation projects_operation() {
  return {.name = "projects",
          .description = "List the projects",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"list_memories"},
          .execute = execute_projects,
          .render = render_projects};
}

Operation reindex_operation() {
  return {.name = "reindex",
          .description = "Rebuild the search indexes and vectors of every store, or of one project",
          .effect = Effect::change,
          .listing = Listing::command,
          .parameters = {{"no_vectors", Type::flag, "Leave the vectors to a running server"}},
          .execute = execute_reindex,
          .render = render_reindex};
}

} // namespace lumen
