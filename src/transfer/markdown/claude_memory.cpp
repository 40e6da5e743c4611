// Claude Code's auto memory: a folder for each repository, with an index and a file for each topic.
#include "base/format.hpp"
#include "base/text.hpp"
#include "transfer/markdown/readers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr std::string_view k_claude_index = "MEMORY.md";

// At the top of the front matter, or under `metadata`.
const Json& claude_fields(const MarkdownPage& page, std::string_view name) {
  return page.fields().value(name).is_null() ? page.fields().value("metadata") : page.fields().fields();
}

std::string claude_type(const MarkdownPage& page) {
  const Json& type = field_of(claude_fields(page, "type"), "type");
  return type.is_string() ? to_lower_ascii(type.get<std::string>()) : "";
}

// Each UTF-16 unit that is no ASCII letter or digit becomes a hyphen.
std::string claude_slug(std::string_view path) {
  std::string slug;
  for (size_t at = 0; at < path.size();) {
    const char32_t character = next_character(path, at);
    const bool is_kept = character < 128 && std::isalnum(static_cast<int>(character)) != 0;
    slug.append(character > 0xFFFF ? 2 : 1, is_kept ? static_cast<char>(character) : '-');
  }
  return slug;
}

// "-home-me-shop" or "C--Users-me-shop"
bool is_slug_of_path(std::string_view name) {
  return name.starts_with('-') || name.find("--") == 1;
}

// A slug cannot be turned back, so the folders are searched for the one that gives it.
std::optional<Path> folder_with_slug(const Path& from, const std::string& slug) {
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(from, unreadable)) {
    const std::string own = claude_slug(to_utf8(entry.path()));
    if ((slug != own && !slug.starts_with(own + "-")) || !is_folder(entry.path())) {
      continue;
    }
    if (auto found = slug == own ? std::optional(entry.path()) : folder_with_slug(entry.path(), slug)) {
      return found;
    }
  }
  return std::nullopt;
}

SourceProject claude_project(const std::string& slug, const SourceOptions& options) {
  const auto known =
      std::ranges::find(options.known_folders, slug, [](const Path& one) { return claude_slug(to_utf8(one)); });
  const auto folder = known != options.known_folders.end()
                          ? std::optional(*known)
                          : folder_with_slug(options.environment.home().root_path(), slug);
  return folder ? SourceProject{to_utf8(folder->filename()), {}, {to_utf8(*folder)}}
                : SourceProject{shorten(
                      std::string_view(slug).substr(std::min(slug.find_first_not_of('-'), slug.size() - 1)), 60)};
}

bool is_index_entry(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("-*+ \t"), line.size()));
  const size_t target = line.find("](");
  return line.starts_with('[') && target != std::string_view::npos && line.substr(target).contains(".md)") &&
         !line.substr(target).starts_with("](http");
}

void read_claude_index(const MarkdownPage& page, const Intake& intake) {
  std::string notes;
  for_each_markdown_line(page.body(), [&](std::string_view line, bool is_code) {
    if (is_code || !is_index_entry(line)) {
      notes.append(line).push_back('\n');
    }
  });
  read_sections(page, sections_of(notes), intake, [](Record& /*record*/) {});
}

std::vector<Path> claude_folders(const Path& folder) {
  const auto is_memory = [](const Path& one) {
    const Path projects = one.parent_path().parent_path();
    return one.filename() == "memory" && is_folder(one) &&
           (path_exists(one / k_claude_index) || projects.filename() == "projects");
  };
  std::vector<Path> found{folder};
  // A repository can have a folder `memory` too, but has no slug for a name.
  const auto add_below = [&](const Path& project) {
    if (is_slug_of_path(to_utf8(project.filename()))) {
      found.push_back(project / "memory");
    }
  };
  add_below(folder);
  for (const Path& projects : {folder, folder / "projects"}) {
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(projects, none)) {
      add_below(entry.path());
    }
  }
  std::erase_if(found, std::not_fn(is_memory));
  std::ranges::sort(found);
  if (found.empty() && path_exists(folder / k_claude_index) &&
      std::ranges::any_of(split(read_text_file(folder / k_claude_index).value_or(""), '\n'), is_index_entry)) {
    found.push_back(folder);
  }
  return found;
}

} // namespace

bool is_claude_topic(const MarkdownPage& page) {
  const std::string type = claude_type(page);
  return !page.fields().text("name").empty() &&
         (type == "user" || type == "feedback" || type == "project" || type == "reference");
}

std::optional<Record> claude_topic_record(const MarkdownPage& page, const Intake& intake) {
  std::string title;
  for (const std::string& candidate : {page.fields().text("description"), page.fields().text("name"), page.heading()}) {
    title = title.empty() ? candidate : title;
  }
  if (page.body().empty() && page.fields().text("description").empty()) {
    return intake.leave_out("empty");
  }
  const std::string type = claude_type(page);
  if (type == "user") {
    intake.remarks.warn("this is about you and stays in its project; 'lumen edit ID --scope global' shares it");
  }
  Record record = page.record();
  Memory& memory = record.memory;
  set_text(memory, title, std::string(page.body()));
  memory.category = type == "feedback" ? Category::pattern : Category::note;
  memory.tags = {type};
  memory.updated_at = time_of(claude_fields(page, "modified"), "modified", intake.remarks).value_or(memory.updated_at);
  return record;
}

std::optional<Source> claude_memory(const Path& folder, const SourceOptions& options) {
  Source source{"claude-auto-memory", "Claude Code auto memory"};
  std::vector<std::pair<Path, std::optional<size_t>>> folders;
  for (const Path& memory : claude_folders(folder)) {
    if (markdown_files_in(memory).empty()) {
      continue;
    }
    folders.emplace_back(memory, std::nullopt);
    if (const std::string slug = to_utf8(memory.parent_path().filename()); is_slug_of_path(slug)) {
      folders.back().second = source.projects.size();
      source.projects.push_back(claude_project(slug, options));
    }
  }
  source.read = [folders, folder, &options](const Intake& intake) {
    for (const auto& [memory, project] : folders) {
      const Intake own{[&](Record record) {
                         record.project = project;
                         intake.add(std::move(record));
                       },
                       intake.remarks};
      const std::string identity = identity_of(memory, options.environment);
      for (const Path& file : markdown_files_in(memory)) {
        read_page(file, to_utf8(file.lexically_relative(folder)), identity + "/" + to_utf8(file.filename()), own,
                  [&](const MarkdownPage& page) {
                    if (page.file_name() == k_claude_index) {
                      read_claude_index(page, own);
                    } else {
                      own.read(page.name(), [&] { return claude_topic_record(page, own); });
                    }
                  });
      }
    }
  };
  return folders.empty() ? std::nullopt : std::optional(std::move(source));
}

} // namespace lumen
