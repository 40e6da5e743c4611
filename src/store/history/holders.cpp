// The one list of where text is kept. A new table that holds text or ids gets a row here, a line in docs/privacy.md,
// and a step in tests/e2e/erase.test.mjs.
#include "store/history/holders.hpp"

#include "store/conversations/conversation_store.hpp"
#include "store/documents/documents.hpp"

#include <array>

namespace lumen {

std::span<const Holder> all_holders() {
  static constexpr std::array holders{
      Holder{.database = "activity.db", .table = "calls", .ids = "ids", .project = "project", .text = "client"},
      Holder{.database = "activity.db", .table = "given", .ids = "what"},
      Holder{.table = "arrivals", .text = "client"},
      Holder{.one = "proposal",
             .many = "proposals",
             .table = "proposals",
             .ids = "changes || arguments",
             .text = "concat_ws(char(10), changes, arguments, folder, client, branch)",
             .may_quote = true},
      Holder{.one = "revision of a persona file or skill",
             .many = "revisions of persona files or skills",
             .table = "document_revisions",
             .text = "concat_ws(char(10), name, description, content, client, branch, (SELECT group_concat(path || "
                     "char(10) || bytes, char(10)) FROM document_files AS file JOIN document_blobs AS stored ON "
                     "file.blob = stored.number WHERE file.revision = document_revisions.number))",
             .label = "name",
             .afterwards = drop_unused_document_parts},
      Holder{.one = "queued memory",
             .many = "queued memories",
             .database = "outbox.db",
             .table = "letters",
             .ids = "id",
             .project = "project_id",
             .text = "envelope || refusal",
             .may_quote = true},
      Holder{.database = "outbox.db", .table = "facts", .text = "key"},
      Holder{.database = "activity.db", .table = "searches", .project = "project", .text = "answer"},
      Holder{.one = "message of a conversation",
             .many = "messages of conversations",
             .database = k_conversations_name,
             .table = "messages",
             .project = "(SELECT project FROM conversations WHERE key = messages.conversation)",
             .text = "text",
             .may_quote = true},
  };
  return holders;
}

std::string_view text_of_revision() {
  return "concat_ws(char(10), title, content, tags, source, folder, key, client, branch, side_branch, anchors)";
}

} // namespace lumen
