// A folder of Markdown, or one file. Each page is read as the kind that it is.
#include "base/format.hpp"
#include "base/text.hpp"
#include "transfer/markdown/exported.hpp"
#include "transfer/markdown/readers.hpp"
#include "transfer/skills/folder.hpp"

#include <algorithm>

namespace lumen {
namespace {

bool has_markdown_name(const Path& file) {
  const std::string extension = to_lower_ascii(to_utf8(file.extension()));
  const std::string name = to_utf8(file.filename());
  return (!name.starts_with('.') && (extension == ".md" || extension == ".markdown" || extension == ".mdc")) ||
         (is_instruction_file(name) && extension != ".bak" && extension != ".orig" && !name.contains("backup"));
}

bool lies_in(const Path& file, const Path& folder) {
  std::error_code missing;
  const Path real = fs::canonical(file, missing);
  return !missing && is_inside(real, fs::canonical(folder, missing));
}

// The pages of one import, with what a first look at each has shown.
class Pages {
public:
  Pages(Path root, const SourceOptions& options)
      : m_root(std::move(root)), m_identity(identity_of(m_root, options.environment)), m_options(options) {}

  void add_tree(const Path& folder, std::optional<SourceProject> project, std::optional<Scope> scope) {
    if (auto marked = read_export_marker(folder)) {
      scope = marked->name.empty() ? std::optional(Scope::global) : std::nullopt;
      project = marked->name.empty() ? std::nullopt : std::move(marked);
      if (project) {
        projects.push_back(*project);
      }
      add_documents(folder, project.has_value(), scope);
    }
    for (const Path& file : markdown_files_in(folder)) {
      add_file(file, project ? std::optional(projects.size() - 1) : std::nullopt, scope);
    }
    for (const Path& below : folders_in(folder)) {
      add_tree(below, project, scope);
    }
  }

  void add_file(const Path& file, std::optional<size_t> project, std::optional<Scope> scope) {
    if (!m_seen.insert(fs::canonical(file)).second) {
      return;
    }
    m_entries.push_back({file, Entry::Kind::page, project, scope});
    Remarks unheard;
    read_page(file, name_of(file), identity(file), {{}, unheard}, [&](const MarkdownPage& page) {
      if (const std::string id = exported_id(page); !id.empty()) {
        m_exported.emplace(id, file);
      } else if (DecisionLog::is_decision(page)) {
        m_decisions.see(page);
      }
    });
  }

  Source source(const std::shared_ptr<Pages>& self) {
    m_decisions.conclude();
    return {.tool = "markdown",
            .description = m_exported.empty() ? "Markdown" : "Lumen's Markdown",
            .projects = projects,
            .read = [self](const Intake& intake) { self->read(intake); }};
  }

  void read_one(const MarkdownPage& page, const Intake& intake) {
    const auto as = [&](const std::function<std::optional<Record>()>& make) { intake.read(page.name(), make); };
    if (const std::string id = exported_id(page); !id.empty()) {
      as([&] {
        if (m_exported.contains(id) && m_exported.at(id) != page.file()) {
          fail(ErrorCode::invalid, "{} has the same id; give a copy no id", name_of(m_exported.at(id)));
        }
        return exported_record(page);
      });
    } else if (is_mem0_export(page)) {
      read_mem0_export(page, intake);
    } else if (is_instruction_file(page.file_name()) || m_included.contains(page.file())) {
      include(page, read_instructions(page, intake));
    } else if (has_entries(page.text())) {
      read_entries(page, intake);
    } else if (m_entries.size() > 1 && m_decisions.is_trimming(page.file())) {
      intake.leave_out("the index or template of a decision log");
    } else {
      as([&] { return record_of(page, intake); });
    }
  }

  bool is_empty() const { return m_entries.empty() && projects.empty(); }

  std::vector<SourceProject> projects;

private:
  struct Entry {
    Path path;
    enum class Kind { page, persona, skill } kind;
    std::optional<size_t> project;
    std::optional<Scope> scope;
  };

  std::string name_of(const Path& file) const { return to_generic_utf8(file.lexically_relative(m_root)); }
  std::string identity(const Path& file) const { return m_identity + "/" + name_of(file); }

  // Of the hidden ones, only those in which agents keep their rules.
  std::vector<Path> folders_in(const Path& folder) const {
    const std::string own = to_utf8(folder.filename());
    std::vector<Path> folders;
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(folder, none)) {
      const std::string name = to_utf8(entry.path().filename());
      const bool is_wanted =
          own == ".claude" || own == ".cursor"
              ? name == "rules"
              : name == ".claude" || name == ".cursor" || (!name.starts_with('.') && name != "node_modules");
      if (is_wanted && entry.is_directory() && !is_link(entry) && !m_seen.contains(entry.path())) {
        folders.push_back(entry.path());
      }
    }
    std::ranges::sort(folders);
    return folders;
  }

  void add_documents(const Path& folder, bool has_project, std::optional<Scope> scope) {
    const auto project = has_project ? std::optional(projects.size() - 1) : std::nullopt;
    for (const Path& file : markdown_files_in(folder / k_persona_folder)) {
      m_entries.push_back({file, Entry::Kind::persona, project, scope});
    }
    for (const Path& skill : folders_in(folder / k_skills_folder)) {
      m_entries.push_back({skill, Entry::Kind::skill, project, scope});
    }
    m_seen.insert({folder / k_persona_folder, folder / k_skills_folder});
  }

  std::optional<Record> record_of(const MarkdownPage& page, const Intake& intake) const {
    std::optional<Record> record = DecisionLog::is_decision(page) ? m_decisions.record_of(page, intake)
                                   : is_rule(page)                ? rule_record(page, intake)
                                   : is_claude_topic(page)        ? claude_topic_record(page, intake)
                                                                  : note_record(page, m_identity, intake);
    if (record && m_exported.contains(record->memory.id)) {
      return intake.leave_out("a note that an export has since written under its id, and that can be deleted");
    }
    return record;
  }

  // What a file includes is read too, if it lies in what is imported.
  void include(const MarkdownPage& page, const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      const Path file = (page.file().parent_path() / to_path(path)).lexically_normal();
      if (!page.file().empty() && has_markdown_name(file) && lies_in(file, m_root) &&
          m_seen.insert(fs::canonical(file)).second) {
        m_included.insert(file);
        m_entries.push_back({file, Entry::Kind::page});
      }
    }
  }

  void read(const Intake& intake) {
    for (size_t at = 0; at < m_entries.size(); ++at) {
      m_options.progress("Importing", at, m_entries.size());
      const Entry entry = m_entries[at];
      const Intake placed{[&](Record record) {
                            record.project = entry.project;
                            record.scope = record.scope ? record.scope : entry.scope;
                            intake.add(std::move(record));
                          },
                          intake.remarks};
      const std::string name = name_of(entry.path);
      if (entry.kind == Entry::Kind::skill) {
        placed.read(name, [&] { return skill_record(entry.path, entry.scope); });
        continue;
      }
      read_page(entry.path, name, identity(entry.path), placed, [&](const MarkdownPage& page) {
        if (entry.kind == Entry::Kind::persona) {
          placed.read(name, [&] { return persona_record(page, entry.scope); });
        } else {
          read_one(page, placed);
        }
      });
    }
  }

  Path m_root;
  std::string m_identity;
  const SourceOptions& m_options;
  std::vector<Entry> m_entries;
  std::set<Path> m_seen;
  std::set<Path> m_included;
  std::map<std::string, Path> m_exported;
  DecisionLog m_decisions;
};

} // namespace

bool is_markdown(const Path& file, std::string_view text) {
  const size_t after_hashes = text.find_first_not_of('#');
  return has_markdown_name(file) || text.starts_with("---") || has_entries(text) ||
         (after_hashes > 0 && after_hashes != std::string_view::npos && text[after_hashes] == ' ' &&
          !text.contains("\n{\""));
}

std::vector<Path> markdown_files_in(const Path& folder) {
  std::vector<Path> files;
  if (!is_folder(folder)) {
    return files;
  }
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (std::error_code broken; has_markdown_name(entry.path()) && entry.is_regular_file(broken) &&
                                (!is_link(entry) || lies_in(entry.path(), folder))) {
      files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

void read_page(const Path& file, const std::string& name, const std::string& identity, const Intake& intake,
               const std::function<void(const MarkdownPage&)>& read) {
  std::optional<MarkdownPage> page;
  intake.read(name, [&] {
    page.emplace(file, name, identity);
    return std::nullopt;
  });
  if (page) {
    read(*page);
  }
}

Source markdown_file(const Input& input) {
  if (input.path().empty()) {
    return {"markdown", "Markdown", {}, [input](const Intake& intake) {
              const MarkdownPage page(read_all(input.read(), k_max_message_bytes, input.name()), {}, input.name(), "");
              Pages({}, input.options()).read_one(page, intake);
            }};
  }
  const Path folder = fs::canonical(input.path().parent_path());
  const auto pages = std::make_shared<Pages>(folder, input.options());
  pages->add_file(folder / input.path().filename(), std::nullopt, std::nullopt);
  return pages->source(pages);
}

Source markdown_folder(const Path& folder, const SourceOptions& options) {
  for (const auto& recognise : {persona_workspace, claude_memory}) {
    if (auto source = read_export_marker(folder) ? std::nullopt : recognise(folder, options)) {
      return std::move(*source);
    }
  }
  const auto pages = std::make_shared<Pages>(folder, options);
  pages->add_tree(folder, std::nullopt, std::nullopt);
  if (pages->is_empty() && !read_export_marker(folder)) {
    fail(ErrorCode::invalid, "{} is a folder with no Markdown in it, nor another tool's data", to_utf8(folder));
  }
  return pages->source(pages);
}

} // namespace lumen
