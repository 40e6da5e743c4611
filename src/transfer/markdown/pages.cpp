#include "transfer/markdown/pages.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace lumen {
namespace {

std::string text_of_page(const Path& file) {
  auto text = read_text_file(file);
  if (!text) {
    fail(ErrorCode::not_found, "{} does not exist", to_utf8(file));
  }
  return std::move(*text);
}

std::string checked_text(std::string_view text) {
  if (text.contains('\0')) {
    fail(ErrorCode::invalid, "the file is not text, or is UTF-16 without a byte order mark; save it as UTF-8");
  }
  if (!is_valid_utf8(text)) {
    fail(ErrorCode::invalid, "the file is in neither UTF-8 nor UTF-16; save it as UTF-8");
  }
  return with_plain_lines(text);
}

size_t run_of(std::string_view text, char byte) {
  return std::min(text.find_first_not_of(byte), text.size());
}

} // namespace

std::string_view without_blank_lines(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) {
    return "";
  }
  text.remove_prefix(text.rfind('\n', first) + 1);
  return text.substr(0, text.find_last_not_of(" \t\n") + 1);
}

MarkdownPage::MarkdownPage(const Path& file, std::string name, std::string identity)
    : MarkdownPage(text_of_page(file), file, std::move(name), std::move(identity)) {}

MarkdownPage::MarkdownPage(std::string_view text, Path file, std::string name, std::string identity)
    : m_file(std::move(file)), m_name(std::move(name)), m_identity(std::move(identity)), m_text(checked_text(text)),
      m_fields(m_text) {}

std::string_view MarkdownPage::body() const {
  return without_blank_lines(m_fields.body());
}

std::string MarkdownPage::heading() const {
  const std::vector<Section> sections = sections_of(body());
  return sections.size() > 1 && sections[1].level == 1 ? sections[1].heading : "";
}

Record MarkdownPage::record(std::string_view part) const {
  return {.memory = {.id = m_file.empty() ? "" : id_for("markdown", formatted("{}\n{}", m_identity, part)),
                     .source = m_file.empty() ? "" : shorten(file_name(), k_max_source_characters),
                     .updated_at = modified_time(m_file)}};
}

void for_each_markdown_line(std::string_view text, const std::function<void(std::string_view, bool)>& visit) {
  std::string_view fence;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view bare = trim(line);
    const std::string_view marks = bare.substr(0, std::max(run_of(bare, '`'), run_of(bare, '~')));
    if (fence.empty() && marks.size() >= 3 && !bare.substr(marks.size()).contains('`')) {
      fence = marks;
      visit(line, true);
      continue;
    }
    visit(line, !fence.empty());
    fence = bare == marks && marks.starts_with(fence) ? "" : fence;
  }
}

std::vector<Section> sections_of(std::string_view text) {
  std::vector<Section> sections{{0}};
  // A line that opens a paragraph, and so is a heading if it is underlined.
  std::string_view opener;
  bool follows_blank = true;
  for_each_markdown_line(text, [&](std::string_view line, bool is_code) {
    const std::string_view bare = is_code || run_of(line, ' ') > 3 ? "code" : trim(line);
    const size_t hashes = run_of(bare, '#');
    const bool is_underline =
        !opener.empty() && bare.size() > 1 && std::max(run_of(bare, '='), run_of(bare, '-')) == bare.size();
    const bool is_heading = hashes >= 1 && hashes <= 6 && bare.substr(hashes).starts_with(' ');
    if (is_heading) {
      const std::string_view rest = bare.substr(0, bare.find_last_not_of('#') + 1);
      sections.push_back(
          {static_cast<int>(hashes), std::string(trim((rest.ends_with(' ') ? rest : bare).substr(hashes)))});
    } else if (is_underline) {
      sections.back().text.resize(sections.back().text.size() - opener.size() - 1);
      sections.push_back({bare.starts_with('=') ? 1 : 2, std::string(trim(opener))});
    } else {
      sections.back().text.append(line).push_back('\n');
    }
    const bool is_plain =
        !is_code && !is_heading && !is_underline && !bare.starts_with("- ") && !bare.starts_with("* ");
    opener = follows_blank && is_plain && !trim(line).empty() ? line : "";
    follows_blank = trim(line).empty() || is_heading || is_underline;
  });
  for (Section& section : sections) {
    section.text = std::string(without_blank_lines(section.text));
  }
  return sections;
}

void read_sections(const MarkdownPage& page, std::span<const Section> sections, const Intake& intake,
                   const std::function<void(Record&)>& complete) {
  std::map<std::string, int> namesakes;
  for (const Section& section : sections) {
    if (section.text.empty()) {
      continue;
    }
    intake.read(section.level == 0 ? page.name() : formatted("{}, section {}", page.name(), quote(section.heading)),
                [&] {
                  Record record = page.record(formatted("{} {}", section.heading, ++namesakes[section.heading]));
                  set_text(record.memory, section.heading, section.text);
                  complete(record);
                  return record;
                });
  }
}

bool has_entries(std::string_view text) {
  return std::ranges::contains(split(text, '\n'), "§", trim);
}

// An entry has no name that would outlast an edit, so it is known by its text.
void read_entries(const MarkdownPage& page, const Intake& intake) {
  std::vector<std::string> entries(1);
  for (const std::string_view line : split(page.text(), '\n')) {
    if (trim(line) == "§") {
      entries.emplace_back();
    } else {
      entries.back().append(line).push_back('\n');
    }
  }
  for (size_t at = 0; at < entries.size(); ++at) {
    if (const std::string_view entry = trim(entries[at]); !entry.empty()) {
      intake.read(formatted("{}, entry {}", page.name(), at + 1), [&] {
        Record record = page.record();
        record.scope = Scope::global;
        record.memory.id.clear();
        record.memory.content = entry;
        return record;
      });
    }
  }
}

} // namespace lumen
