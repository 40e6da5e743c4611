#include "cli/documents/commands.hpp"

#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/editor.hpp"
#include "operations/operation.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

constexpr std::string_view k_persona_group = "Persona";

// In the order of DocumentKind.
struct SharedCommand {
  std::string_view operation;
  std::array<std::string_view, 2> names;
  std::array<std::string_view, 2> summaries;
  std::array<std::string_view, 2> examples;
  std::vector<std::string_view> positional;
};

int edit_document_text(Invocation& invocation, DocumentKind kind) {
  if (!can_edit(invocation.environment)) {
    throw UsageError("there is no terminal for an editor; set EDITOR");
  }
  Json given = where_to_write(invocation, kind);
  given["name"] = invocation.arguments.text("name");
  const auto find = [&invocation](const Json& address) -> Json {
    try {
      return invocation.ask("get_document", address)["document"];
    } catch (const Error& error) {
      if (error.code() != ErrorCode::not_found) {
        throw;
      }
      return {{"revision", 0}, {"content", ""}};
    }
  };
  const Json before = find(given);
  std::string text(string_at(before, "content"));
  // A project's own file starts from the global one that it will take the place of.
  if (Json global = given; text.empty() && member(given, "scope") == "project") {
    global.erase("scope");
    text = string_at(find(global), "content");
  }
  if (text.empty() && kind == DocumentKind::skill) {
    text = formatted("---\nname: {}\ndescription: \n---\n\n", invocation.arguments.text("name"));
  }
  edit_in_editor(invocation.environment, text, [&](const std::string& edited) {
    if (edited == text) {
      print_note("Nothing was changed.");
      return;
    }
    if (trim(edited).empty()) {
      fail(ErrorCode::invalid, "the text is empty; 'lumen {} remove' removes it", name_of(kind));
    }
    given.update({{"content", edited}, {"expected_revision", before["revision"]}});
    invocation.given = given;
    invocation.call("save_document");
  });
  return 0;
}

} // namespace

Json where_to_write(const Invocation& invocation, DocumentKind kind) {
  const Arguments& arguments = invocation.arguments;
  return {{"kind", name_of(kind)},
          {"project", arguments.text("project")},
          {"scope", arguments.has("project") && !arguments.has("scope") ? "project" : arguments.text("scope")}};
}

Command document_command(Command command) {
  command.group = k_persona_group;
  command.parameters.push_back({.name = "scope",
                                .type = Type::choice,
                                .description = "Default: the project's if it has one, else global",
                                .choices = k_scope_names});
  command.parameters.push_back({"project", Type::text, "That project's own; '.' is the current one"});
  return command;
}

int save_each(const Invocation& invocation, DocumentKind kind, std::span<const Path> sources,
              const std::function<Json(const Path&)>& read) {
  Json results = Json::array();
  int status = 0;
  for (const Path& source : sources) {
    try {
      Json given = where_to_write(invocation, kind);
      given.update(read(source));
      const std::string reply =
          invocation.service.call(operation_named("save_document"), given, invocation.caller, invocation.form);
      if (invocation.form == Form::json) {
        results.push_back(parse_json(reply));
      } else {
        print(reply);
      }
    } catch (const std::runtime_error& error) {
      print_note(formatted("lumen: {}: {}", one_line(to_utf8(source)), one_line(error.what())));
      status = 1;
    }
  }
  if (invocation.form == Form::json) {
    print(pretty_json({{"saved", std::move(results)}}));
  }
  return status;
}

std::string text_from(const Invocation& invocation, const std::string& file) {
  const std::string name = file == "-" ? "the standard input" : file;
  std::string text = read_all(decoded(file == "-" ? read_input : open_file(invocation.environment.resolve(file))),
                              k_max_message_bytes, name);
  if (trim(text).empty() || !is_valid_utf8(text)) {
    fail(ErrorCode::invalid, "{} is {}", name, trim(text).empty() ? "empty" : "not UTF-8 or UTF-16 text");
  }
  return text;
}

std::vector<Command> document_commands(DocumentKind kind) {
  const std::vector<SharedCommand> shared{
      {"documents",
       {"persona list", "skill list"},
       {"List the persona files", "List the skills"},
       {"lumen persona list", "lumen skill list"}},
      {"get_document",
       {"persona show", "skill show"},
       {"Print a persona file", "Print a skill, and name its files"},
       {"lumen persona show SOUL.md", "lumen skill show release-notes --revision 1"},
       {"name"}},
      {"document_history",
       {"persona history", "skill history"},
       {"List a persona file's revisions", "List a skill's revisions"},
       {"lumen persona history STYLE.md", "lumen skill history release-notes"},
       {"name"}},
      {"document_diff",
       {"persona diff", "skill diff"},
       {},
       {"lumen persona diff STYLE.md\nlumen persona diff STYLE.md 1 3", "lumen skill diff release-notes"},
       {"name", "from", "to"}},
      {"revert_document",
       {"persona revert", "skill revert"},
       {},
       {"lumen persona revert STYLE.md\nlumen persona revert STYLE.md 2", "lumen skill revert release-notes"},
       {"name", "revision"}},
      {"remove_document",
       {"persona remove", "skill remove"},
       {"Remove a persona file, and keep its history", "Remove a skill, and keep its history"},
       {"lumen persona remove STYLE.md --project .", "lumen skill remove release-notes"},
       {"name"}}};
  const auto side = static_cast<size_t>(kind);
  std::vector<Command> commands;
  for (const SharedCommand& one : shared) {
    const auto run = [kind, operation = one.operation](Invocation& invocation) {
      invocation.given["kind"] = name_of(kind);
      if (operation_named(operation).effect != Effect::read) {
        invocation.given.update(where_to_write(invocation, kind));
      }
      return invocation.call(operation);
    };
    Command& command = commands.emplace_back(operation_command(one.operation, {.name = one.names.at(side),
                                                                               .group = k_persona_group,
                                                                               .summary = one.summaries.at(side),
                                                                               .examples = one.examples.at(side),
                                                                               .positional = one.positional,
                                                                               .run = run}));
    std::erase_if(command.parameters, [](const Parameter& parameter) {
      return parameter.name == "kind" || parameter.name.starts_with("with_");
    });
  }
  const bool is_skill = kind == DocumentKind::skill;
  commands.insert(
      commands.begin() + 2,
      document_command({.name = is_skill ? "skill edit" : "persona edit",
                        .summary = is_skill ? "Write or change a skill in $EDITOR" : "Change a persona file in $EDITOR",
                        .examples = is_skill ? "lumen skill edit release-notes"
                                             : "lumen persona edit SOUL.md\nlumen persona edit STYLE.md --project .",
                        .parameters = {{"name", Type::text, "Its name", Parameter::Need::required}},
                        .positional = {"name"},
                        .run = [kind](Invocation& invocation) { return edit_document_text(invocation, kind); }}));
  return commands;
}

} // namespace lumen::cli
