#include "transfer/conversations/transcripts.hpp"

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/json.hpp"
#include "base/lines.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_set>

namespace lumen {
namespace {

class TranscriptFinder {
public:
  explicit TranscriptFinder(std::vector<std::string>& warnings) : m_warnings(warnings) {}

  std::vector<fs::directory_entry> entries_of(const Path& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error)) {
      entries.push_back(*entry);
    }
    if (error && is_folder(folder)) {
      m_warnings.push_back(formatted("cannot list {}: {}", to_utf8(folder), error.message()));
    }
    std::ranges::sort(entries);
    return entries;
  }

  // Of two files that differ only in their ending, the one whose ending is named first is taken. `scope` tells apart
  // files of one name.
  void add_files(TranscriptClient client, std::span<const fs::directory_entry> entries, std::string_view scope,
                 std::initializer_list<std::string_view> endings) {
    for (const std::string_view ending : endings) {
      for (const fs::directory_entry& entry : entries) {
        const std::string name = to_utf8(entry.path().filename());
        if (name.ends_with(ending)) {
          add(client, entry, formatted("{}/{}", scope, name.substr(0, name.size() - ending.size())));
        }
      }
    }
  }

  // Years, months and days.
  void add_rollouts(const Path& folder, int depth = 3) {
    const std::vector<fs::directory_entry> entries = entries_of(folder);
    add_files(TranscriptClient::codex, entries, "", {".jsonl", ".jsonl.zst"});
    for (const fs::directory_entry& entry : entries) {
      if (std::error_code gone; depth > 0 && entry.is_directory(gone)) {
        add_rollouts(entry.path(), depth - 1);
      }
    }
  }

  std::vector<Transcript> found;

private:
  void add(TranscriptClient client, const fs::directory_entry& entry, std::string_view name) {
    std::error_code gone;
    const size_t size = entry.file_size(gone);
    const auto key = static_cast<int64_t>(stable_hash(formatted("{} {}", static_cast<int>(client), name)));
    if (!gone && size > 0 && m_keys.insert(key).second) {
      const auto written = static_cast<int64_t>(entry.last_write_time(gone).time_since_epoch().count());
      found.push_back(
          {client, entry.path(), key, static_cast<int64_t>(stable_hash(formatted("{} {}", size, written))), size});
    }
  }

  std::vector<std::string>& m_warnings;
  std::unordered_set<int64_t> m_keys;
};

} // namespace

std::vector<Transcript> find_transcripts(const Environment& environment, std::vector<std::string>& warnings) {
  const Path home = environment.home();
  TranscriptFinder finder(warnings);
  for (const auto& project :
       finder.entries_of(environment.path_or("CLAUDE_CONFIG_DIR", home / ".claude") / "projects")) {
    finder.add_files(TranscriptClient::claude_code, finder.entries_of(project), to_utf8(project.path().filename()),
                     {".jsonl"});
  }
  for (const std::string_view part : {"sessions", "archived_sessions"}) {
    finder.add_rollouts(environment.path_or("CODEX_HOME", home / ".codex") / part);
  }
  for (const auto& project : finder.entries_of(environment.path_or("GEMINI_CLI_HOME", home) / ".gemini" / "tmp")) {
    finder.add_files(TranscriptClient::gemini_cli, finder.entries_of(project.path() / "chats"),
                     to_utf8(project.path().filename()), {".jsonl", ".json"});
  }
  return std::move(finder.found);
}

std::string folder_of_gemini_chat(const Path& file) {
  const Path project = file.parent_path().parent_path();
  std::string name = to_utf8(project.filename());
  try {
    if (const auto root = read_text_file(project / ".project_root"); root && !trim(*root).empty()) {
      return std::string(trim(*root));
    }
    const Json registry =
        parse_json(read_text_file(project.parent_path().parent_path() / "projects.json").value_or("{}"));
    for (const auto& [folder, slug] : member(registry, "projects").items()) {
      if (slug == name || sha256_of(folder) == name) {
        return folder;
      }
    }
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): the chat is still worth having.
  }
  return name;
}

} // namespace lumen
