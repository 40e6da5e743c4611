// The commands that read and write memories.
#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/editor.hpp"
#include "memory/changes.hpp"
#include "operations/operation.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

// A file's line endings and its last newline belong to the editor or the shell, and not to the text.
std::string as_typed(std::string_view file_text) {
  std::string text = replace_all(file_text, "\r\n", "\n");
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

// Calls the operation, with the standard input in place of an argument that is "-".
int call_with_input(Invocation& invocation, std::string_view operation) {
  for (const std::string_view name : {"content", "append", "query"}) {
    if (string_at(invocation.given, name) == "-") {
      invocation.given[name] = as_typed(read_all(decoded(read_input), k_max_message_bytes, "the standard input"));
    }
  }
  return invocation.call(operation);
}

std::function<int(Invocation&)> reading_input(std::string_view operation) {
  return [operation](Invocation& invocation) { return call_with_input(invocation, operation); };
}

int recall_command(Invocation& invocation) {
  if (!invocation.arguments.has("query") && !invocation.arguments.has("file")) {
    throw UsageError("query is required, unless --file is given");
  }
  return call_with_input(invocation, "recall");
}

Memory memory_to_edit(const Invocation& invocation) {
  const Json shown = invocation.ask(
      "get_memory", {{"ids", invocation.arguments.text("id")}, {"project", invocation.arguments.text("project")}});
  if (shown["memories"].size() != 1) {
    fail(ErrorCode::invalid, "give one memory's id; 'lumen persona edit' and 'lumen skill edit' change the others");
  }
  const Json& found = shown["memories"].front();
  Memory memory{.id = std::string(string_at(found, "id")),
                .title = std::string(string_at(found, "title")),
                .content = std::string(string_at(found, "content")),
                .state = from_name<State>(k_state_names, string_at(found, "state")).value_or(State::active),
                .superseded_by = std::string(string_at(found, "superseded_by")),
                .revision = found["revision"].get<int>()};
  require_active(memory);
  return memory;
}

int save_edited(Invocation& invocation, const Memory& before, std::string_view edited) {
  const size_t title_end = std::min(edited.find('\n'), edited.size());
  const std::string_view title = trim(edited.substr(0, title_end));
  const std::string_view content = edited.substr(std::min(edited.find_first_not_of('\n', title_end), edited.size()));
  if (title.empty() || trim(content).empty()) {
    fail(ErrorCode::invalid, "the first line must be the title, and the rest the content");
  }
  if (memory_to_edit(invocation).revision != before.revision) {
    fail(ErrorCode::refused, "{} was changed by someone else while you edited it", before.id);
  }
  invocation.given["expected_revision"] = before.revision;
  if (title != before.title) {
    invocation.given["title"] = title;
  }
  const std::string shown = as_typed(before.content);
  const bool is_untouched = content == shown.substr(shown.find_first_not_of('\n'));
  invocation.given["content"] = is_untouched ? before.content : std::string(content);
  return invocation.call("update_memory");
}

int edit(Invocation& invocation) {
  if (invocation.given.size() > (invocation.given.contains("project") ? 2 : 1)) {
    return call_with_input(invocation, "update_memory");
  }
  if (!can_edit(invocation.environment)) {
    throw UsageError("give what to change, such as --content, or set EDITOR");
  }
  const Memory before = memory_to_edit(invocation);
  edit_in_editor(invocation.environment, formatted("{}\n\n{}\n", before.title, before.content),
                 [&](const std::string& edited) { save_edited(invocation, before, as_typed(edited)); });
  return 0;
}

} // namespace

std::vector<Command> memory_commands() {
  constexpr std::string_view group = "Memories";
  return {
      operation_command("remember",
                        {.name = "remember",
                         .group = group,
                         .summary = "Save a memory",
                         .examples = "lumen remember \"We use pnpm, never npm\" --category decision --tag tooling\n"
                                     "lumen remember \"Uploads retry three times\" --file src/upload.ts:40-52\n"
                                     "lumen remember - --title \"Release steps\" < steps.md",
                         .positional = {"content"},
                         .run = reading_input("remember")}),
      operation_command("recall", {.name = "recall",
                                   .group = group,
                                   .summary = "Search memories by words and meaning",
                                   .examples = "lumen recall which package manager\n"
                                               "lumen recall deploy --category decision --since 30d --explain\n"
                                               "lumen recall --file src/upload.ts",
                                   .positional = {"query"},
                                   .run = recall_command}),
      operation_command(
          "list_memories",
          {.name = "list",
           .group = group,
           .summary = "Browse memories",
           .examples = "lumen list --tag tooling --sort importance\nlumen list --state trashed\nlumen list --due"}),
      operation_command("get_memory", {.name = "show",
                                       .group = group,
                                       .summary = "Show memories in full",
                                       .examples = "lumen show m_4k2\nlumen show m_4k2 --revision 1",
                                       .positional = {"ids"}}),
      operation_command("update_memory",
                        {.name = "edit",
                         .group = group,
                         .summary = "Change a memory, with flags or in $EDITOR",
                         .examples = "lumen edit m_4k2\nlumen edit m_4k2 --importance 5 --append \"Also in CI.\"",
                         .positional = {"id"},
                         .run = edit}),
      {.name = "done",
       .group = group,
       .summary = "Mark a task done, or move a repeating one to its next date",
       .examples = "lumen done m_4k2",
       .parameters = {{"id", Type::text, "", Parameter::Need::required},
                      operation_named("update_memory").parameters.back()},
       .positional = {"id"},
       .run =
           [](Invocation& invocation) {
             invocation.given["done"] = true;
             return invocation.call("update_memory");
           }},
      operation_command("forget", {.name = "forget",
                                   .group = group,
                                   .summary = "Move a memory to the trash",
                                   .examples = "lumen forget m_4k2",
                                   .positional = {"id"}}),
      operation_command("supersede_memory", {.name = "supersede",
                                             .group = group,
                                             .summary = "Retire a memory in favour of a newer one",
                                             .examples = "lumen supersede m_4k2 m_9tq",
                                             .positional = {"old_id", "new_id"}}),
      operation_command("move_memory", {.name = "move",
                                        .group = group,
                                        .summary = "Move a memory to another project, or to global memory",
                                        .examples = "lumen move m_4k2 shop\nlumen move m_4k2 global",
                                        .positional = {"id", "to"}}),
      operation_command("lumen_activate", {.name = "brief",
                                           .group = group,
                                           .summary = "Show what an agent is told at the start",
                                           .examples = "lumen brief --max-tokens 500"}),
  };
}

} // namespace lumen::cli
