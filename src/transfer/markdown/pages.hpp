#pragma once

#include "base/front_matter.hpp"
#include "transfer/sources/rows.hpp"

// What the readers of Markdown share.
namespace lumen {

// Drops those around the text. The first line keeps its indent, which makes it code.
std::string_view without_blank_lines(std::string_view text);

// A Markdown file, decoded, with LF line ends.
class MarkdownPage {
public:
  // `name` is its path within what is imported. Throws if it is no text, or is past 4 MiB.
  MarkdownPage(const Path& file, std::string name, std::string identity);
  MarkdownPage(std::string_view text, Path file, std::string name, std::string identity);
  MarkdownPage(const MarkdownPage&) = delete;
  MarkdownPage& operator=(const MarkdownPage&) = delete;

  const Path& file() const { return m_file; }
  const std::string& name() const { return m_name; }
  std::string file_name() const { return folder_name(m_name); }
  std::string stem() const { return to_utf8(to_path(file_name()).stem()); }
  std::string_view text() const { return m_text; }
  const FrontMatter& fields() const { return m_fields; }

  // Without the blank lines around it.
  std::string_view body() const;

  // The first heading, if that is of the top level.
  std::string heading() const;

  // A record with the file's time and name, and an id that `part` sets apart from those of the file's other records.
  Record record(std::string_view part = "") const;

private:
  Path m_file;
  std::string m_name;
  std::string m_identity;
  std::string m_text;
  FrontMatter m_fields;
};

struct Section {
  int level; // 0 for what comes before the first heading.
  std::string heading;
  std::string text;
};

// Splits at headings of either style, outside code.
std::vector<Section> sections_of(std::string_view text);

// Each line, and whether it is part of a fenced block of code.
void for_each_markdown_line(std::string_view text, const std::function<void(std::string_view, bool is_code)>& visit);

// A record for each section that has text. Its heading is the title.
void read_sections(const MarkdownPage& page, std::span<const Section> sections, const Intake& intake,
                   const std::function<void(Record&)>& complete);

// Whether a line holds only "§", which is how Hermes Agent sets entries apart.
bool has_entries(std::string_view text);
void read_entries(const MarkdownPage& page, const Intake& intake);

} // namespace lumen
