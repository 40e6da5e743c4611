#include "base/text.hpp"
#include "base/word_list.hpp"
#include "project/scan/package.hpp"

#include <algorithm>
#include <utility>

namespace lumen::scan {
namespace {

constexpr size_t k_max_line_bytes = 2000;
constexpr size_t k_opening_bytes = 300;
constexpr size_t k_max_commands = 10;

constexpr WordList k_opening_headings{"about overview introduction description summary what why"};
constexpr WordList k_work_headings{"build building compile compiling test tests testing develop developing development "
                                   "contributing setup lint linting formatting locally source started"};
constexpr WordList k_programs{"npm npx pnpm yarn bun node deno python python3 pip uv poetry pytest tox nox ruff cargo "
                              "go mvn gradle cmake ctest ninja meson bazel make just docker docker-compose dotnet "
                              "bundle rake composer mix swift flutter pre-commit"};

// The words of a line of Markdown or HTML, without tags, images, link targets and bold marks.
std::string plain_text(std::string_view line) {
  std::string text;
  bool in_code = false;
  for (size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    const auto skip_to = [&](char closer) { at += std::min(rest.find(closer, 1), rest.size()); };
    in_code ^= rest[0] == '`';
    if (in_code) {
      text += rest[0];
      continue;
    }
    if (rest[0] == '<' && rest.size() > 1 && rest[1] != ' ') {
      skip_to('>');
    } else if (rest.starts_with("![")) {
      at += std::min(rest.find(']'), rest.size()) - 1;
    } else if (rest.starts_with("](")) {
      skip_to(')');
    } else if (rest.starts_with("][")) {
      skip_to(']');
    } else if (rest[0] != '[' && rest[0] != ']' && rest[0] != '*') {
      text += rest[0];
    }
  }
  return one_line(replace_all(replace_all(text, "&nbsp;", " "), "&amp;", "&"));
}

struct Block {
  enum class Kind { heading, prose, code } kind;
  std::string text; // One line of code, or a whole heading or paragraph.
};

bool is_rule(std::string_view line) {
  return line.size() >= 3 && line.find_first_not_of("=-~") == std::string_view::npos;
}

// Lists, tables, directives, link definitions and rows of links say little about what a project is.
bool is_aside(std::string_view line) {
  return line.starts_with("- ") || line.starts_with("* ") || line.starts_with('|') || line.starts_with("..") ||
         line.starts_with(':') || line.starts_with("<a ") || line.starts_with("> [!") ||
         (line.starts_with('[') && (line.ends_with(')') || line.contains("]: ")));
}

std::vector<Block> blocks_of(std::string_view text) {
  std::vector<Block> blocks;
  bool in_fence = false;
  bool in_comment = false;
  bool in_paragraph = false;
  bool in_aside = false;
  for (const std::string_view whole : split(text, '\n')) {
    const std::string_view line = trim(prefix(whole, k_max_line_bytes));
    const bool continues = std::exchange(in_paragraph, false);
    in_aside = !line.empty() && (in_aside || (!in_fence && !continues && is_aside(line)));
    if (in_comment || line.starts_with("<!--")) {
      in_comment = !line.contains("-->");
    } else if (line.starts_with("```")) {
      in_fence = !in_fence;
    } else if (in_fence || (!continues && whole.starts_with("    ") && !line.starts_with('<'))) {
      blocks.push_back({Block::Kind::code, std::string(line)});
    } else if (line.starts_with('#') || line.starts_with("<h1") || line.starts_with("<h2")) {
      blocks.push_back(
          {Block::Kind::heading, plain_text(line.substr(std::min(line.find_first_not_of('#'), line.size())))});
      in_aside = false;
    } else if (is_rule(line)) {
      if (continues) {
        blocks.back().kind = Block::Kind::heading;
      }
    } else if (const std::string words = plain_text(line.substr(line.starts_with('>') ? 1 : 0));
               !in_aside && !words.empty() && !line.starts_with("- ") && !line.starts_with("* ")) {
      if (!continues) {
        blocks.push_back({Block::Kind::prose});
      }
      blocks.back().text += (continues ? " " : "") + words;
      in_paragraph = !line.ends_with("<br>");
    }
  }
  return blocks;
}

template <size_t Size>
bool mentions(std::string_view heading, const WordList<Size>& words) {
  return std::ranges::any_of(fields(to_lower_ascii(heading), " ,:/?"),
                             [&](const auto& word) { return words.has(word); });
}

void read_opening(const std::vector<Block>& blocks, Package& package) {
  bool is_opening = true;
  for (const Block& block : blocks) {
    if (block.kind == Block::Kind::heading) {
      const bool is_title = package.name.empty() && package.description.empty();
      is_opening = is_title || mentions(block.text, k_opening_headings);
      package.name = is_title ? block.text : package.name;
    } else if (block.kind == Block::Kind::prose && is_opening && package.description.size() < k_opening_bytes &&
               (fields(block.text).size() >= 4 || count_characters(block.text) * 2 < block.text.size()) &&
               !block.text.ends_with(':')) {
      package.description += (package.description.empty() ? "" : "\n") + block.text;
    }
  }
}

void read_commands(const std::vector<Block>& blocks, Package& package) {
  bool is_about_work = false;
  for (const Block& block : blocks) {
    if (block.kind == Block::Kind::heading) {
      is_about_work = mentions(block.text, k_work_headings);
    }
    if (block.kind != Block::Kind::code || !is_about_work || package.commands.size() == k_max_commands) {
      continue;
    }
    const std::string_view line = std::string_view(block.text).substr(block.text.starts_with("$ ") ? 2 : 0);
    const size_t comment = std::min(line.find(" # "), line.size());
    if ((line.starts_with("./") || k_programs.has(line.substr(0, line.find(' ')))) && !line.ends_with('\\')) {
      package.commands.push_back(
          {one_line(line.substr(0, comment)), one_line(line.substr(std::min(comment + 3, line.size())))});
    }
  }
}

} // namespace

std::optional<Package> read_readme(const Folder& folder) {
  Package package{.manifest = folder.first_of({"README.md", "Readme.md", "readme.md", "README.markdown", "README.rst",
                                               "README.txt", "README"})};
  const auto blocks = blocks_of(folder.text(package.manifest).value_or(""));
  read_opening(blocks, package);
  if (package.description.empty() && fields(package.name).size() >= 3) {
    package.description = std::exchange(package.name, "");
  }
  read_commands(blocks, package);
  const size_t from_readme = package.commands.size();
  read_commands(blocks_of(folder.text("CONTRIBUTING.md").value_or("")), package);
  if (package.commands.size() > from_readme) {
    package.manifest = from_readme == 0 ? "CONTRIBUTING.md" : package.manifest + ", CONTRIBUTING.md";
  }
  return package.description.empty() && package.commands.empty() ? std::nullopt : std::optional(package);
}

} // namespace lumen::scan
