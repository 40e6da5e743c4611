#include "memory/documents/skills.hpp"

#include "base/base64.hpp"
#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/front_matter.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "memory/documents/names.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace lumen {
namespace {

constexpr size_t k_max_description_characters = 1024;

void check_attachments(std::vector<Attachment>& files) {
  if (files.size() > k_max_skill_files) {
    fail(ErrorCode::invalid, "the skill has {} files; the limit is {}", files.size(), k_max_skill_files);
  }
  std::ranges::sort(files, {}, &Attachment::path);
  // As a file system that ignores case would see them.
  std::set<std::string> paths{fold(k_skill_file), fold(k_sync_marker)};
  size_t bytes = 0;
  for (const Attachment& file : files) {
    check_attachment_path(file.path);
    if (!paths.insert(fold(file.path)).second) {
      fail(ErrorCode::invalid, "the skill has two files called {}, but for case and accents", quote(file.path));
    }
    bytes += file.bytes.size();
  }
  for (const std::string& path : paths) {
    if (const auto inside = paths.lower_bound(path + "/"); inside != paths.end() && inside->starts_with(path + "/")) {
      fail(ErrorCode::invalid, "{} is both a file and a folder of the skill", quote(path));
    }
  }
  if (bytes > k_max_skill_bytes) {
    fail(ErrorCode::invalid, "the skill's files have {} bytes; the limit is {} (2 MiB)", bytes, k_max_skill_bytes);
  }
}

// JSON is YAML. The reader gave every scalar as a string, and clients expect their switches as booleans.
std::string yaml_of(const Json& value) {
  return value == "true" || value == "false" ? value.get<std::string>() : escaped(dump_json(value));
}

} // namespace

bool is_text(const Attachment& file) {
  return is_valid_utf8(file.bytes) && !file.bytes.contains('\0');
}

std::string skill_name(std::string_view content, std::string_view folder) try {
  return document_name(DocumentKind::skill, FrontMatter(content).text("name"));
} catch (const Error&) {
  return document_name(DocumentKind::skill, folder);
}

void read_skill(StoredDocument& skill) {
  const FrontMatter matter(skill.content);
  if (!matter.is_present()) {
    fail(ErrorCode::invalid,
         "skill {} has no front matter: SKILL.md starts with its name and description between two lines of ---. (The "
         "name of a persona file ends in .md)",
         skill.name);
  }
  skill.description = one_line(matter.text("description"));
  if (skill.description.empty()) {
    fail(ErrorCode::invalid, "skill {} has no description in its front matter, so no agent would know when to use it",
         skill.name);
  }
  skill.is_manual = parse_boolean(matter.text("disable-model-invocation")).value_or(false);
  check_attachments(skill.files);
}

std::vector<std::string> skill_warnings(const StoredDocument& skill) {
  const FrontMatter matter(skill.content);
  std::vector<std::string> warnings;
  if (!matter.is_yaml() || !member(matter.fields(), "description").is_string()) {
    warnings.emplace_back("its front matter is not as strict readers want it");
  }
  if (const std::string_view name = string_at(matter.fields(), "name"); name != skill.name) {
    warnings.push_back(name.empty() ? "its front matter has no name" : "its front matter calls it " + quote(name));
  }
  if (count_characters(matter.text("description")) > k_max_description_characters) {
    warnings.push_back(formatted("its description is over {} characters", k_max_description_characters));
  }
  return warnings;
}

std::string strict_skill_text(const StoredDocument& skill) {
  if (skill.content.starts_with("---") && skill_warnings(skill).empty()) {
    return skill.content;
  }
  const FrontMatter matter(skill.content);
  const bool is_long = count_characters(skill.description) > k_max_description_characters;
  std::string text = formatted(
      "---\nname: {}\ndescription: {}\n", dump_json(skill.name),
      escaped(dump_json(is_long ? shorten(skill.description, k_max_description_characters) : skill.description)));
  for (const auto& [key, value] : matter.fields().items()) {
    if (const std::string lowered = to_lower_ascii(key); lowered != "name" && lowered != "description") {
      const bool is_plain = lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz_-") == std::string::npos;
      text += formatted("{}: {}\n", is_plain ? key : dump_json(key), yaml_of(value));
    }
  }
  return formatted("{}---\n{}", text, matter.body());
}

Json attachments_to_json(std::span<const Attachment> files) {
  Json list = Json::array();
  for (const Attachment& file : files) {
    Json& entry = list.emplace_back(Json{{"path", file.path}, {"executable", file.is_executable}});
    if (is_text(file)) {
      entry["text"] = file.bytes;
    } else {
      entry["base64"] = to_base64(file.bytes);
    }
  }
  return list;
}

std::vector<Attachment> attachments_from_json(const Json& files) {
  std::vector<Attachment> attachments;
  for (const Json& file : files) {
    auto bytes =
        file.contains("base64") ? from_base64(string_at(file, "base64")) : std::string(string_at(file, "text"));
    if (!bytes) {
      fail(ErrorCode::invalid, "the bytes of {} are not base64", quote(string_at(file, "path")));
    }
    attachments.push_back(
        {std::string(string_at(file, "path")), std::move(*bytes), member(file, "executable") == true});
  }
  return attachments;
}

} // namespace lumen
