// documents, get_document, document_history and document_diff.
#include "base/diff.hpp"
#include "base/text.hpp"
#include "memory/documents/skills.hpp"
#include "operations/documents/documents.hpp"
#include "operations/history/entries.hpp"
#include "operations/replies.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace lumen {
namespace {

constexpr Parameter k_document_kind{.name = "kind", .type = Type::choice, .choices = k_document_kind_names};
constexpr Parameter k_document_scope{.name = "scope",
                                     .type = Type::choice,
                                     .description = "Default: the project's if it has one, else global",
                                     .choices = k_scope_names};

constexpr Parameter revision_parameter(std::string_view name, std::string_view description) {
  return {.name = name, .type = Type::integer, .description = description, .least = 1};
}

// "style" is short for STYLE.md, unless a skill is called that or `content` is one.
DocumentKind kind_meant(Session& session, std::string_view typed, std::string_view content) {
  const std::string name = to_lower_ascii(trim(typed));
  const bool is_skill =
      kind_named(name) == DocumentKind::skill ||
      (!name.ends_with(".md") &&
       (content.starts_with("---") || find_document(session, {DocumentKind::skill, name}, Extent::summary)));
  return is_skill ? DocumentKind::skill : DocumentKind::persona;
}

// For sync, which must know what it may have written earlier.
Json every_fingerprint(Session& session, DocumentKind kind) {
  Json known = Json::array();
  for (const Scope scope : {Scope::project, Scope::global}) {
    const auto& project = session.target().project;
    const CollectionPtr home = scope == Scope::global ? session.library().open(std::nullopt)
                               : project              ? session.library().open(project)
                                                      : nullptr;
    for (const std::string& name : home ? Documents(home->store).names(kind) : std::vector<std::string>()) {
      for (const StoredDocument& revision : Documents(home->store).history(kind, name, Extent::summary)) {
        known.push_back({{"scope", name_of(scope)}, {"name", revision.name}, {"fingerprint", revision.fingerprint}});
      }
    }
  }
  return known;
}

Json execute_documents(Session& session, const Arguments& arguments) {
  const auto scope = arguments.choice<Scope>("scope", k_scope_names);
  const auto only = arguments.choice<DocumentKind>("kind", k_document_kind_names);
  Json documents = Json::array();
  for (const DocumentKind kind : {DocumentKind::persona, DocumentKind::skill}) {
    if (only.value_or(kind) != kind) {
      continue;
    }
    const std::vector<PlacedDocument> current = current_documents(session, kind, scope, Extent::summary);
    for (const PlacedDocument& placed : current) {
      documents.push_back(document_summary(placed));
      documents.back()["shadowed"] = placed.is_shadowed;
    }
    for (const std::string_view name : k_persona_files) {
      if (kind == DocumentKind::persona && scope != Scope::project &&
          std::ranges::none_of(current, [name](const PlacedDocument& one) { return one.document.name == name; })) {
        documents.push_back(document_summary({.document = {.name = std::string(name)}}));
      }
    }
  }
  Json result{{"documents", std::move(documents)}};
  if (arguments.flag("with_earlier")) {
    result["earlier"] = every_fingerprint(session, only.value_or(DocumentKind::skill));
  }
  return result;
}

std::string render_documents(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  std::vector<std::string> lines;
  for (const Json& document : result["documents"]) {
    const std::string_view description = string_at(document, "description");
    lines.push_back(formatted("{:24} {}{}{}", string_at(document, "name"),
                              document["revision"] == 0
                                  ? "empty"
                                  : formatted("{}, revision {}, {} bytes", place_of(document),
                                              document["revision"].get<int>(), document["size"].get<size_t>()),
                              member(document, "shadowed") == true ? "; the project's takes its place" : "",
                              description.empty() ? "" : "\n  " + shorten(description, 200)));
  }
  return lines.empty() ? "There are none. 'lumen skill add FOLDER' adds a skill." : join(lines, "\n");
}

Json execute_get_document(Session& session, const Arguments& arguments) {
  const PlacedDocument placed =
      require_document(session, address_from(session, arguments), arguments.integer("revision"), Extent::whole);
  Json details = document_details(placed);
  if (arguments.flag("with_files")) {
    details["files"] = attachments_to_json(placed.document.files);
  }
  return {{"document", std::move(details)}};
}

std::string render_document(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  std::string_view content = string_at(result["document"], "content");
  content.remove_suffix(content.ends_with('\n') ? 1 : 0);
  std::string text(content);
  for (const Json& file : result["document"]["files"]) {
    text += formatted("{}\nFile: {}", text.size() == content.size() ? "\n" : "", string_at(file, "path"));
  }
  return text;
}

Json execute_document_history(Session& session, const Arguments& arguments) {
  const DocumentAddress address = address_from(session, arguments);
  const std::vector<PlacedDocument> history = document_history(session, address, Extent::summary);
  Documents documents(session.library().open(history.back().project)->store);
  const size_t first = history.size() - std::min<size_t>(history.size(), arguments.integer("limit").value_or(20));
  Json revisions = Json::array();
  std::optional<StoredDocument> before;
  for (size_t at = first - (first > 0 ? 1 : 0); at < history.size(); ++at) {
    auto after = documents.find(address.kind, address.name, history[at].document.revision, Extent::whole);
    if (after && at >= first) {
      Json& entry = revisions.emplace_back(authorship_of(after->author, after->change_set, after->changed_at));
      entry["revision"] = after->revision;
      entry["action"] = after->is_removed ? "removed" : before && !before->is_removed ? "edited" : "saved";
      entry["diff"] = document_diff(before ? &*before : nullptr, *after);
    }
    before = std::move(after);
  }
  return {{"document", document_summary(history.back())}, {"revisions", std::move(revisions)}};
}

std::string render_document_history(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  std::string text = "History of " + describe_document(result["document"]);
  for (const Json& entry : result["revisions"]) {
    text += formatted("\nRevision {}, {}: {}", entry["revision"].get<int>(), string_at(entry, "action"),
                      render_authorship(entry));
  }
  return text;
}

Json execute_document_diff(Session& session, const Arguments& arguments) {
  const DocumentAddress address = address_from(session, arguments);
  const int to =
      arguments.integer("to").value_or(document_history(session, address, Extent::summary).back().document.revision);
  const int from = arguments.integer("from").value_or(to - 1);
  const PlacedDocument after = require_document(session, address, to, Extent::whole);
  const StoredDocument before =
      from > 0 ? require_document(session, address, from, Extent::whole).document : StoredDocument();
  return {{"document", document_summary(after)},
          {"from", from},
          {"to", to},
          {"diff", document_diff(&before, after.document)}};
}

std::string render_document_diff(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  const std::string_view diff = trim(string_at(result, "diff"));
  return formatted("Revision {} to {} of {}{}{}", result["from"].get<int>(), result["to"].get<int>(),
                   describe_document(result["document"]), diff.empty() ? ": no difference." : "\n", diff);
}

Operation reading_operation(Operation operation) {
  operation.effect = Effect::read;
  operation.listing = Listing::command;
  operation.follows = {"get_memory"};
  return operation;
}

} // namespace

std::vector<Parameter> address_parameters(std::initializer_list<Parameter> more) {
  std::vector<Parameter> parameters{
      {"name", Type::text, "Its name", Parameter::Need::required}, k_document_kind, k_document_scope};
  parameters.append_range(more);
  return parameters;
}

DocumentAddress address_from(Session& session, const Arguments& arguments) {
  const std::string& typed = arguments.text("name");
  const auto given = arguments.choice<DocumentKind>("kind", k_document_kind_names);
  const DocumentKind kind = given ? *given : kind_meant(session, typed, arguments.text("content"));
  return {kind, document_name(kind, typed), arguments.choice<Scope>("scope", k_scope_names)};
}

Json document_summary(const PlacedDocument& placed) {
  const auto& [project, document, is_shadowed] = placed;
  Json summary =
      document.revision > 0 ? authorship_of(document.author, document.change_set, document.changed_at) : Json::object();
  summary.update({{"kind", name_of(document.kind)},
                  {"name", document.name},
                  {"scope", name_of(project ? Scope::project : Scope::global)},
                  {"project", project ? Json(project->name) : Json()},
                  {"project_id", project ? Json(project->id) : Json()},
                  {"revision", document.revision},
                  {"removed", document.is_removed},
                  {"size", std::max(document.size, document.content.size())},
                  {"description", document.description},
                  {"manual", document.is_manual},
                  {"fingerprint", document.fingerprint}});
  return summary;
}

Json document_details(const PlacedDocument& placed) {
  Json details = document_summary(placed);
  details["content"] = placed.document.content;
  details["files"] = Json::array();
  for (const Attachment& file : placed.document.files) {
    details["files"].push_back({{"path", file.path}, {"size", file.bytes.size()}, {"executable", file.is_executable}});
  }
  return details;
}

std::string describe_document(const Json& summary) {
  return formatted(
      "{} in {}",
      label_of(summary["kind"] == "skill" ? DocumentKind::skill : DocumentKind::persona, string_at(summary, "name")),
      place_of(summary));
}

Json document_named(Session& session, std::string_view typed, std::optional<int> revision) {
  typed = trim(typed);
  const size_t slash = typed.find('/');
  const std::string_view name = typed.substr(0, slash);
  if (typed.starts_with("m_") && !to_lower_ascii(typed).ends_with(".md")) {
    return {};
  }
  DocumentAddress address{slash == std::string_view::npos ? kind_meant(session, name, "") : DocumentKind::skill};
  try {
    address.name = document_name(address.kind, name);
  } catch (const Error&) {
    return {};
  }
  // A word without a hyphen may be the start of an id.
  if (address.kind == DocumentKind::skill && !address.name.contains('-') && slash == std::string_view::npos &&
      !find_document(session, address, Extent::summary)) {
    return {};
  }
  if (address.name.starts_with("m-") && !find_document(session, address, Extent::summary)) {
    return {};
  }
  const PlacedDocument placed = require_document(session, address, revision, Extent::whole);
  Json details = document_details(placed);
  if (const std::string_view path = typed.substr(name.size() + (name == typed ? 0 : 1));
      !path.empty() && path != k_skill_file) {
    const auto file = std::ranges::find(placed.document.files, path, &Attachment::path);
    if (file == placed.document.files.end() || !is_text(*file)) {
      fail(ErrorCode::not_found, "skill {} has no text file {}", address.name, quote(path));
    }
    details.update({{"path", path}, {"content", file->bytes}, {"files", Json::array()}});
  }
  return details;
}

std::string document_diff(const StoredDocument* before, const StoredDocument& after) {
  static const StoredDocument none;
  const StoredDocument& earlier = before != nullptr ? *before : none;
  std::string diff = text_diff(earlier.content, after.content);
  std::map<std::string_view, std::array<const Attachment*, 2>> files;
  for (const Attachment& file : earlier.files) {
    files[file.path][0] = &file;
  }
  for (const Attachment& file : after.files) {
    files[file.path][1] = &file;
  }
  const auto shown = [](const Attachment* file) {
    return file == nullptr ? ""
                           : formatted("File {}{}:\n{}", file->path, file->is_executable ? ", executable" : "",
                                       is_text(*file) ? file->bytes : formatted("{} bytes", file->bytes.size()));
  };
  for (const auto& [path, sides] : files) {
    if (const auto [old, now] = sides; old == nullptr || now == nullptr || *old != *now) {
      diff += formatted("@@ {} @@\n{}", path, text_diff(shown(old), shown(now)));
    }
  }
  return diff;
}

std::vector<Operation> document_reading_operations() {
  return {reading_operation(
              {.name = "documents",
               .description = "List persona files and skills",
               .parameters =
                   {k_document_kind,
                    {.name = "scope", .type = Type::choice, .description = "Default both", .choices = k_scope_names},
                    {"with_earlier", Type::flag, "In JSON, also the fingerprint of every revision"}},
               .execute = execute_documents,
               .render = render_documents}),
          reading_operation(
              {.name = "get_document",
               .description = "Show a persona file or a skill",
               .parameters = address_parameters({revision_parameter("revision", "Default latest"),
                                                 {"with_files", Type::flag, "In JSON, the files' bytes too"}}),
               .execute = execute_get_document,
               .render = render_document}),
          reading_operation({.name = "document_history",
                             .description = "List the revisions of a persona file or a skill",
                             .parameters = address_parameters({revision_parameter("limit", "Default 20")}),
                             .execute = execute_document_history,
                             .render = render_document_history}),
          reading_operation({.name = "document_diff",
                             .description = "Show what changed between two revisions",
                             .parameters = address_parameters({revision_parameter("from", "Default: the one before"),
                                                               revision_parameter("to", "Default latest")}),
                             .execute = execute_document_diff,
                             .render = render_document_diff})};
}

} // namespace lumen
