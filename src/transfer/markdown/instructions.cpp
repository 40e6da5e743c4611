// CLAUDE.md, AGENTS.md and their like, and the rule files of Cursor and Claude Code.
#include "base/format.hpp"
#include "base/text.hpp"
#include "transfer/markdown/readers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

// What a model is given of the file: no comments, and none of the blocks that memory tools put there themselves.
std::string instruction_text(std::string_view text, std::vector<std::string>& includes) {
  std::string kept;
  std::string_view awaited;
  for_each_markdown_line(text, [&](std::string_view line, bool is_code) {
    const std::string bare = to_lower_ascii(trim(line));
    if (awaited.empty() && !is_code && bare.starts_with("<!--")) {
      awaited = bare.contains("lumencore:start") ? "lumencore:end" : bare.contains("lumen:begin") ? "lumen:end" : "-->";
    }
    if (const size_t end = awaited.empty() ? std::string::npos : bare.find(awaited); end != std::string::npos) {
      const std::string_view after = awaited == "-->" ? trim(trim(line).substr(end + awaited.size())) : "";
      kept += after.empty() ? "" : formatted("{}\n", after);
      awaited = "";
    } else if (awaited.empty() && !is_code && bare.starts_with('@') && !bare.contains(' ')) {
      includes.emplace_back(trim(line).substr(1));
    } else if (awaited.empty()) {
      kept.append(line).push_back('\n');
    }
  });
  return kept;
}

} // namespace

bool is_instruction_file(std::string_view file_name) {
  const std::string name = to_lower_ascii(file_name);
  return std::ranges::any_of(std::array{"claude.md", "claude.local.md", "agents.md", "gemini.md", ".cursorrules",
                                        ".windsurfrules", "copilot-instructions.md"},
                             [&](std::string_view known) { return name.starts_with(known); });
}

std::vector<std::string> read_instructions(const MarkdownPage& page, const Intake& intake) {
  std::vector<std::string> includes;
  std::vector<Section> sections = sections_of(instruction_text(page.body(), includes));
  // LumenCore 0.2 wrote its block without markers.
  const auto first = std::ranges::find(sections, "LumenCore - Project Memory", &Section::heading);
  if (const auto last = std::ranges::find(first, sections.end(), "Active Memory Usage", &Section::heading);
      last != sections.end()) {
    sections.erase(first, last + 1);
  }
  if (includes.empty() && std::ranges::all_of(sections, [](const Section& one) { return one.text.empty(); })) {
    intake.leave_out("empty, but for comments and the blocks that memory tools put there");
  }
  read_sections(page, sections, intake, [](Record& record) { record.memory.category = Category::pattern; });
  return includes;
}

bool is_rule(const MarkdownPage& page) {
  const Json& fields = page.fields().fields();
  const std::string path = to_generic_utf8(page.file());
  return path.ends_with(".mdc") || path.contains("/.claude/rules/") || path.contains("/.cursor/rules/") ||
         (!fields.contains("title") &&
          (fields.contains("alwaysApply") || fields.contains("globs") || fields.contains("paths")));
}

std::optional<Record> rule_record(const MarkdownPage& page, const Intake& intake) {
  if (page.body().empty()) {
    return intake.leave_out("empty");
  }
  std::vector<std::string> globs = page.fields().list("globs");
  globs.append_range(page.fields().list("paths"));
  const std::string description = page.fields().text("description");
  Record record = page.record();
  record.memory.category = Category::pattern;
  set_text(record.memory, description.empty() ? page.heading() : description,
           formatted("{}{}", page.body(), globs.empty() ? "" : formatted("\n\nApplies to: `{}`", join(globs, "`, `"))));
  return record;
}

} // namespace lumen
