#include "operations/documents/in_brief.hpp"

#include "base/escapes.hpp"
#include "base/text.hpp"
#include "operations/replies.hpp"
#include "transfer/skills/sync.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr std::string_view k_persona_heading = "The user's persona, which is their own word; follow it:\n";
constexpr std::string_view k_skills_heading =
    "The user's skills; when one fits, load it with get_memory by its name:\n";
constexpr size_t k_cut_names_bytes = 100;
constexpr size_t k_cut_notice_bytes = k_cut_names_bytes + 50;
constexpr size_t k_least_useful_part = 40;
constexpr size_t k_skill_description_bytes = 140;

size_t heading_bytes(const PlacedDocument& file) {
  return file.document.name.size() + std::string_view("## \n\n").size();
}

// Whole lines, where that loses less than half.
std::string cut_to(std::string_view text, size_t bytes) {
  const size_t line_end = prefix(text, bytes + 1).rfind('\n');
  return line_end != std::string_view::npos && line_end > bytes / 2 ? std::string(trim(text.substr(0, line_end)))
                                                                    : shorten(text, bytes);
}

} // namespace

std::vector<PlacedDocument> persona_for_brief(Session& session) {
  std::vector<PlacedDocument> persona = current_documents(session, DocumentKind::persona, std::nullopt, Extent::text);
  std::erase_if(persona,
                [](const PlacedDocument& file) { return file.is_shadowed || file.document.name == k_onboarding_file; });
  for (PlacedDocument& file : persona) {
    file.document.content = made_harmless(trim(file.document.content));
  }
  return persona;
}

Json fit_persona(std::span<const PlacedDocument> persona, size_t bytes) {
  const auto need = [persona](size_t at) { return heading_bytes(persona[at]) + persona[at].document.content.size(); };
  Json fitted = Json::array();
  size_t whole = k_persona_heading.size();
  for (size_t at = 0; at < persona.size(); ++at) {
    whole += need(at);
    fitted.push_back({{"name", persona[at].document.name}, {"text", ""}, {"cut", true}});
  }
  size_t room = bytes - std::min(bytes, k_persona_heading.size() + (whole > bytes ? k_cut_notice_bytes : 0));
  // Where not every file can have a useful part, the first ones do.
  std::vector<size_t> sharing;
  for (size_t at = 0, least = 0; at < persona.size(); ++at) {
    least += std::min(need(at), heading_bytes(persona[at]) + k_least_useful_part);
    if (least <= room) {
      sharing.push_back(at);
    }
  }
  std::ranges::stable_sort(sharing, {}, need);
  for (size_t served = 0; served < sharing.size(); ++served) {
    const size_t at = sharing[served];
    const size_t share = room / (sharing.size() - served);
    const size_t text_bytes = share - std::min(share, heading_bytes(persona[at]));
    const std::string& content = persona[at].document.content;
    const std::string text = content.size() <= text_bytes           ? content
                             : text_bytes < k_least_useful_part / 2 ? ""
                                                                    : cut_to(content, text_bytes);
    fitted[at].update({{"text", text}, {"cut", text != content}});
    room -= text.empty() ? 0 : heading_bytes(persona[at]) + text.size();
  }
  return fitted;
}

std::string render_persona(const Json& persona) {
  std::string text;
  std::vector<std::string> cut;
  for (const Json& file : persona) {
    if (!string_at(file, "text").empty()) {
      text += formatted("{}## {}\n{}\n", text.empty() ? k_persona_heading : "", string_at(file, "name"),
                        string_at(file, "text"));
    }
    if (file["cut"] == true) {
      cut.emplace_back(string_at(file, "name"));
    }
  }
  return cut.empty() ? text
                     : formatted("{}Cut to fit: {}. get_memory gives each whole.\n", text,
                                 shorten(join(cut, ", "), k_cut_names_bytes));
}

Json skills_for_brief(Session& session) {
  Json skills = Json::array();
  for (const auto& [project, skill, is_shadowed] :
       current_documents(session, DocumentKind::skill, std::nullopt, Extent::summary)) {
    if (!is_shadowed && !skill.is_manual) {
      skills.push_back({{"name", skill.name},
                        {"description", escaped_line(skill.description, k_skill_description_bytes)},
                        {"scope", name_of(project ? Scope::project : Scope::global)},
                        {"fingerprint", skill.fingerprint}});
    }
  }
  return skills;
}

void drop_synced_skills(const Site& site, Json& skills) {
  // A client that speaks HTTP has its folders on another machine.
  if (site.caller.remote) {
    return;
  }
  const auto& workspace = site.target.workspace;
  std::erase_if(skills.get_ref<Json::array_t&>(), [&](const Json& skill) {
    const bool is_global = skill["scope"] == "global";
    return (is_global || workspace) && is_synced(is_global ? user_skill_folders(site.library.environment())
                                                           : project_skill_folders(workspace->root),
                                                 string_at(skill, "name"), string_at(skill, "fingerprint"));
  });
}

std::string render_skills(const Json& skills, size_t bytes) {
  if (skills.empty() || bytes < k_skills_heading.size() + std::string_view("…\n").size()) {
    return "";
  }
  std::string described(k_skills_heading);
  std::vector<std::string> names;
  for (const Json& skill : skills) {
    described += formatted("- {}: {}\n", string_at(skill, "name"), string_at(skill, "description"));
    names.emplace_back(string_at(skill, "name"));
  }
  return described.size() <= bytes
             ? described
             : formatted("{}{}\n", k_skills_heading, shorten(join(names, ", "), bytes - k_skills_heading.size() - 1));
}

} // namespace lumen
