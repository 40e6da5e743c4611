// The operations that move records: one batch in, one page out. The commands do the streaming.
#include "base/ids.hpp"
#include "base/text.hpp"
#include "operations/replies.hpp"
#include "operations/review/rules.hpp"
#include "operations/transfer/entries.hpp"
#include "store/transfer/paging.hpp"
#include "store/whole_file.hpp"
#include "transfer/records/batch.hpp"
#include "transfer/records/marks.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

constexpr size_t k_page_records = 1000;
constexpr size_t k_page_bytes = size_t{1} << 20U;

// A review shows one change at a time, so an import does only what needs none.
std::string refusal_by(Session& session, std::initializer_list<std::string_view> tools) {
  for (const std::string_view tool : tools) {
    if (const Ruling ruling = decide(tool, session); ruling.permission != Permission::allow) {
      return formatted("this is the work of {}, which {} by {}; import with an owner's token", tool,
                       ruling.permission == Permission::ask ? "needs review" : "is blocked", ruling.origin());
    }
  }
  return "";
}

Target target_of_source(Session& session, const Arguments& arguments) {
  SourceProject source = project_from_json(parse_json(arguments.text("into")));
  ProjectDirectory& projects = session.library().projects();
  Target target{.new_name = checked_project_name(source.name)};
  // A server finds it as it would that project's checkout, and takes no path from a client.
  if (session.caller().remote) {
    target.checkout = {target.new_name, source.remotes.empty() ? "" : one_line(source.remotes.back()),
                       one_line(source.root_commit)};
    target.project = projects.find(*target.checkout);
    return target;
  }
  target.project = find_project_of(projects, source);
  if (!target.project && !arguments.flag("dry_run")) {
    target.project = create_project_of(projects, source);
  }
  return target;
}

Json import_into(Session& session, const Arguments& arguments) {
  refuse_if_blocked(decide("remember", session), "import", session.caller());
  if (const std::string refusal = refusal_by(session, {"remember"}); !refusal.empty()) {
    throw Error(ErrorCode::refused, refusal);
  }
  const BatchOptions options{.scope = arguments.choice<Scope>("scope", k_scope_names).value_or(session.default_scope()),
                             .change = arguments.has("change") ? arguments.text("change") : random_id("c_"),
                             .tool = session.redactor().redacted(shorten(one_line(arguments.text("tool")), 60)),
                             .is_dry_run = arguments.flag("dry_run"),
                             .refusal_to_change = refusal_by(session, {"update_memory", "supersede_memory", "forget"}),
                             .refusal_of_documents = refusal_by(session, {"update_persona"})};
  const Json records = parse_json(arguments.text("records"));
  if (!records.is_array() || !has_form_of_id(options.change, "c_")) {
    fail(ErrorCode::invalid, "records must be a JSON list, and change must be c_ and twelve letters or digits");
  }
  const BatchResult batch = import_batch(session, records, options);
  Json result{{"change", options.change},
              {"documents", batch.documents},
              {"unlinked", batch.unlinked},
              {"skips", batch.skips},
              {"warnings", batch.warnings},
              {"is_tidy", true},
              {"redacted", session.redactor().tally()}};
  for (const auto& [name, count] : k_import_counts) {
    result[name] = batch.counts.*count;
  }
  if (const Target& target = session.target(); options.scope == Scope::project) {
    result["into"] = {{"id", target.project ? target.project->id : ""}, {"name", target.name()}};
  }
  if (arguments.flag("tidy") && !options.is_dry_run) {
    result["is_tidy"] = !session.writable(options.scope)->index.merge_some();
  }
  return result;
}

Json execute_import(Session& session, const Arguments& arguments) {
  if (!arguments.has("into")) {
    return import_into(session, arguments);
  }
  Session other(session.library(), session.caller(), target_of_source(session, arguments), session.now(),
                session.stamp().author.run);
  return import_into(other, arguments);
}

std::string render_import(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  return formatted("{} added, {} updated, {} already stored, {} skipped.", result["added"].dump(),
                   result["updated"].dump(), result["already_stored"].dump(), result["skips"].size());
}

Record record_of_row(Store& store, Row row, bool has_history) {
  Record record{.memory = store.at(row)};
  record.supersedes = store.ids_superseded_by(record.memory.id);
  if (has_history) {
    record.usage = store.usage(row);
    record.earlier = store.revisions(row, record.memory.revision, record.memory.revision);
    record.change_set = record.earlier.back().change_set;
    record.changed_at = record.earlier.back().changed_at;
    record.earlier.pop_back();
  }
  return record;
}

void add_memories(Json& page, Store& store, const Arguments& arguments) {
  size_t bytes = 0;
  for (const Row row : rows_after(store, static_cast<Row>(arguments.integer("after").value_or(0)), k_page_records)) {
    const Record record = record_of_row(store, row, !arguments.flag("no_history"));
    page["records"].push_back(json_of_record(record));
    page["next"] = row;
    bytes += record.memory.content.size() * (record.earlier.size() + 1);
    if (bytes > k_page_bytes) {
      break;
    }
  }
}

// One to a page, as a skill can be large.
void add_document(Json& page, Store& store, DocumentKind kind, const Arguments& arguments) {
  Documents documents(store);
  const std::vector<std::string> names = documents.names(kind);
  const auto at = static_cast<size_t>(arguments.integer("after").value_or(0));
  if (at >= names.size()) {
    return;
  }
  page["next"] = at + 1;
  Record record{.document = documents.history(kind, names[at], Extent::whole)};
  if (record.document.back().revision != documents.latest_revision(kind, names[at])) {
    record.document.back().is_removed = true;
  }
  if (arguments.flag("no_history")) {
    record.document.erase(record.document.begin(), record.document.end() - 1);
  }
  page["records"].push_back(json_of_record(record));
}

Json execute_export(Session& session, const Arguments& arguments) {
  const Scope scope = arguments.choice<Scope>("scope", k_scope_names).value_or(session.default_scope());
  const std::vector<CollectionPtr> existing = session.readable(scope);
  Json page{{"scope", name_of(scope)}, {"records", Json::array()}, {"next", nullptr}};
  if (const Project project = session.target().project.value_or(Project()); scope == Scope::project) {
    page["of"] =
        json_of_project({session.target().name(), project.values_of(AliasKind::remote),
                         session.caller().remote ? std::vector<std::string>() : project.values_of(AliasKind::folder),
                         project.root_commit});
  }
  for (const CollectionPtr& collection : existing) {
    Store& store = collection->store;
    const ReadTransaction snapshot(store.database());
    store.head();
    if (arguments.flag("count")) {
      page["count"] = count_memories(store.database());
    } else if (const auto kind = arguments.choice<DocumentKind>("kind", k_document_kind_names)) {
      add_document(page, store, *kind, arguments);
    } else {
      add_memories(page, store, arguments);
    }
  }
  return page;
}

Json execute_lacking(Session& session, const Arguments& arguments) {
  const std::vector<CollectionPtr> existing =
      session.readable(arguments.choice<Scope>("scope", k_scope_names).value_or(session.default_scope()));
  return {{"lacking", count_lacking(existing.empty() ? nullptr : &existing.front()->store, session.settings().data_dir,
                                    arguments.list("marks"))}};
}

} // namespace

Operation import_operation() {
  return {.name = "import",
          .description = "Store a batch of records, as an export holds them",
          .effect = Effect::change,
          .listing = Listing::command,
          .follows = {"remember"},
          .parameters = {{"records", Type::text, "A JSON list", Parameter::Need::required},
                         {.name = "scope", .type = Type::choice, .choices = k_scope_names},
                         {"into", Type::text, "An export's project, as JSON, in place of this one"},
                         {"change", Type::text, "That of an earlier batch, so that one undo takes both back"},
                         {"tool", Type::text, "Where the records come from"},
                         {"dry_run", Type::flag, "Only count"},
                         {"tidy", Type::flag, "Compact the word index a little; repeat until is_tidy"}},
          .execute = execute_import,
          .render = render_import};
}

Operation export_operation() {
  return {.name = "export",
          .description = "Read a page of records, with their history",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"list_memories", "get_memory"},
          .parameters = {{.name = "scope", .type = Type::choice, .choices = k_scope_names},
                         {.name = "kind",
                          .type = Type::choice,
                          .description = "In place of memories",
                          .choices = k_document_kind_names},
                         {"after", Type::integer, "The last page's `next`"},
                         {"no_history", Type::flag, "Leave out revisions, authors and access counts"},
                         {"count", Type::flag, "Only count the memories"}},
          .execute = execute_export,
          .render = render_as_json};
}

Operation lacking_operation() {
  return {
      .name = "lacking",
      .description = "Count the records of a client that are not stored here",
      .effect = Effect::read,
      .listing = Listing::command,
      .follows = {"list_memories"},
      .parameters = {{"marks", Type::list, "Ids and hashes, as 'lumen connect' sends them", Parameter::Need::required},
                     {.name = "scope", .type = Type::choice, .choices = k_scope_names}},
      .execute = execute_lacking,
      .render = render_as_json};
}

} // namespace lumen
