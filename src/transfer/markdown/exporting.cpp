#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/new_file.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "memory/documents/names.hpp"
#include "project/anchors/citation.hpp"
#include "transfer/markdown/exported.hpp"
#include "transfer/markdown/pages.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_map>

namespace lumen {
namespace {

constexpr std::string_view k_export_marker = ".lumen-export.json";
constexpr size_t k_longest_slug = 60;

// Without accents, which systems store in different ways. The id keeps it from being a device's name or another's.
std::string file_stem(const Memory& memory) {
  const std::string slug = slug_of(fold(prefix(memory.title, 4 * k_longest_slug)));
  std::string_view start = prefix(slug, k_longest_slug);
  start.remove_suffix(start.ends_with('-') ? 1 : 0);
  return formatted("{}{}{}", start, start.empty() ? "" : "-", memory.id);
}

// A string of JSON is one of YAML too.
std::string yaml_text(std::string_view text) {
  return escaped(dump_json(text));
}

using Stems = std::unordered_map<std::string, std::string>;

std::string page_of(const Record& record, const Stems& stems) {
  const Memory& memory = record.memory;
  std::string page = "---\n";
  const auto line = [&](std::string_view name, std::string_view value) { page += formatted("{}: {}\n", name, value); };
  const auto text = [&](std::string_view name, std::string_view value) {
    page += value.empty() ? "" : formatted("{}: {}\n", name, yaml_text(value));
  };
  const auto list = [&](std::string_view name, const std::vector<std::string>& items) {
    page += items.empty() ? "" : formatted("{}:\n", name);
    for (const std::string& item : items) {
      page += formatted("  - {}\n", yaml_text(item));
    }
  };
  const auto link = [&](const std::string& id) { return stems.contains(id) ? formatted("[[{}]]", stems.at(id)) : id; };
  std::vector<std::string> files;
  for (const Anchor& anchor : memory.anchors) {
    if (anchor.mention.empty()) {
      files.push_back(to_text(anchor.place()));
    }
  }
  std::vector<std::string> predecessors;
  std::ranges::transform(record.supersedes, std::back_inserter(predecessors), link);
  std::ranges::sort(predecessors);

  line("id", memory.id);
  text("title", memory.title);
  line("category", name_of(memory.category));
  list("tags", memory.tags);
  line("importance", std::to_string(memory.importance));
  line("state", name_of(memory.state));
  text("superseded_by", link(memory.superseded_by));
  list("supersedes", predecessors);
  list("files", files);
  text("source", memory.source);
  text("folder", memory.folder);
  if (memory.confidence != 1) {
    line("confidence", formatted("{}", memory.confidence));
  }
  if (memory.expires_at) {
    line("expires_at", format_time(*memory.expires_at));
  }
  if (memory.schedule) {
    line("due_at", format_time(memory.schedule->due_at));
    line("due_repeat", name_of(memory.schedule->repeat));
    text("due_start", memory.schedule->start);
  }
  line("created", format_time(memory.created_at));
  line("updated", format_time(memory.updated_at));
  return formatted("{}---\n\n{}\n", page, without_blank_lines(with_plain_lines(memory.content)));
}

// One store's folder.
class Shelf {
public:
  Shelf(Path folder, const SourceProject& project, WrittenMarkdown& written)
      : m_folder(std::move(folder)), m_written(written) {
    fs::create_directories(m_folder);
    for (const auto& entry : fs::directory_iterator(m_folder)) {
      const std::string name = to_utf8(entry.path().filename());
      if (const auto ids = linked_ids(name); !ids.empty() && name.ends_with(ids.back() + ".md")) {
        m_present.emplace(ids.back(), name);
      }
    }
    // Each clone may call the project otherwise, and must not rewrite this.
    if (const auto marked = read_export_marker(m_folder); !marked || marked->name.empty() != project.name.empty()) {
      write(m_folder / k_export_marker,
            pretty_json(json_of_project({project.name, project.remotes, {}, project.root_commit})) + "\n");
    }
  }

  // The trash is not written out. A file that is there already says that it went there, so that others learn of it.
  bool takes(const Memory& memory) const { return memory.state != State::trashed || m_present.contains(memory.id); }

  void put(const Record& record, const Stems& stems) {
    const std::string name = stems.at(record.memory.id) + ".md";
    write(m_folder / to_path(name), page_of(record, stems));
    for (auto [old, end] = m_present.equal_range(record.memory.id); old != end; ++old) {
      if (!is_same_file(m_folder / to_path(old->second), m_folder / to_path(name))) {
        fs::remove(m_folder / to_path(old->second));
      }
    }
    m_present.erase(record.memory.id);
    ++m_written.records;
  }

  // They may be a teammate's, not yet imported, so they are not deleted.
  void name_strays() const {
    for (const auto& [id, name] : m_present) {
      m_written.strays.push_back(m_folder / to_path(name));
    }
  }

  void put(const StoredDocument& document) {
    const bool is_skill = document.kind == DocumentKind::skill;
    const Path place = m_folder / (is_skill ? k_skills_folder : k_persona_folder) /
                       to_path(document_name(document.kind, document.name));
    if (document.is_removed) {
      if (path_exists(place)) {
        m_written.strays.push_back(place);
      }
      return;
    }
    write(is_skill ? place / k_skill_file : place, document.content);
    for (const Attachment& file : document.files) {
      check_attachment_path(file.path);
      write(place / to_path(file.path), file.bytes);
      if (file.is_executable) {
        fs::permissions(place / to_path(file.path), fs::perms::owner_exec, fs::perm_options::add);
      }
    }
    ++m_written.records;
  }

private:
  // The folder may have come with a clone, so none of its links is followed.
  void write(const Path& file, std::string_view bytes) {
    for (Path part = file; part != m_folder; part = part.parent_path()) {
      if (fs::is_symlink(part)) {
        fail(ErrorCode::refused, "{} is a link, and an export follows none; remove it", to_utf8(part));
      }
    }
    if (const auto present = read_file(file);
        present != bytes && (!present || replace_all(*present, "\r\n", "\n") != bytes)) {
      fs::create_directories(file.parent_path());
      NewFile output(file);
      output.write(bytes);
      output.commit(NewFile::Sync::no);
      ++m_written.changed_files;
    }
  }

  Path m_folder;
  WrittenMarkdown& m_written;
  std::multimap<std::string, std::string> m_present; // The names of files, by id.
};

std::map<std::optional<size_t>, Shelf> shelves_for(const Source& source, const Path& folder, bool has_folders,
                                                   WrittenMarkdown& written) {
  std::map<std::optional<size_t>, Shelf> shelves;
  std::map<std::string, int> namesakes;
  for (size_t at = 0; at < source.projects.size(); ++at) {
    const std::string slug = formatted("project-{}", prefix(slug_of(fold(source.projects[at].name)), k_longest_slug));
    const int number = ++namesakes[slug];
    shelves.try_emplace(at,
                        has_folders ? folder / to_path(number == 1 ? slug : formatted("{}_{}", slug, number)) : folder,
                        source.projects[at], written);
  }
  if (has_folders || source.projects.empty()) {
    shelves.try_emplace(std::nullopt, has_folders ? folder / "global" : folder, SourceProject(), written);
  }
  return shelves;
}

} // namespace

std::optional<SourceProject> read_export_marker(const Path& folder) {
  const auto text = read_text_file(folder / k_export_marker);
  try {
    return text ? std::optional(project_from_json(parse_json(*text))) : std::nullopt;
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", to_utf8(folder / k_export_marker), error.what());
  }
}

WrittenMarkdown write_markdown(const Source& source, const Path& folder, bool has_folders) try {
  WrittenMarkdown written;
  auto shelves = shelves_for(source, folder, has_folders, written);
  std::map<std::optional<size_t>, Stems> stems;
  Remarks none;
  source.read({[&](const Record& record) {
                 if (record.document.empty() && shelves.at(record.project).takes(record.memory)) {
                   stems[record.project][record.memory.id] = file_stem(record.memory);
                 }
               },
               none});
  source.read({[&](const Record& record) {
                 if (!record.document.empty()) {
                   shelves.at(record.project).put(record.document.back());
                 } else if (stems[record.project].contains(record.memory.id)) {
                   shelves.at(record.project).put(record, stems[record.project]);
                 }
               },
               none});
  for (const auto& [project, shelf] : shelves) {
    shelf.name_strays();
  }
  return written;
} catch (const fs::filesystem_error& error) {
  fail(ErrorCode::system, "cannot write {}: {}", to_utf8(error.path1()), error.code().message());
}

} // namespace lumen
