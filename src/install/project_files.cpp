#include "install/project_files.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "install/editors/document.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr std::string_view k_begin = "<!-- lumen:begin -->";
constexpr std::string_view k_end = "<!-- lumen:end -->";
constexpr std::string_view k_instructions = R"(
## Memory

This project keeps its long-term memory in Lumen. If its MCP tools are available:

- Call `lumen_activate` once at the start, unless a Lumen brief is in your context already.
- Call `recall` before you decide or investigate something that may have been settled before.
- Call `remember` for each decision, convention or hard-won fact that should outlast this session, with its reason.
- When a memory is wrong, fix it with `update_memory`, or pass its id as `supersedes` to `remember`.
)";

// A link comes with a clone, and must not turn an edit of a project's file into one of a shell's or git's.
void check_link(const Path& file, const Path& root) {
  if (!fs::is_symlink(file)) {
    return;
  }
  std::error_code dangling;
  const Path target = fs::canonical(file, dangling);
  const bool is_in_project = is_inside(target, root) && !is_inside(target, root / ".git");
  if (dangling || !(is_in_project || target.extension() == ".md" || target.filename() == file.filename())) {
    fail(ErrorCode::refused, "it is a link to {}, which is missing or is another kind of file",
         quote(to_utf8(fs::read_symlink(file))));
  }
}

template <typename Edit>
PlannedFile plan(const Path& file, const Path& root, Edit edit) {
  try {
    check_link(file, root);
    std::optional<std::string> before = read_file(file);
    std::string after = edit(before.value_or(""));
    if (before && before != after && (fs::status(file).permissions() & fs::perms::owner_write) == fs::perms::none) {
      fail(ErrorCode::refused, "it is read-only");
    }
    return {file, std::move(before), std::move(after)};
  } catch (const Error& error) {
    fail(error.code(), "cannot edit {}: {}", to_utf8(file), error.what());
  }
}

bool is_present(const Path& file) {
  return path_exists(file) || fs::is_symlink(file);
}

bool leads_to(const PlannedFile& from, const PlannedFile& to) {
  const std::string import = "@" + to_generic_utf8(to.path.lexically_relative(from.path.parent_path()));
  const std::string text = replace_all(replace_all(from.before.value_or(""), "@./", "@"), "\\", "/");
  return is_same_file(from.path, to.path) || (text.contains(import) && !text.contains(k_begin));
}

} // namespace

PlannedFile plan_project_file(const Path& file, const std::string& name, bool allow_global) {
  return plan(file, file.parent_path(), [&](std::string_view text) {
    Document document(trim(text).empty() ? "{\n  \"name\": \"\",\n  \"allowGlobal\": false\n}\n" : text, Syntax::json);
    document.set({"name"}, name);
    document.set({"allowGlobal"}, allow_global);
    return document.text();
  });
}

std::string with_instruction_block(std::string_view text) {
  if (text.contains('\0')) {
    fail(ErrorCode::invalid, "it is saved as UTF-16 or is no text; save it as UTF-8");
  }
  const std::string ending = text.contains("\r\n") ? "\r\n" : "\n";
  const std::string block = replace_all(formatted("{}{}{}\n", k_begin, k_instructions, k_end), "\n", ending);
  std::string result(text.starts_with("\xEF\xBB\xBF") ? text.substr(0, 3) : "");
  text.remove_prefix(result.size());
  bool has_block = false;
  size_t opened_at = 0;
  for (size_t at = 0, number = 1; at < text.size(); ++number) {
    const std::string_view line = text.substr(at, std::min(text.find('\n', at), text.size() - 1) + 1 - at);
    at += line.size();
    if (trim(line) == (opened_at == 0 ? k_end : k_begin)) {
      fail(ErrorCode::invalid, "line {} has a marker without its partner; remove what is left of Lumen's block",
           opened_at == 0 ? number : opened_at);
    }
    if (trim(line) == k_begin) {
      opened_at = number;
    } else if (trim(line) == k_end) {
      opened_at = 0;
      result += std::exchange(has_block, true) ? "" : block;
    } else if (opened_at == 0) {
      result += line;
    }
  }
  if (opened_at != 0) {
    fail(ErrorCode::invalid, "Lumen's block from line {} lacks its end, {}", opened_at, k_end);
  }
  if (has_block) {
    return result;
  }
  return result + (text.empty() ? "" : text.ends_with('\n') ? ending : ending + ending) + block;
}

std::vector<PlannedFile> plan_instruction_files(const Path& root) {
  const Path agents = root / "AGENTS.md";
  const Path claude = is_present(root / "CLAUDE.md") ? root / "CLAUDE.md" : root / ".claude" / "CLAUDE.md";
  std::vector<PlannedFile> files;
  if (is_present(agents) || !is_present(claude)) {
    files.push_back(plan(agents, root, with_instruction_block));
  }
  if (is_present(claude)) {
    PlannedFile file = plan(claude, root, with_instruction_block);
    if (files.empty() || !leads_to(file, files.front())) {
      files.push_back(std::move(file));
    }
  }
  return files;
}

std::string_view write_planned(const PlannedFile& file) {
  if (file.before == file.after) {
    return "unchanged";
  }
  replace_file(file.path, file.after, fs::perms(0644));
  return file.before ? "updated" : "created";
}

} // namespace lumen
