#pragma once

#include "cli/command.hpp"
#include "store/documents/documents.hpp"

// `lumen persona` and `lumen skill`.
namespace lumen::cli {

std::vector<Command> persona_commands();
std::vector<Command> skill_commands();

// list, show, edit, history, diff, revert and remove, which are alike for both kinds.
std::vector<Command> document_commands(DocumentKind kind);

// Gives a command of its own the group, and --scope and --project.
Command document_command(Command command);

// The kind, the project, and the scope that a change goes to: --project alone means that project's own.
Json where_to_write(const Invocation& invocation, DocumentKind kind);

// Saves each with save_document, and prints the replies. One that fails does not stop the others. Returns the status.
int save_each(const Invocation& invocation, DocumentKind kind, std::span<const Path> sources,
              const std::function<Json(const Path&)>& read);

// The text of a file, or of the standard input for "-".
std::string text_from(const Invocation& invocation, const std::string& file);

} // namespace lumen::cli
