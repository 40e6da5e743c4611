// history, restore, undo and erase. The last two show a preview in one call, and act in another.
#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/prompts.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "operations/operation.hpp"
#include "operations/review/guard.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

Json result_of(const Invocation& invocation, const Operation& operation, const Json& given) {
  return parse_json(invocation.service.call(operation, given, invocation.caller, Form::json));
}

void show(const Invocation& invocation, const Operation& operation, const Json& result) {
  print(invocation.form == Form::json ? pretty_json(result)
                                      : render_guarded(operation, result, invocation.arguments, invocation.caller));
}

Json preview_of(const Invocation& invocation, const Operation& operation) {
  Json given = invocation.given;
  given["dry_run"] = true;
  Json preview = result_of(invocation, operation, given);
  show(invocation, operation, preview);
  return preview;
}

void require_consent(const Invocation& invocation, std::string_view question, std::string_view refusal) {
  if (invocation.form == Form::json || !can_ask() || !ask_yes_no(question, Answer::no)) {
    throw Error(ErrorCode::refused, std::string(refusal));
  }
}

// An empty value counts as none, and an unset variable in a script must not change what is chosen.
void refuse_empty_values(const Json& given) {
  for (const auto& [name, value] : given.items()) {
    if (value.is_string() && trim(value.get<std::string>()).empty()) {
      fail(ErrorCode::invalid, "the value of {} is empty, so nothing was changed", name);
    }
  }
}

int undo(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const Operation& operation = operation_named("undo");
  Json& given = invocation.given;
  refuse_empty_values(given);
  given.erase("force");
  // One change is taken back at once where there is nobody to ask, since that can be undone in turn.
  const bool is_wide = arguments.has("run") || arguments.has("client") || arguments.flag("import");
  if (!arguments.flag("force") && !arguments.flag("dry_run") &&
      (is_wide || (can_ask() && invocation.form == Form::text))) {
    const Json preview = preview_of(invocation, operation);
    if (preview["count"] == 0) {
      return preview["spared_count"] == 0 ? 0 : 1;
    }
    require_consent(invocation, "Undo this?", "nothing was changed; --force undoes it");
    // An agent may have written meanwhile, which would make another change the last.
    given.erase("import");
    given["change"] = preview["change"];
    given["run"] = preview["run"];
  }
  const Json result = result_of(invocation, operation, given);
  show(invocation, operation, result);
  return is_operations_own(result) && result["count"] == 0 && result["spared_count"] != 0 && !arguments.flag("dry_run")
             ? 1
             : 0;
}

int erase(Invocation& invocation) {
  Json& given = invocation.given;
  if (string_at(given, "matching") == "-") {
    given["matching"] = read_all(decoded(read_input), k_max_query_bytes, "the standard input");
  }
  refuse_empty_values(given);
  if (!given.contains("ids") && !given.contains("matching")) {
    given["whole_project"] = true;
  }
  if (!invocation.arguments.flag("force") && !invocation.arguments.flag("dry_run")) {
    if (preview_of(invocation, operation_named("erase"))["files"] == 0) {
      return 0;
    }
    require_consent(invocation, "Erase this for good?",
                    "nothing was erased; --force erases it, which cannot be undone");
    given["force"] = true;
  }
  return invocation.call("erase");
}

} // namespace

std::vector<Command> history_commands() {
  constexpr std::string_view group = "History and trust";
  Command undo_command = operation_command(
      "undo", {.name = "undo",
               .group = group,
               .examples = "lumen undo\nlumen undo --run last\nlumen undo --client cursor --since 2h\n"
                           "lumen undo --import --force",
               .run = undo});
  undo_command.parameters.push_back(
      {.name = "force", .type = Type::flag, .description = "Undo without asking", .alias = "yes"});
  return {operation_command("history", {.name = "history",
                                        .group = group,
                                        .examples = "lumen history m_4k2\nlumen history --client claude-code",
                                        .positional = {"id"}}),
          operation_command("restore", {.name = "restore",
                                        .group = group,
                                        .examples = "lumen restore m_4k2\nlumen restore m_4k2 --revision 2",
                                        .positional = {"id"}}),
          std::move(undo_command),
          operation_command("erase",
                            {.name = "erase",
                             .group = group,
                             .examples = "lumen erase m_4k2 --force\nlumen erase --matching - --force < leaked.txt\n"
                                         "lumen erase --project scratch",
                             .positional = {"ids"},
                             .run = erase})};
}

} // namespace lumen::cli
