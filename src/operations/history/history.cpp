// history and restore.
#include "base/diff.hpp"
#include "base/relocation.hpp"
#include "base/text.hpp"
#include "memory/history/recent.hpp"
#include "memory/history/revisions.hpp"
#include "memory/tallies.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/history/entries.hpp"
#include "operations/replies.hpp"
#include "operations/review/rules.hpp"
#include "project/anchors/citation.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace lumen {
namespace {

// The values that a change is shown by, the content aside. Null for none.
std::vector<std::pair<std::string_view, Json>> shown_values(const Memory& memory) {
  const auto text = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
  std::vector<std::string> files;
  files.reserve(memory.anchors.size());
  for (const Anchor& anchor : memory.anchors) {
    files.push_back(to_text(anchor.place()));
  }
  const auto& schedule = memory.schedule;
  return {{"title", memory.title},
          {"category", name_of(memory.category)},
          {"tags", text(join(memory.tags, ", "))},
          {"importance", memory.importance},
          {"source", text(memory.source)},
          {"confidence", memory.confidence},
          {"expires_at", text(memory.expires_at ? format_time(*memory.expires_at) : "")},
          {"due_at", text(schedule ? format_time(schedule->due_at) : "")},
          {"repeat", name_of(schedule ? schedule->repeat : Repeat::never)},
          {"files", text(join(files, ", "))},
          {"superseded_by", text(memory.superseded_by)}};
}

std::string_view action_of(const Revision* before, const Revision& after) {
  const State state = after.memory.state;
  if (before == nullptr) {
    return "saved";
  }
  if (is_undo(after.change_set)) {
    return state == State::trashed ? "undone, to the trash" : "undone";
  }
  if (state == State::moved || (!was_here(*before) && was_here(after))) {
    return "moved";
  }
  if (state != before->memory.state && before->memory.state != State::moved) {
    return state == State::active ? "restored" : name_of(state);
  }
  return "edited";
}

Json revision_entry(const Revision* before, const Revision& after) {
  Json entry = authorship_of(after.memory.author, after.change_set, after.changed_at);
  entry["revision"] = after.memory.revision;
  entry["action"] = action_of(before, after);
  entry["state"] = name_of(after.memory.state == State::moved ? State::active : after.memory.state);
  const Memory earlier = before != nullptr ? before->memory : Memory();
  const auto old_values = shown_values(earlier);
  const auto new_values = shown_values(after.memory);
  Json& fields = entry["fields"] = Json::array();
  for (size_t i = 0; i < new_values.size(); ++i) {
    if (old_values[i] != new_values[i]) {
      fields.push_back({{"field", new_values[i].first},
                        {"from", before != nullptr ? old_values[i].second : Json()},
                        {"to", new_values[i].second}});
    }
  }
  entry["diff"] = text_diff(earlier.content, after.memory.content);
  return entry;
}

Json history_of_memory(Session& session, const Arguments& arguments, int limit) {
  const auto [collection, memory] = session.locate(arguments.text("id"));
  const int last =
      revision_of(collection->store, memory, arguments.integer("revision").value_or(memory.revision)).memory.revision;
  // One more than is shown, for the first diff.
  const std::vector<Revision> revisions = collection->store.revisions(memory.row, last, std::min(limit, last) + 1);
  Json entries = Json::array();
  for (size_t i = std::ssize(revisions) > limit ? 1 : 0; i < revisions.size(); ++i) {
    entries.push_back(revision_entry(i > 0 ? &revisions[i - 1] : nullptr, revisions[i]));
  }
  session.touched.push_back(memory.id);
  return {{"memory", summary_of(memory, collection->project)}, {"revisions", std::move(entries)}};
}

// `projects` and `doctor` report a damaged store; it must not hide what happened in the others.
void unless_damaged(const std::function<void()>& action) try { action(); } catch (const Error& error) {
  if (error.code() != ErrorCode::damaged) {
    throw;
  }
}

// Once stores with `limit` different latest changes have been found, those that changed earlier can add only to those.
std::vector<Project> latest_changed(Session& session, std::span<const Project> candidates, size_t limit) {
  Tallies tallies(session.library(), session.now());
  std::vector<std::pair<Tally, Project>> readable;
  for (const Project& project : candidates) {
    unless_damaged([&] { readable.emplace_back(tallies.of(project), project); });
  }
  std::ranges::stable_sort(readable, std::greater(), [](const auto& one) { return one.first.changed_at; });
  std::vector<Project> projects;
  std::set<uint64_t> changes;
  for (auto& [tally, project] : readable) {
    if (changes.size() < limit || changes.contains(tally.change)) {
      changes.insert(tally.change);
      projects.push_back(std::move(project));
    }
  }
  return projects;
}

std::vector<CollectionPtr> stores_to_read(Session& session, const Arguments& arguments, size_t limit) {
  if (const auto scope = arguments.choice<Scope>("scope", k_scope_names)) {
    return session.readable(scope);
  }
  if (!arguments.flag("all_projects")) {
    return own_and_global(session);
  }
  allow_many_open_files();
  std::vector<CollectionPtr> collections{session.library().open(std::nullopt)};
  std::vector<Project> projects = session.library().projects().all();
  std::erase_if(projects, [&](const Project& project) { return !may_read(session, "get_memory", project); });
  if (!arguments.has("run") && !arguments.has("client")) {
    projects = latest_changed(session, projects, limit);
  }
  for (const Project& project : projects) {
    unless_damaged([&] { collections.push_back(session.library().open(project)); });
  }
  std::erase(collections, nullptr);
  return collections;
}

Json execute_history(Session& session, const Arguments& arguments) {
  const int limit = arguments.integer("limit").value_or(20);
  const ChangeFilter filter{.run = arguments.text("run"), .client = arguments.text("client")};
  if (arguments.has("id") ? !filter.run.empty() || !filter.client.empty() : arguments.has("revision")) {
    fail(ErrorCode::invalid, "--revision goes with an id; --run and --client go without one");
  }
  if (arguments.has("id")) {
    return history_of_memory(session, arguments, limit);
  }
  const auto most = static_cast<size_t>(limit);
  Json changes = Json::array();
  for (const auto& [collection, change] : recent_changes(stores_to_read(session, arguments, most), filter, most)) {
    const std::vector<Revision> pair = collection->store.revisions(change.row, change.revision, 2);
    if (!pair.empty()) {
      Json& entry = changes.emplace_back(authorship_of(change.author, change.id, change.time));
      entry["memories"] = change.memories;
      entry["action"] = action_of(pair.size() > 1 ? &pair.front() : nullptr, pair.back());
      entry["memory"] = summary_of(pair.back().memory, collection->project);
    }
  }
  return {{"changes", std::move(changes)}};
}

// `here` is the caller's project, which goes without saying.
std::string render_changes(const Json& changes, const Json& here) {
  std::vector<std::string> lines;
  for (const Json& change : changes) {
    const Json& memory = change["memory"];
    const auto others = change["memories"].get<size_t>() - 1;
    lines.push_back(formatted("{}\n  {} [{}] {}{}{}", render_authorship(change), string_at(change, "action"),
                              string_at(memory, "id"), shorten(string_at(memory, "title"), 100),
                              memory["project"].is_null() ? " (global)"
                              : memory["project"] == here ? ""
                                                          : formatted(" ({})", place_of(memory)),
                              others > 0 ? formatted(", and {} more", others) : ""));
  }
  return lines.empty() ? "No changes." : join(lines, "\n");
}

std::string render_entry(const Json& entry) {
  std::string text = formatted("\n\nRevision {}, {}: {}", entry["revision"].get<int>(), string_at(entry, "action"),
                               render_authorship(entry));
  const auto shown = [](const Json& value) {
    return value.is_null() ? "none" : value.is_string() ? one_line(value.get<std::string>()) : value.dump();
  };
  for (const Json& field : entry["fields"]) {
    text += formatted("\n  {}: {}{}", string_at(field, "field"),
                      entry["revision"] == 1 ? "" : shown(field["from"]) + " → ", shown(field["to"]));
  }
  std::string_view diff = string_at(entry, "diff");
  diff.remove_suffix(diff.ends_with('\n') ? 1 : 0);
  return diff.empty() ? text : text + "\n  " + replace_all(made_harmless(diff), "\n", "\n  ");
}

std::string render_history(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  if (result.contains("changes")) {
    return render_changes(result["changes"], result["project"]);
  }
  const Json& memory = result["memory"];
  std::string text = formatted("[{}] {}\n{} in {}", string_at(memory, "id"), string_at(memory, "title"),
                               count_of(memory["revision"].get<size_t>(), "revision", "revisions"), place_of(memory));
  if (const int first = result["revisions"].front()["revision"].get<int>(); first > 1) {
    text += formatted(". For the earlier ones, add --revision {}.", first - 1);
  }
  for (const Json& entry : result["revisions"]) {
    text += render_entry(entry);
  }
  return text;
}

Json execute_restore(Session& session, const Arguments& arguments) {
  const Updated restored = restore(session, arguments.text("id"), arguments.integer("revision"));
  const auto& [collection, memory] = restored.located;
  const auto successor = collection->store.find(restored.before.superseded_by);
  session.touched.push_back(memory.id);
  Json result;
  result["id"] = memory.id;
  result["memory"] = summary_of(memory, collection->project);
  result["revision"] = memory.revision;
  result["changed"] = memory.revision != restored.before.revision;
  result["change"] = result["changed"] == true ? Json(session.stamp().change_set) : Json();
  result["former_state"] = name_of(restored.before.state);
  result["former_successor"] = successor && successor->is_current(session.now()) ? Json(successor->id) : Json();
  result["expired"] = memory.is_expired(session.now());
  return result;
}

std::string render_restore(const Json& result, const Arguments& arguments, const Caller& /*caller*/) {
  const std::string_view id = string_at(result, "id");
  const auto revision = arguments.integer("revision");
  std::string text =
      result["changed"] == true ? formatted("Restored [{}] in {}{}, as revision {}: {}", id, place_of(result["memory"]),
                                            revision ? formatted(" to the values of revision {}", *revision) : "",
                                            result["revision"].get<int>(), string_at(result["memory"], "title"))
      : revision ? formatted("[{}] has the values of revision {} already; nothing changed.", id, *revision)
                 : formatted("[{0}] is not retired; nothing changed. For an earlier text, find it with 'lumen history "
                             "{0}' and add --revision N.",
                             id);
  if (const std::string_view successor = string_at(result, "former_successor"); !successor.empty()) {
    text += formatted("\n{0}, which had superseded it, is current too. To retire that one: lumen supersede {0} {1}",
                      successor, id);
  }
  if (result["expired"] == true) {
    text += formatted("\nIt has expired, so recall leaves it out. To keep it: lumen edit {} --expires-at never", id);
  }
  return text;
}

} // namespace

Operation history_operation() {
  return {
      .name = "history",
      .description = "Show a memory's revisions with diffs, or the latest changes",
      .effect = Effect::read,
      .listing = Listing::command,
      .follows = {"get_memory"},
      .parameters = {{"id", Type::text, "An id, or the start of one. Without it, the changes to all memories"},
                     {.name = "limit", .type = Type::integer, .description = "Default 20", .least = 1, .most = 10000},
                     {.name = "revision", .type = Type::integer, .description = "End at this one", .least = 1},
                     {"run", Type::text, "Only the changes of this run of an agent"},
                     {"client", Type::text, "Only the changes of this client"},
                     {.name = "scope", .type = Type::choice, .description = "Default both", .choices = k_scope_names},
                     {"all_projects", Type::flag, "The changes of every project"}},
      .execute = execute_history,
      .check = check_memories,
      .render = render_history};
}

Operation restore_operation() {
  return {
      .name = "restore",
      .description = "Bring back a trashed or superseded memory, or an earlier revision",
      .effect = Effect::change,
      .listing = Listing::command,
      .follows = {"update_memory"},
      .parameters = {{.name = "id", .type = Type::text, .need = Parameter::Need::required},
                     {.name = "revision", .type = Type::integer, .description = "Take this one's values", .least = 1}},
      .execute = execute_restore,
      .check = check_memories,
      .render = render_restore};
}

} // namespace lumen
