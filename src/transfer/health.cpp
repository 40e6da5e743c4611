#include "transfer/health.hpp"

#include "base/system.hpp"
#include "base/text.hpp"
#include "memory/library.hpp"
#include "store/backups/backups.hpp"
#include "transfer/data_folder.hpp"

#include <algorithm>
#include <set>

namespace lumen {
namespace {

using enum Check::Verdict;

Check check_filesystem(const Path& data_dir) {
  Path nearest = data_dir;
  while (!path_exists(nearest) && nearest.has_relative_path()) {
    nearest = nearest.parent_path();
  }
  const std::string move = "choose a folder on a local disk: lumen setup --data-dir FOLDER";
  if (!is_folder(nearest)) {
    return {failed, "data folder", formatted("{} is not a folder", to_utf8(nearest)), move};
  }
  if (const auto kind = network_filesystem(nearest)) {
    return {failed, "data folder",
            formatted("{} is on a network file system ({}), whose locks may fail", to_utf8(data_dir), *kind), move};
  }
  return {ok, "data folder", to_utf8(data_dir) + (nearest == data_dir ? "" : " (the first memory creates it)")};
}

void check_permissions(const Path& data_dir, Checks& checks) {
  std::set<Path> paths;
  for (const Path& file : data_files(data_dir)) {
    for (Path at = file; at != data_dir.parent_path(); at = at.parent_path()) {
      paths.insert(at);
    }
  }
  const size_t before = checks.size();
  for (const Path& path : paths) {
    std::error_code gone;
    const fs::file_status status = fs::status(path, gone);
    const auto mode = static_cast<unsigned>(status.permissions() & fs::perms::all);
    const unsigned wanted = fs::is_directory(status) ? 0700 : 0600;
    if (!gone && mode != wanted) {
      // The user may have chosen a folder that is meant to be open. What is in it is still private.
      const bool is_harmless = path == data_dir && (mode & 0722U) == 0700;
      checks.push_back({is_harmless ? warning : failed, "permissions",
                        formatted("{} has mode {:04o}", to_utf8(path), mode),
                        formatted("chmod {:o} {}", wanted, shell_word(to_utf8(path)))});
    }
  }
  if (checks.size() == before && !paths.empty()) {
    checks.push_back({ok, "permissions", "only you can read the data"});
  }
}

std::string remedy(const Error& error, std::string if_damaged) {
  switch (error.code()) {
  case ErrorCode::busy:
    return "wait for the process that is writing to it, and run 'lumen doctor' again";
  case ErrorCode::refused:
    return "upgrade Lumen";
  case ErrorCode::damaged:
    return if_damaged;
  default:
    return "give your user the right to read and write it and its folder, and free some disk space";
  }
}

void check_structure(Database& database) {
  if (const auto fault = structural_fault(database)) {
    fail(ErrorCode::damaged, "{} is damaged: {}", to_utf8(database.path()), *fault);
  }
}

Check check_backups(std::span<const Path> stores) {
  std::optional<Time> newest;
  for (const Path& store : stores) {
    for (const Backup& backup : backups_of(store)) {
      newest = backup.reason == Backup::Reason::damaged ? newest : std::max(newest, std::optional(backup.taken_at));
    }
  }
  if (!newest) {
    return {ok, "backups", "none yet; each day with a write makes one"};
  }
  const auto minutes = static_cast<size_t>(std::max<int64_t>(0, (system_time() - *newest) / std::chrono::minutes(1)));
  return {ok, "backups",
          formatted("the newest is {} old", minutes < 120       ? count_of(minutes, "minute", "minutes")
                                            : minutes < 48 * 60 ? count_of(minutes / 60, "hour", "hours")
                                                                : count_of(minutes / 60 / 24, "day", "days"))};
}

Check check_index(const std::string& subject, const Path& file, const std::optional<Project>& project, int64_t count) {
  const std::string reindex = project ? "lumen reindex --project " + project->id : "lumen reindex";
  Store store(file);
  try {
    Index index(store);
    if (const auto part = index.find_fault()) {
      return {failed, subject, formatted("{} does not agree with the memories", *part), reindex};
    }
    const size_t pending = index.vectors().pending_count();
    return {ok, subject,
            count_of(static_cast<size_t>(count), "memory", "memories") +
                (pending == 0 ? "" : formatted(", {} without a vector yet", pending))};
  } catch (const Error& error) {
    // A table of the index that is missing is an error of SQL, and no fault of the disk.
    const bool is_index_fault =
        error.code() == ErrorCode::damaged || std::string_view(error.what()).contains("no such");
    if (!is_index_fault) {
      throw;
    }
    return {failed, subject, "its search index is damaged", reindex};
  }
}

// `projects` is absent where the catalog cannot say which there are.
std::optional<Check> check_store(const Path& file, const std::optional<std::vector<Project>>& projects) {
  const std::string id = to_utf8(file.parent_path().filename());
  std::optional<Project> project;
  if (projects) {
    const auto found = std::ranges::find(*projects, id, &Project::id);
    project = found == projects->end() ? std::nullopt : std::optional(*found);
  }
  const std::string subject = id == "global" ? "global memory" : "project " + (project ? project->name : id);
  const bool is_unlisted = id != "global" && !project;
  const std::string folder = to_utf8(file.parent_path());
  try {
    check_not_lost(file);
    Database database(file);
    check_structure(database);
    const int64_t count = has_tables(database) ? count_memories(database) : 0;
    if (!has_tables(database) || (is_unlisted && count == 0)) {
      return is_unlisted ? std::nullopt
                         : std::optional(Check{warning, subject, formatted("{} is empty", to_utf8(file)),
                                               "if it held memories, 'lumen backup restore' brings them back"});
    }
    // An empty catalog is filled from the stores at its next use.
    if (is_unlisted && projects && !projects->empty()) {
      return Check{
          warning, subject, "it holds memories, and the catalog does not list it",
          formatted("if you merged or removed it, delete {}; if not, quit your agents and delete catalog.db, which "
                    "Lumen rebuilds",
                    folder)};
    }
    if (is_retired(database)) {
      return Check{failed, subject, "a reset or a move of the data was cut short",
                   "finish it with 'lumen reset --force', or point dataDir in config.json at the new folder"};
    }
    return check_index(subject, file, project, count);
  } catch (const Error& error) {
    return Check{failed, subject, error.what(),
                 remedy(error, formatted("lumen backup restore {}; or move {} away to start anew",
                                         id == "global" ? "--global" : "--project " + id, folder))};
  }
}

// The catalog is rebuilt from the stores, and the others hold nothing that must last.
bool check_other_database(const Path& file, Checks& checks) {
  const std::string subject = to_utf8(file.stem());
  try {
    Database database(file);
    check_structure(database);
    checks.push_back({ok, subject, "intact"});
    return has_tables(database);
  } catch (const Error& error) {
    checks.push_back({failed, subject, error.what(),
                      remedy(error, formatted("quit your agents and delete {}*; Lumen makes it anew", to_utf8(file)))});
    return false;
  }
}

} // namespace

Checks check_data(const Settings& settings, const Progress& progress) {
  const Path& data_dir = settings.data_dir;
  Checks checks{check_filesystem(data_dir)};
  if (k_platform != Platform::windows) {
    check_permissions(data_dir, checks);
  }
  std::vector<Path> stores = store_files(data_dir);
  stores.append_range(lost_store_files(data_dir));
  std::optional<std::vector<Project>> projects;
  for (const Path& file : database_files(data_dir)) {
    if (file.parent_path() == data_dir && check_other_database(file, checks) && file.stem() == "catalog") {
      try {
        projects = Catalog(file).all();
      } catch (const Error& error) {
        checks.back() = {failed, "catalog", error.what(), remedy(error, "delete it; Lumen makes it anew")};
      }
    }
  }
  for (size_t i = 0; i < stores.size(); ++i) {
    progress("Checking the stores", i, stores.size());
    if (auto check = check_store(stores[i], projects)) {
      checks.push_back(std::move(*check));
    }
  }
  if (!stores.empty()) {
    checks.push_back(check_backups(stores));
  }
  return checks;
}

} // namespace lumen
