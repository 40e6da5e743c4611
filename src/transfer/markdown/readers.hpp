#pragma once

#include "transfer/markdown/pages.hpp"

// The sources that are Markdown. Each kind of page is in the file of its name.
namespace lumen {

// By its name or, for any name, by how its text starts.
bool is_markdown(const Path& file, std::string_view text);

Source markdown_file(const Input& input);

// Throws if there is no Markdown in it.
Source markdown_folder(const Path& folder, const SourceOptions& options);

// Any note, Basic Memory's among them. `root` is the identity of the folder that a permalink is unique in.
std::optional<Record> note_record(const MarkdownPage& page, std::string_view root, const Intake& intake);

// A memory as `lumen export --format markdown` writes it. Its id is empty for any other page.
std::string exported_id(const MarkdownPage& page);
Record exported_record(const MarkdownPage& page);

bool is_mem0_export(const MarkdownPage& page);
void read_mem0_export(const MarkdownPage& page, const Intake& intake);

bool is_instruction_file(std::string_view file_name);
bool is_rule(const MarkdownPage& page);
std::optional<Record> rule_record(const MarkdownPage& page, const Intake& intake);

// Returns the paths that it includes with "@".
std::vector<std::string> read_instructions(const MarkdownPage& page, const Intake& intake);

// Architecture decision records, which link to others of their folder.
class DecisionLog {
public:
  static bool is_decision(const MarkdownPage& page);

  // First for each of them, and then `conclude`.
  void see(const MarkdownPage& page);
  void conclude();

  // Whether the file is the index or the template of a log.
  bool is_trimming(const Path& file) const;

  Record record_of(const MarkdownPage& page, const Intake& intake) const;

private:
  struct Link {
    std::string id;
    Path folder;
    std::string status; // From the word "superseded" or "supersedes" on.
    bool leads_to_successor;
  };

  std::map<Path, std::map<std::string, std::string>> m_ids; // By folder, and then by file name and by number.
  std::vector<Link> m_links;
  Succession m_succession;
};

bool is_claude_topic(const MarkdownPage& page);
std::optional<Record> claude_topic_record(const MarkdownPage& page, const Intake& intake);

// These two give none for a folder of another kind.
std::optional<Source> claude_memory(const Path& folder, const SourceOptions& options);
std::optional<Source> persona_workspace(const Path& folder, const SourceOptions& options);

// The Markdown files that lie directly in a folder, by name. A link that leads out of it is left out.
std::vector<Path> markdown_files_in(const Path& folder);

// Makes a MarkdownPage of the file and reads it. One that is no text is skipped.
void read_page(const Path& file, const std::string& name, const std::string& identity, const Intake& intake,
               const std::function<void(const MarkdownPage&)>& read);

Record persona_record(const MarkdownPage& page, std::optional<Scope> scope);
Record skill_record(const Path& folder, std::optional<Scope> scope);

} // namespace lumen
