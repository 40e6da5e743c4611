#include "transfer/erase/erase.hpp"

#include "base/text.hpp"
#include "memory/documents/documents.hpp"
#include "operations/history/entries.hpp"
#include "operations/replies.hpp"
#include "store/conversations/conversation_store.hpp"
#include "store/history/tombstones.hpp"
#include "store/sharing/outbox.hpp"
#include "transfer/conversations/indexer.hpp"
#include "transfer/data_folder.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

// An id in the outbox is taken too, and one that was erased before, so that an erase which failed can be run again.
std::string id_to_erase(Session& session, const std::string& typed) try {
  return session.locate(typed).memory.id;
} catch (const Error& error) {
  const Path& data_dir = session.settings().data_dir;
  const bool is_known = error.code() == ErrorCode::not_found &&
                        ((path_exists(Tombstones::file_in(data_dir)) && Tombstones(data_dir).has_id(typed)) ||
                         (path_exists(Outbox::file_in(data_dir)) && !Outbox(data_dir).envelope_of(typed).empty()));
  if (!is_known) {
    throw;
  }
  return typed;
}

Erasure erasure_from(Session& session, const Arguments& arguments) {
  Erasure erasure{.matching = std::string(trim(arguments.text("matching")))};
  if (arguments.has("matching") && fold(erasure.matching).empty()) {
    fail(ErrorCode::invalid, "--matching needs some text");
  }
  if (const std::array ways{arguments.has("ids"), arguments.has("matching"),
                            arguments.flag("whole_project") && arguments.has("project")};
      std::ranges::count(ways, true) != 1) {
    fail(ErrorCode::invalid, "say what to erase: ids, or --matching TEXT, or --project NAME");
  }
  for (const std::string& typed : arguments.list("ids")) {
    erasure.ids.insert(id_to_erase(session, typed));
  }
  if (arguments.has("project") && !arguments.has("ids")) {
    const Target& target = session.target();
    if (!target.project && (target.new_name.empty() || session.caller().remote)) {
      fail(ErrorCode::not_found, "{} has no memories", quote(arguments.text("project")));
    }
    erasure.project = target.project ? target.project->id : Outbox::stand_in_for(target.new_name);
  }
  return erasure;
}

// Memories, persona files and skills that say the very same as one that goes by its id, and would stay.
std::vector<std::string> twins_of(Session& session, const Arguments& arguments, const Erasure& erasure,
                                  const Casualties& casualties) {
  std::vector<std::string> twins;
  for (const Doomed& doomed : arguments.has("ids") ? std::span(casualties.memories) : std::span<const Doomed>()) {
    const Memory memory = session.locate(doomed.id).memory;
    for (const CollectionPtr& collection : session.readable()) {
      for (const Memory& twin : collection->store.find_by_text(memory.title, memory.content)) {
        if (!erasure.ids.contains(twin.id)) {
          twins.push_back(twin.id);
        }
      }
    }
    for (const DocumentKind kind : {DocumentKind::persona, DocumentKind::skill}) {
      for (const PlacedDocument& placed : current_documents(session, kind, std::nullopt, Extent::text)) {
        if (fold(placed.document.content).contains(fold(trim(memory.content)))) {
          twins.push_back(label_of(kind, placed.document.name));
        }
      }
    }
  }
  return twins;
}

Json result_of_erasure(Session& session, const Casualties& casualties) {
  Json result;
  result["count"] = casualties.memories.size();
  result["copies"] = casualties.copies;
  result["files"] = casualties.files.size();
  result["memories"] = result["others"] = Json::array();
  for (const Doomed& doomed :
       std::span(casualties.memories).first(std::min(casualties.memories.size(), k_most_previewed))) {
    const auto project = session.library().projects().with_id(doomed.owner);
    result["memories"].push_back(
        {{"id", doomed.id}, {"title", doomed.title}, {"project", project ? Json(project->name) : Json()}});
  }
  for (const auto& [holder, rows] : casualties.others) {
    if (!holder->one.empty()) {
      result["others"].push_back({{"kind", rows == 1 ? holder->one : holder->many}, {"count", rows}});
    }
  }
  return result;
}

// What was said and is not yet indexed would otherwise arrive after the erasure.
std::vector<std::string> catch_up_on_conversations(Session& session) try {
  if (const Library& library = session.library(); are_conversations_on(library.settings().data_dir)) {
    index_conversations(library.settings(), library.environment(), {.progress = session.caller().progress});
  }
  return {};
} catch (const Error& error) {
  return {error.what()};
}

Json execute_erase(Session& session, const Arguments& arguments) {
  const Path& data_dir = session.settings().data_dir;
  const bool erases = arguments.flag("force") && !arguments.flag("dry_run") && !data_files(data_dir).empty();
  Erasure erasure = erasure_from(session, arguments);
  std::optional<MaintenanceLock> only_one;
  if (erases) {
    only_one.emplace(data_dir);
  }
  std::vector<std::string> unread = catch_up_on_conversations(session);
  Casualties casualties = find_casualties(data_dir, erasure);
  if (casualties.failures.empty()) {
    casualties.failures = std::move(unread);
  }
  if (std::ranges::count(casualties.memories, "", &Doomed::owner) > 0) {
    session.check_may_write(Scope::global);
  }
  Json result = result_of_erasure(session, casualties);
  result["documents"] = erases ? std::set<std::string>() : casualties.labels;
  result["twins"] = twins_of(session, arguments, erasure, casualties);
  if (erases) {
    erase(data_dir, erasure, casualties, session.caller().progress);
    if (!casualties.failures.empty()) {
      fail(ErrorCode::system, "the text may still be on disk: {}. Mend that, and run the same command again",
           join(casualties.failures, "; "));
    }
    // It would only be put back on the screen, or into a log.
    for (Json& memory : result["memories"]) {
      memory.erase("title");
    }
  }
  result["erased"] = erases;
  result["unreadable"] = casualties.failures;
  return result;
}

std::string render_erase(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  const auto count = result["count"].get<size_t>();
  std::vector<std::string> parts{count_of(count, "memory", "memories") + (count > 0 ? " with every revision" : "")};
  if (const auto copies = result["copies"].get<size_t>(); copies > 0) {
    parts.push_back(count_of(copies, "copy", "copies") + " in backups or other scopes");
  }
  for (const Json& other : result["others"]) {
    parts.push_back(formatted("{} {}", other["count"].get<size_t>(), string_at(other, "kind")));
  }
  std::string text = result["files"] == 0
                         ? "Lumen holds no such text."
                         : formatted("{} {}{}", result["erased"] == true ? "Erased" : "Would erase for good",
                                     join(parts, ", "), count > 0 ? ":" : ".");
  for (const Json& memory : result["memories"]) {
    const std::string title = shorten(string_at(memory, "title"), 80);
    text += formatted("\n  [{}] {}{}({})", string_at(memory, "id"), title, title.empty() ? "" : " ", place_of(memory));
  }
  text += count > k_most_previewed ? formatted("\n  and {} more", count - k_most_previewed) : "";
  if (const auto documents = result["documents"].get<std::vector<std::string>>(); !documents.empty()) {
    text +=
        formatted("\nThose revisions are of {}. Each falls back to its latest that is left.", join(documents, ", "));
  }
  if (const auto twins = result["twins"].get<std::vector<std::string>>(); !twins.empty()) {
    text += formatted("\nThe same text stays in {}.", join(twins, ", "));
  }
  for (const Json& failure : result["unreadable"]) {
    text += "\nNot searched: " + failure.get<std::string>();
  }
  if (result["erased"] == true && result["files"] != 0) {
    text +=
        "\nOut of Lumen's reach: exports, synced skills, the files it was imported from, agents' transcripts and open "
        "conversations, your shell's history, and the system's own backups. If it was a key or password, revoke it.";
  }
  return text;
}

} // namespace

Operation erase_operation() {
  return {.name = "erase",
          .description = "Remove memories for good, with their history",
          .effect = Effect::remove,
          .listing = Listing::command,
          .parameters = {{.name = "ids", .type = Type::list, .alias = "id"},
                         {"matching", Type::text, "All that holds or held this text, in any case and any project"},
                         {"whole_project", Type::flag, "All of the project that is named"},
                         {"force", Type::flag, "Erase without asking"},
                         {"dry_run", Type::flag, "Only show what would be erased"}},
          .execute = execute_erase,
          .render = render_erase};
}

} // namespace lumen
