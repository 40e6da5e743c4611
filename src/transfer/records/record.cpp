#include "transfer/records/record.hpp"

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "memory/documents/skills.hpp"
#include "store/anchors.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

constexpr std::array<std::pair<std::string_view, std::string Memory::*>, 7> k_memory_texts{{
    {"title", &Memory::title},
    {"content", &Memory::content},
    {"source", &Memory::source},
    {"superseded_by", &Memory::superseded_by},
    {"folder", &Memory::folder},
    {"key", &Memory::key},
    {"side_branch", &Memory::side_branch},
}};

constexpr std::array<std::pair<std::string_view, std::string Author::*>, 5> k_author_texts{{
    {"client", &Author::client},
    {"door", &Author::door},
    {"branch", &Author::branch},
    {"commit", &Author::commit},
    {"run", &Author::run},
}};

template <typename Value>
void put_field(Json& object, std::string_view name, const Value& value) {
  if (value == Value()) {
    return;
  }
  if constexpr (std::is_same_v<Value, Time>) {
    object[name] = format_time(value);
  } else {
    object[name] = value;
  }
}

template <typename Value>
Value get_field(const Json& object, std::string_view name, Value usual = {}) try {
  const Json& value = member(object, name);
  if (value.is_null()) {
    return usual;
  }
  if constexpr (std::is_same_v<Value, Time>) {
    const auto time = parse_time(value.get_ref<const std::string&>());
    if (!time) {
      fail(ErrorCode::invalid, "{} must be a time such as 2027-03-31T09:00:00Z, not {}", name, quote(dump_json(value)));
    }
    return *time;
  } else {
    return value.get<Value>();
  }
} catch (const Json::exception&) {
  fail(ErrorCode::invalid, "{} cannot be {}", name, quote(dump_json(member(object, name))));
}

template <typename Enum, size_t Count>
Enum get_choice(const Json& object, std::string_view name, const std::array<std::string_view, Count>& names,
                Enum usual) {
  const auto text = get_field<std::string>(object, name);
  const auto choice = text.empty() ? usual : from_name<Enum>(names, to_lower_ascii(text));
  if (!choice) {
    fail(ErrorCode::invalid, "{} cannot be {}", name, quote(text));
  }
  return *choice;
}

void put_authorship(Json& object, const Author& author, const std::string& change, Time time) {
  if (change.empty()) {
    return;
  }
  object["change"] = change;
  put_field(object, "changed_at", time);
  Json& entry = object["author"] = Json::object();
  for (const auto& [name, field] : k_author_texts) {
    put_field(entry, name, author.*field);
  }
}

Author author_in(const Json& object) {
  Author author;
  for (const auto& [name, field] : k_author_texts) {
    author.*field = get_field<std::string>(member(object, "author"), name);
  }
  return author;
}

Json json_of_revision(const Memory& memory, const std::string& change, Time changed_at) {
  Json object = Json::object();
  for (const auto& [name, field] : k_memory_texts) {
    put_field(object, name, memory.*field);
  }
  object["category"] = name_of(memory.category);
  object["state"] = name_of(memory.state);
  object["importance"] = memory.importance;
  object["confidence"] = memory.confidence;
  put_field(object, "tags", memory.tags);
  put_field(object, "created_at", memory.created_at);
  put_field(object, "updated_at", memory.updated_at);
  if (memory.expires_at) {
    object["expires_at"] = format_time(*memory.expires_at);
  }
  if (!memory.anchors.empty()) {
    object["anchors"] = anchors_to_json(memory.anchors);
  }
  if (const auto& due = memory.schedule) {
    object["due"] = {{"at", format_time(due->due_at)}, {"repeat", name_of(due->repeat)}, {"start", due->start}};
  }
  put_authorship(object, memory.author, change, changed_at);
  return object;
}

Revision revision_in(const Json& object) {
  Revision revision{.change_set = get_field<std::string>(object, "change"),
                    .changed_at = get_field<Time>(object, "changed_at"),
                    .is_away = get_field<bool>(object, "away")};
  Memory& memory = revision.memory;
  for (const auto& [name, field] : k_memory_texts) {
    memory.*field = get_field<std::string>(object, name);
  }
  memory.category = get_choice(object, "category", k_category_names, memory.category);
  memory.state = get_choice(object, "state", k_state_names, memory.state);
  memory.importance =
      static_cast<int>(std::clamp(get_field<double>(object, "importance", memory.importance), -1e6, 1e6));
  memory.confidence = get_field(object, "confidence", memory.confidence);
  memory.tags = get_field<std::vector<std::string>>(object, "tags");
  memory.created_at = get_field<Time>(object, "created_at");
  memory.updated_at = get_field<Time>(object, "updated_at");
  if (!member(object, "expires_at").is_null()) {
    memory.expires_at = get_field<Time>(object, "expires_at");
  }
  memory.anchors = anchors_from_json(member(object, "anchors"));
  if (const Json& due = member(object, "due"); !due.is_null()) {
    memory.schedule = {get_field<Time>(due, "at"), get_choice(due, "repeat", k_repeat_names, Repeat::never),
                       get_field<std::string>(due, "start")};
  }
  memory.author = author_in(object);
  return revision;
}

Json json_of_document(const StoredDocument& document) {
  Json object{{"name", document.name}, {"content", document.content}};
  put_field(object, "removed", document.is_removed);
  if (!document.files.empty()) {
    object["files"] = attachments_to_json(document.files);
  }
  put_authorship(object, document.author, document.change_set, document.changed_at);
  return object;
}

StoredDocument document_in(const Json& object, DocumentKind kind) {
  StoredDocument document{.kind = kind,
                          .name = get_field<std::string>(object, "name"),
                          .is_removed = get_field<bool>(object, "removed"),
                          .content = get_field<std::string>(object, "content"),
                          .author = author_in(object),
                          .change_set = get_field<std::string>(object, "change"),
                          .changed_at = get_field<Time>(object, "changed_at")};
  if (object.contains("files")) {
    document.files = attachments_from_json(object["files"]);
  }
  return document;
}

Json json_of_memory_record(const Record& record) {
  Json object = json_of_revision(record.memory, record.change_set, record.changed_at);
  put_field(object, "id", record.memory.id);
  put_field(object, "supersedes", record.supersedes);
  put_field(object, "access_count", record.usage.access_count);
  put_field(object, "last_accessed", record.usage.last_accessed.value_or(Time()));
  put_field(object, "deleted", record.is_deleted);
  for (const Revision& revision : record.earlier) {
    put_field(
        object["history"].emplace_back(json_of_revision(revision.memory, revision.change_set, revision.changed_at)),
        "away", revision.is_away);
  }
  return object;
}

Json json_of_document_record(std::span<const StoredDocument> revisions) {
  Json object = json_of_document(revisions.back());
  object["kind"] = name_of(revisions.back().kind);
  for (const StoredDocument& revision : revisions.first(revisions.size() - 1)) {
    object["history"].push_back(json_of_document(revision));
  }
  return object;
}

} // namespace

std::string id_for(std::string_view tool, std::string_view key) {
  return id_from_bits("m_", std::stoull(sha256_of(formatted("{}\n{}", tool, key)).substr(0, 16), nullptr, 16));
}

Json json_of_record(const Record& record) {
  Json object = record.document.empty() ? json_of_memory_record(record) : json_of_document_record(record.document);
  if (record.document.empty() && !record.change_set.empty()) {
    object["revision"] = record.earlier.size() + 1;
  }
  if (record.scope) {
    object["scope"] = name_of(*record.scope);
  }
  return object;
}

Record record_from_json(const Json& object) {
  if (!object.is_object()) {
    fail(ErrorCode::invalid, "the record is not a JSON object");
  }
  Record record;
  if (object.contains("scope")) {
    record.scope = get_choice(object, "scope", k_scope_names, Scope::project);
  }
  if (object.contains("kind")) {
    const DocumentKind kind = get_choice(object, "kind", k_document_kind_names, DocumentKind::persona);
    for (const Json& revision : member(object, "history")) {
      record.document.push_back(document_in(revision, kind));
    }
    record.document.push_back(document_in(object, kind));
    return record;
  }
  Revision latest = revision_in(object);
  record.memory = std::move(latest.memory);
  record.change_set = std::move(latest.change_set);
  record.changed_at = latest.changed_at;
  record.memory.id = get_field<std::string>(object, "id");
  record.supersedes = get_field<std::vector<std::string>>(object, "supersedes");
  record.usage.access_count = static_cast<int64_t>(std::clamp(get_field<double>(object, "access_count"), 0.0, 1e12));
  if (const auto last = get_field<Time>(object, "last_accessed"); last != Time()) {
    record.usage.last_accessed = last;
  }
  record.is_deleted = get_field<bool>(object, "deleted");
  for (const Json& revision : member(object, "history")) {
    record.earlier.push_back(revision_in(revision));
  }
  return record;
}

Json json_of_project(const SourceProject& project) {
  Json object{{"name", project.name}};
  put_field(object, "remotes", project.remotes);
  put_field(object, "folders", project.folders);
  put_field(object, "root_commit", project.root_commit);
  return object;
}

SourceProject project_from_json(const Json& object) {
  return {get_field<std::string>(object, "name"), get_field<std::vector<std::string>>(object, "remotes"),
          get_field<std::vector<std::string>>(object, "folders"), get_field<std::string>(object, "root_commit")};
}

} // namespace lumen
