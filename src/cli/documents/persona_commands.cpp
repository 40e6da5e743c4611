#include "base/format.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/documents/commands.hpp"
#include "memory/documents/names.hpp"
#include "memory/documents/questionnaire.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

int set_persona_file(Invocation& invocation) {
  Json given = where_to_write(invocation, DocumentKind::persona);
  given.update({{"name", invocation.arguments.text("name")},
                {"content", text_from(invocation, invocation.arguments.text("file"))}});
  invocation.given = std::move(given);
  return invocation.call("save_document");
}

// Each name with its text.
Json persona_as_it_applies(const Invocation& invocation) {
  Json given{{"kind", "persona"},
             {"project", invocation.arguments.text("project")},
             {"scope", invocation.arguments.text("scope")}};
  Json files = Json::object();
  const Json listed = invocation.ask("documents", given);
  for (const Json& file : listed["documents"]) {
    if (file["revision"] != 0 && file["shadowed"] == false) {
      given.update({{"name", file["name"]}, {"scope", file["scope"]}});
      files[document_name(DocumentKind::persona, string_at(file, "name"))] =
          invocation.ask("get_document", given)["document"]["content"];
    }
  }
  return files;
}

int export_persona(Invocation& invocation) {
  const Json files = persona_as_it_applies(invocation);
  const std::string& typed = invocation.arguments.text("folder");
  if (typed.empty() || typed == "-") {
    print(pretty_json({{"persona", files}}));
    return 0;
  }
  const Path folder = invocation.environment.resolve(typed);
  for (const auto& [name, content] : files.items()) {
    const auto present = read_file(folder / to_path(name));
    if (present && *present != content.get<std::string>() && !invocation.arguments.flag("force")) {
      fail(ErrorCode::refused, "{} is there with another text, so nothing was written; --force replaces it",
           to_utf8(folder / to_path(name)));
    }
  }
  create_private_folders(folder);
  for (const auto& [name, content] : files.items()) {
    replace_file(folder / to_path(name), content.get<std::string>());
  }
  print(invocation.form == Form::json
            ? pretty_json({{"folder", to_utf8(folder)}, {"files", files.size()}})
            : formatted("Wrote {} to {}.", count_of(files.size(), "persona file", "persona files"), to_utf8(folder)));
  return 0;
}

std::vector<Path> markdown_files_in(const Path& folder) {
  std::vector<Path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = to_lower_ascii(to_utf8(entry.path().filename()));
    // The standard files start empty, and other tools leave them so.
    if (name.ends_with(".md") && !name.starts_with('.') && entry.is_regular_file() && entry.file_size() > 0) {
      files.push_back(entry.path());
    }
  }
  if (files.empty()) {
    fail(ErrorCode::not_found, "{} has no Markdown file", quote(to_utf8(folder)));
  }
  std::ranges::sort(files);
  return files;
}

int import_persona(Invocation& invocation) {
  const std::string& typed = invocation.arguments.text("path");
  const Path path = invocation.environment.resolve(typed);
  if (typed != "-" && (is_folder(path) || to_lower_ascii(typed).ends_with(".md"))) {
    return save_each(invocation, DocumentKind::persona, is_folder(path) ? markdown_files_in(path) : std::vector{path},
                     [&](const Path& file) -> Json {
                       return {{"name", to_utf8(file.filename())}, {"content", text_from(invocation, to_utf8(file))}};
                     });
  }
  const Json files = member(Json::parse(text_from(invocation, typed), nullptr, false), "persona");
  if (!files.is_object()) {
    fail(ErrorCode::invalid,
         "that is not what 'lumen persona export' prints; for one text use 'lumen persona set NAME {}'",
         typed == "-" ? "-" : "FILE");
  }
  std::vector<Path> names;
  for (const auto& file : files.items()) {
    names.push_back(to_path(file.key()));
  }
  return save_each(invocation, DocumentKind::persona, names, [&](const Path& name) -> Json {
    return {{"name", to_utf8(name)}, {"content", member(files, to_utf8(name))}};
  });
}

// Each section is saved as it ends, so that stopping half way loses little.
int onboard(Invocation& invocation) {
  if (!can_ask()) {
    throw UsageError("there is no terminal to ask on; an agent can ask instead, with Lumen's prompt 'onboard'");
  }
  const Json address{{"name", k_onboarding_file}, {"project", invocation.arguments.text("project")}};
  const auto sections = read_questionnaire(string_at(invocation.ask("get_document", address)["document"], "content"));
  if (sections.empty()) {
    fail(ErrorCode::invalid, "ONBOARDING.md has no list of questions; see 'lumen persona edit ONBOARDING.md'");
  }
  print_note("Enter skips a question. Answers are added to what the files hold already.");
  bool has_ended = false;
  for (const auto& [file, questions] : sections) {
    print_note("\n" + file);
    std::string answers;
    for (const auto& [label, question] : questions) {
      const auto answer = has_ended ? std::nullopt : ask_line(question);
      has_ended = !answer;
      answers += answer.value_or("").empty() ? "" : formatted("- {} {}\n", label, answer.value_or(""));
    }
    if (!answers.empty()) {
      invocation.given = where_to_write(invocation, DocumentKind::persona);
      invocation.given.update({{"name", file}, {"append", answers}});
      invocation.call("save_document");
    }
    if (has_ended) {
      break;
    }
  }
  return 0;
}

} // namespace

std::vector<Command> persona_commands() {
  constexpr auto required = Parameter::Need::required;
  std::vector<Command> commands = document_commands(DocumentKind::persona);
  commands.append_range(std::array{
      document_command(
          {.name = "persona set",
           .summary = "Replace a persona file's text with a file's",
           .examples = "lumen persona set SOUL.md soul.md\necho 'Be brief.' | lumen persona set STYLE.md -",
           .parameters = {{"name", Type::text, "Such as SOUL.md", required},
                          {"file", Type::text, "Or - for the standard input", required}},
           .positional = {"name", "file"},
           .run = set_persona_file}),
      document_command({.name = "persona export",
                        .summary = "Write the persona files to a folder",
                        .examples = "lumen persona export ~/persona\nlumen persona export > persona.json",
                        .parameters = {{"folder", Type::text, "Without one, prints them as JSON"},
                                       {"force", Type::flag, "Replace files that have another text"}},
                        .positional = {"folder"},
                        .run = export_persona}),
      document_command({.name = "persona import",
                        .summary = "Take persona files from a folder or an export",
                        .examples = "lumen persona import ~/persona\nlumen persona import - < persona.json",
                        .parameters = {{"path", Type::text, "A folder, a file, or - for the standard input", required}},
                        .positional = {"path"},
                        .run = import_persona}),
      document_command({.name = "persona onboard",
                        .summary = "Fill the persona by answering ONBOARDING.md",
                        .examples = "lumen persona onboard",
                        .run = onboard,
                        .prints_results = false})});
  return commands;
}

} // namespace lumen::cli
