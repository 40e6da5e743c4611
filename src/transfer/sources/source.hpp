#pragma once

#include "base/environment.hpp"
#include "lumen/caller.hpp"
#include "transfer/records/record.hpp"

#include <map>
#include <set>

// Where an import's records come from. Nothing here writes a file or knows the store.
namespace lumen {

// What a reader says besides its records.
struct Remarks {
  static constexpr size_t k_most_listed = 100;

  size_t skipped = 0;
  std::vector<std::pair<std::string, std::string>> first_skipped; // Positions and reasons.
  std::map<std::string, size_t> left_out;                         // On purpose, by the reason.
  std::vector<std::string> warnings;
  std::set<std::string> ignored_fields;

  void skip(std::string position, std::string reason);
  void warn(std::string text);
  void ignore_field(const std::string& name);
};

// What a reader fills.
struct Intake {
  // `make` gives a record, or none. If it throws, that record is skipped and the rest go on.
  void read(const std::string& position, const std::function<std::optional<Record>()>& make) const;

  // For a `make` to return.
  std::nullopt_t leave_out(const std::string& reason) const;

  std::function<void(Record)> add;
  Remarks& remarks;
};

struct Source {
  std::string tool;        // "engram". Empty for what is no tool's.
  std::string description; // "Engram database"
  std::vector<SourceProject> projects;
  std::function<void(const Intake&)> read;
  bool has_users = false; // `projects` are people, of whom one must be chosen.
  std::string caveat;     // What it lacks that its description may seem to promise.
};

struct SourceOptions {
  const Environment& environment;
  Progress progress = [](std::string_view, size_t, size_t) {};
  std::vector<Path> known_folders; // Of projects, for tools that keep only a hash or a slug of a path.
  bool wants_everything = false;   // Also LumenCore's project scans and OpenClaw's daily logs.
};

// Recognises a file, a folder or, for "-", the standard input by its content. Throws if it is of no kind that Lumen
// reads. `options` must outlive the source.
Source open_source(std::string_view name, const SourceOptions& options);

// The files and folders that other tools have on this machine, in their usual places.
std::vector<Path> usual_sources(const Environment& environment);

// What LumenCore calls the project in a folder, and the name of a project that is known only by that.
std::string lumencore_hash(const Path& folder);
inline constexpr std::string_view k_unnamed_prefix = "lumencore-";

} // namespace lumen
