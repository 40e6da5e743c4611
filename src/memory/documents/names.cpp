#include "memory/documents/names.hpp"

#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "memory/redaction/redactor.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace lumen {
namespace {

constexpr size_t k_longest_attachment_path = 200;

std::optional<std::string_view> standard_name(std::string_view typed) {
  const std::string name = to_lower_ascii(typed);
  const auto is_it = [&name](std::string_view file) {
    return to_lower_ascii(file) == name || to_lower_ascii(file) == name + ".md";
  };
  const auto* const found = std::ranges::find_if(k_persona_files, is_it);
  return found != k_persona_files.end() ? std::optional(*found)
         : is_it(k_onboarding_file)     ? std::optional(k_onboarding_file)
                                        : std::nullopt;
}

// Windows has names for devices, and drops a dot or space at the end.
bool is_portable_file_name(std::string_view name) {
  const std::string stem = to_lower_ascii(name.substr(0, name.find('.')));
  const bool is_device = stem == "con" || stem == "prn" || stem == "aux" || stem == "nul" ||
                         (stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
                          std::isdigit(static_cast<unsigned char>(stem.back())) != 0);
  return !name.empty() && !is_device && !name.ends_with('.') && is_valid_utf8(name) &&
         name.find_first_of("/\\:*?\"<>|") == std::string_view::npos && one_line(name) == name && escaped(name) == name;
}

} // namespace

std::string slug_of(std::string_view typed) {
  const std::string given = repair_utf8(one_line(typed));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> lowered(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(given.c_str())), std::free);
  const std::string_view text = lowered ? reinterpret_cast<const char*>(lowered.get()) : "";
  std::string slug;
  bool is_apart = false;
  for (size_t at = 0, start = 0; at < text.size(); start = at) {
    const char kind = *utf8proc_category_string(static_cast<utf8proc_int32_t>(next_character(text, at)));
    if (kind == 'L' || kind == 'N') {
      slug.append(is_apart && !slug.empty() ? "-" : "").append(text.substr(start, at - start));
    }
    is_apart = kind != 'L' && kind != 'N' && (kind != 'M' || is_apart);
  }
  return slug;
}

DocumentKind kind_named(std::string_view typed) {
  typed = trim(typed);
  return standard_name(typed) || to_lower_ascii(typed).ends_with(".md") ? DocumentKind::persona : DocumentKind::skill;
}

std::string document_name(DocumentKind kind, std::string_view typed) {
  typed = trim(typed);
  if (count_characters(typed) > k_max_document_name_characters) {
    fail(ErrorCode::invalid, "the name {} is over the limit of {} characters", quote(typed),
         k_max_document_name_characters);
  }
  if (Redactor(RedactionRules()).redacted(std::string(typed)) != typed) {
    fail(ErrorCode::invalid, "the name holds what looks like a secret; choose another");
  }
  const std::string name = kind == DocumentKind::skill              ? slug_of(typed)
                           : standard_name(typed)                   ? std::string(standard_name(typed).value_or(""))
                           : to_lower_ascii(typed).ends_with(".md") ? std::string(typed)
                                                                    : formatted("{}.md", typed);
  if (!is_portable_file_name(name) || name.starts_with('.') || name.contains(',') ||
      typed.find_first_of("/\\") != std::string_view::npos) {
    fail(ErrorCode::invalid, "{} cannot be the name of a {}; use letters, digits and hyphens, and no path",
         quote(typed), kind == DocumentKind::skill ? "skill" : "persona file");
  }
  return name;
}

void check_attachment_path(std::string_view path) {
  if (path.size() > k_longest_attachment_path || !std::ranges::all_of(split(path, '/'), is_portable_file_name)) {
    fail(ErrorCode::invalid,
         "the path {} leaves the skill's folder, is over {} bytes, or has a name that not every system allows",
         quote(path), k_longest_attachment_path);
  }
}

std::string label_of(DocumentKind kind, std::string_view name) {
  return formatted("{} {}", kind == DocumentKind::skill ? "skill" : "persona file", name);
}

} // namespace lumen
