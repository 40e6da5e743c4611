#include "mcp/offers.hpp"

#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"
#include "memory/documents/questionnaire.hpp"
#include "operations/operation.hpp"

#include <nlohmann/json.hpp>

namespace lumen::mcp {
namespace {

constexpr std::string_view k_scheme = "lumen://";
constexpr std::string_view k_markdown = "text/markdown";
constexpr size_t k_most_completions = 100;

// More than the longest memory has, even once it is escaped.
constexpr int k_resource_tokens = 1'000'000;

std::string uri_of(std::string_view kind, std::string_view name) {
  return formatted("{}{}/{}", k_scheme, kind, percent_encoded(name));
}

Json prompt_result(std::string_view description, std::string text) {
  const Json message{{"role", "user"}, {"content", {{"type", "text"}, {"text", std::move(text)}}}};
  return {{"description", description}, {"messages", Json::array({message})}};
}

struct PromptEntry {
  std::string_view name;
  std::string_view description;
  std::string_view argument;
  std::string_view argument_description;
};

constexpr PromptEntry k_onboard_prompt{"onboard", "Have the agent interview you, and propose your persona files",
                                       "section", "Only this file's questions, such as STYLE.md"};
constexpr PromptEntry k_save_prompt{"save", "Save what this conversation has learnt", "topic",
                                    "Only what is about this"};

} // namespace

Json Offers::ask(std::string_view operation, const Json& given) const {
  return parse_json(m_service.call(operation_named(operation), given, m_caller, Form::json));
}

// A client lists when it starts, and may drop a server whose list fails. The tools report the cause.
Json Offers::ask_if_allowed(std::string_view operation, const Json& given) const try {
  return ask(operation, given);
} catch (const Error&) {
  return {};
}

Json Offers::saved_documents(std::string_view kind) const {
  Json documents = Json::array();
  const Json listed = ask_if_allowed("documents", {{"kind", kind}});
  for (const Json& document : member(listed, "documents")) {
    if (document["revision"] != 0 && document["shadowed"] == false) {
      documents.push_back(document);
    }
  }
  return documents;
}

std::string Offers::questionnaire() const {
  return std::string(string_at(ask("get_document", {{"name", "ONBOARDING.md"}})["document"], "content"));
}

Json Offers::list_resources() const {
  Json resources = Json::array();
  const auto add = [&resources](std::string_view kind, std::string_view name, std::string_view description) {
    resources.push_back({{"uri", uri_of(kind, name)},
                         {"name", name},
                         {"description", escaped_line(description, 200)},
                         {"mimeType", k_markdown}});
  };
  for (const Json& document : saved_documents("")) {
    const bool is_skill = document["kind"] == "skill";
    add(string_at(document, "kind"), string_at(document, "name"),
        is_skill ? string_at(document, "description") : "A file of the user's persona");
  }
  const Json listed = ask_if_allowed("resources", Json::object());
  for (const Json& memory : member(listed, "memories")) {
    add("memory", string_at(memory, "id"), string_at(memory, "title"));
  }
  return {{"resources", std::move(resources)}};
}

Json Offers::list_resource_templates() {
  Json templates = Json::array();
  for (const auto& [kind, variable, description] :
       {std::tuple("memory", "id", "A memory"), std::tuple("persona", "name", "A file of the user's persona"),
        std::tuple("skill", "name", "A skill's SKILL.md")}) {
    templates.push_back({{"uriTemplate", formatted("{}{}/{{{}}}", k_scheme, kind, variable)},
                         {"name", kind},
                         {"description", description},
                         {"mimeType", k_markdown}});
  }
  return {{"resourceTemplates", std::move(templates)}};
}

Json Offers::read_resource(std::string_view uri) const {
  const std::string_view path = uri.starts_with(k_scheme) ? uri.substr(k_scheme.size()) : "";
  const std::string_view kind = path.substr(0, path.find('/'));
  const std::string name = percent_decoded(path.substr(std::min(path.size(), kind.size() + 1)));
  std::string text;
  if (kind == "memory" && name.starts_with("m_") && !name.contains(',')) {
    text = m_service.call(operation_named("get_memory"), {{"ids", name}, {"max_tokens", k_resource_tokens}}, m_caller,
                          Form::text);
  } else if ((kind == "persona" || kind == "skill") && !name.empty()) {
    text = escaped(string_at(ask("get_document", {{"kind", kind}, {"name", name}})["document"], "content"));
  } else {
    fail(ErrorCode::not_found, "there is no resource {}", quote(uri));
  }
  return {{"contents", Json::array({{{"uri", uri}, {"mimeType", k_markdown}, {"text", std::move(text)}}})}};
}

// Both end in writing.
Json Offers::list_prompts() const {
  Json prompts = Json::array();
  for (const PromptEntry& prompt : {k_onboard_prompt, k_save_prompt}) {
    if (m_caller.access != Access::read) {
      const Json argument{{"name", prompt.argument}, {"description", prompt.argument_description}, {"required", false}};
      prompts.push_back(
          {{"name", prompt.name}, {"description", prompt.description}, {"arguments", Json::array({argument})}});
    }
  }
  return {{"prompts", std::move(prompts)}};
}

Json Offers::get_prompt(std::string_view name, const Json& arguments) const {
  if (m_caller.access == Access::read || (name != k_onboard_prompt.name && name != k_save_prompt.name)) {
    fail(ErrorCode::not_found, "there is no prompt {}", quote(name));
  }
  if (name == k_save_prompt.name) {
    const std::string topic = escaped_line(string_at(arguments, k_save_prompt.argument), 500);
    return prompt_result(
        k_save_prompt.description,
        formatted("Go through this conversation{} and save to Lumen what a later session would need: decisions with "
                  "their reasons, my corrections and preferences, and causes or fixes that were not obvious. Call "
                  "remember once for each fact, in words that make sense without this conversation. Skip secrets, "
                  "what the code or git history says, and what matters only today. Where a reply reports a conflict, "
                  "retire the outdated memory with supersede_memory. For how I want every agent to behave, call "
                  "update_persona instead. Then tell me in a few lines what you saved.",
                  topic.empty() ? "" : formatted(", as far as it is about {},", topic)));
  }
  const std::string wanted = fold(trim(string_at(arguments, k_onboard_prompt.argument)));
  std::string sections;
  for (const auto& [file, questions] : read_questionnaire(questionnaire())) {
    if (wanted.empty() || fold(file) == wanted || fold(file) == wanted + ".md") {
      sections += formatted("\n\n## {}", file);
      for (const OnboardingQuestion& question : questions) {
        sections += "\n- " + question.text;
      }
    }
  }
  if (sections.empty()) {
    fail(ErrorCode::invalid, "ONBOARDING.md has no questions{}", wanted.empty() ? "" : " for " + quote(wanted));
  }
  return prompt_result(
      k_onboard_prompt.description,
      "Interview me for my persona in Lumen, which all my agents read at the start of each conversation. Take one "
      "section at a time: read its file with get_memory, ask me the questions that it does not answer yet, and wait "
      "for my reply. Then call update_persona with that file's name and my answers as a few short lines of Markdown. "
      "Write only what I said, and leave out what I skip. The changes wait for my approval, so at the end remind me "
      "to run 'lumen review'." +
          escaped(sections));
}

Json Offers::complete(const Json& reference, std::string_view value) const {
  const std::string_view uri = string_at(reference, "uri");
  std::vector<std::string> candidates;
  if (uri == "lumen://memory/{id}") {
    const Json listed = ask_if_allowed("resources", {{"starting_with", value.size() > 2 ? value : ""}});
    for (const Json& memory : member(listed, "memories")) {
      candidates.emplace_back(string_at(memory, "id"));
    }
  } else if (uri == "lumen://persona/{name}" || uri == "lumen://skill/{name}") {
    for (const Json& document : saved_documents(uri.contains("skill") ? "skill" : "persona")) {
      candidates.emplace_back(string_at(document, "name"));
    }
  } else if (string_at(reference, "name") == k_onboard_prompt.name) {
    for (const OnboardingSection& section : read_questionnaire(questionnaire())) {
      candidates.push_back(section.file);
    }
  }
  std::erase_if(candidates, [start = fold(value)](const std::string& one) { return !fold(one).starts_with(start); });
  const bool has_more = candidates.size() > k_most_completions;
  candidates.resize(std::min(candidates.size(), k_most_completions));
  return {{"completion", {{"values", candidates}, {"hasMore", has_more}}}};
}

} // namespace lumen::mcp
