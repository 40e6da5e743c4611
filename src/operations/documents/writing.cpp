// update_persona, save_document, revert_document and remove_document.
#include "base/text.hpp"
#include "memory/changes.hpp"
#include "memory/documents/skills.hpp"
#include "operations/documents/documents.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

Json result_of_edit(const EditedDocument& edited) {
  const StoredDocument& document = edited.placed.document;
  const bool is_skill = document.kind == DocumentKind::skill && !document.is_removed;
  return {{"document", document_summary(edited.placed)},
          {"changed", edited.is_changed},
          {"warnings", is_skill ? skill_warnings(document) : std::vector<std::string>()}};
}

Json execute_save_document(Session& session, const Arguments& arguments) {
  if (!arguments.has("content") && !arguments.has("append") && !arguments.has("old_text")) {
    fail(ErrorCode::invalid, "nothing to change: give content, append, or old_text with new_text");
  }
  const DocumentAddress address = address_from(session, arguments);
  const std::vector<Attachment> files =
      arguments.has("files") ? attachments_from_json(parse_json(arguments.text("files"))) : std::vector<Attachment>();
  const EditedDocument edited = edit_document(session, address, [&](StoredDocument& document) {
    // What was removed is as good as never saved, to an editor that began with nothing.
    const int present = document.content.empty() ? 0 : document.revision;
    if (const auto expected = arguments.integer("expected_revision"); expected && expected != present) {
      fail(ErrorCode::refused, "{} was changed meanwhile and is at revision {}, so nothing was saved",
           label_of(document.kind, document.name), document.revision);
    }
    if (arguments.has("content")) {
      document.content = arguments.text("content");
    } else if (document.content.empty()) {
      // An edit is of the text that applies, which for a project without its own is the global one.
      if (auto applying = find_document(session, {address.kind, address.name}, Extent::whole)) {
        document.content = std::move(applying->document.content);
        document.files = std::move(applying->document.files);
      }
    }
    edit_text(document.content, arguments, session.redactor().rules());
    if (arguments.has("files")) {
      document.files = files;
    }
  });
  Json result = result_of_edit(edited);
  for (const Attachment& file : files) {
    if (!std::ranges::contains(edited.placed.document.files, file)) {
      result["redacted_files"].push_back(file.path);
    }
  }
  return result;
}

Json execute_revert_document(Session& session, const Arguments& arguments) {
  DocumentAddress address = address_from(session, arguments);
  const PlacedDocument latest = document_history(session, address, Extent::summary).back();
  address.scope = latest.project ? Scope::project : Scope::global;
  const int revision = arguments.integer("revision").value_or(latest.document.revision - 1);
  if (revision == 0) {
    fail(ErrorCode::refused, "{} has only one revision; to take that back, remove it",
         label_of(address.kind, address.name));
  }
  const StoredDocument earlier = require_document(session, address, revision, Extent::whole).document;
  return result_of_edit(edit_document(session, address, [&](StoredDocument& document) { document = earlier; }));
}

Json execute_remove_document(Session& session, const Arguments& arguments) {
  const DocumentAddress address = address_from(session, arguments);
  require_document(session, address, std::nullopt, Extent::summary);
  return result_of_edit(edit_document(session, address, [](StoredDocument& document) { document.is_removed = true; }));
}

std::string render_edited_document(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  const Json& document = result["document"];
  const std::string what = describe_document(document);
  const int revision = document["revision"].get<int>();
  std::string text = result["changed"] == false ? formatted("Nothing changed in {}.", what)
                     : document["removed"] == true
                         ? formatted("Removed {}. Its history is kept, and 'lumen {} revert' brings it back.", what,
                                     string_at(document, "kind"))
                         : formatted("Saved {}, as revision {}.", what, revision);
  if (const auto warnings = result["warnings"].get<std::vector<std::string>>(); !warnings.empty()) {
    text += formatted("\nNote that {}; Lumen mends that in the copies that it syncs.", join(warnings, ", and "));
  }
  if (result.contains("redacted_files")) {
    text += formatted("\nWhat looked like secrets was replaced in {}, so check that the skill still works.",
                      join(result["redacted_files"].get<std::vector<std::string>>(), ", "));
  }
  return text;
}

Operation writing_operation(Operation operation) {
  operation.listing = Listing::command;
  operation.follows = {"update_persona"};
  operation.render = render_edited_document;
  return operation;
}

} // namespace

Operation update_persona_operation() {
  return {.name = "update_persona",
          .description = "Propose a change to a persona file (SOUL.md, VALUES.md, STYLE.md, USER.md) or a skill.",
          .effect = Effect::change,
          .listing = Listing::tool,
          .is_repeatable = false,
          .usual = Permission::ask,
          .parameters = {{.name = "name", .type = Type::text, .need = Parameter::Need::required},
                         {"content", Type::text},
                         {"append", Type::text},
                         {"old_text", Type::text},
                         {"new_text", Type::text},
                         {.name = "scope", .type = Type::choice, .choices = k_scope_names}},
          .execute = execute_save_document,
          .render = render_edited_document};
}

std::vector<Operation> document_writing_operations() {
  return {writing_operation(
              {.name = "save_document",
               .description = "Save a persona file or a skill",
               .effect = Effect::change,
               .is_repeatable = false,
               .parameters = address_parameters(
                   {{"content", Type::text, "The whole text"},
                    {"append", Type::text, "Or text to add at its end"},
                    {"files", Type::text, "A skill's other files, as JSON: path, executable, and text or base64"},
                    {"expected_revision", Type::integer, "Refuse if it has another; 0 for one that is not there"}}),
               .execute = execute_save_document}),
          writing_operation(
              {.name = "revert_document",
               .description = "Bring back an earlier revision",
               .effect = Effect::change,
               .is_repeatable = false,
               .parameters = address_parameters(
                   {{.name = "revision", .type = Type::integer, .description = "Default: the one before", .least = 1}}),
               .execute = execute_revert_document}),
          writing_operation({.name = "remove_document",
                             .description = "Remove it, and keep its history",
                             .effect = Effect::remove,
                             .parameters = address_parameters({}),
                             .execute = execute_remove_document})};
}

} // namespace lumen
