#include "transfer/records/marks.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "store/history/tombstones.hpp"
#include "store/transfer/paging.hpp"

#include <algorithm>
#include <charconv>

namespace lumen {
namespace {

// A memory's mark is its id, its state and hashes of its values, its text and its key. A document's is one hash.
enum MarkPart { id_part, state_part, values_part, text_part, key_part, part_count };

std::string hash_of_values(const Memory& memory) {
  return std::to_string(
      stable_hash(formatted("{} {} {} {} {} {} {} {}\n{}", fingerprint(memory.title, memory.content),
                            name_of(memory.category), memory.importance, memory.confidence, name_of(memory.state),
                            memory.superseded_by, to_milliseconds(memory.expires_at.value_or(Time())),
                            to_milliseconds(memory.schedule.value_or(Schedule()).due_at), join(memory.tags, "\n"))));
}

std::string mark_of_document(const StoredDocument& document) {
  std::string parts = formatted("{} {} {}", name_of(document.kind), fold(document.name), stable_hash(document.content));
  for (const Attachment& file : document.files) {
    parts += formatted("\n{} {}", file.path, stable_hash(file.bytes));
  }
  return std::to_string(stable_hash(parts));
}

// Of every revision of the store's documents.
std::vector<std::string> marks_of_documents(Store& store) {
  std::vector<std::string> marks;
  Documents documents(store);
  for (const DocumentKind kind : {DocumentKind::persona, DocumentKind::skill}) {
    for (const std::string& name : documents.names(kind)) {
      std::ranges::transform(documents.history(kind, name, Extent::whole), std::back_inserter(marks), mark_of_document);
    }
  }
  return marks;
}

bool has_memory(Store& store, std::span<const std::string_view> mark, std::span<const std::string> key_hashes) {
  const bool is_active = mark[state_part] == name_of(State::active);
  if (const auto stored = store.find(mark[id_part])) {
    return stored->state == State::trashed || (is_active && stored->state != State::active) ||
           std::ranges::contains(store.revisions(stored->row, stored->revision, stored->revision), mark[values_part],
                                 [](const Revision& revision) { return hash_of_values(revision.memory); });
  }
  int64_t text = 0;
  std::from_chars(mark[text_part].data(), mark[text_part].data() + mark[text_part].size(), text);
  return is_active && (has_current_text(store, text) || std::ranges::contains(key_hashes, mark[key_part]));
}

} // namespace

std::string mark_of(const Record& record) {
  const Memory& memory = record.memory;
  return !record.document.empty()
             ? mark_of_document(record.document.back())
             : formatted("{} {} {} {} {}", memory.id, name_of(memory.state), hash_of_values(memory),
                         fingerprint(memory.title, memory.content), stable_hash(memory.key));
}

size_t count_lacking(Store* store, const Path& data_dir, std::span<const std::string> marks) {
  if (store == nullptr) {
    return marks.size();
  }
  std::optional<Tombstones> tombstones;
  if (path_exists(Tombstones::file_in(data_dir))) {
    tombstones.emplace(data_dir);
  }
  const ReadTransaction snapshot(store->database());
  store->head();
  const std::vector<std::string> documents = marks_of_documents(*store);
  std::vector<std::string> key_hashes;
  for (const Memory& keyed : store->find_by_key_prefix("")) {
    if (keyed.state == State::active) {
      key_hashes.push_back(std::to_string(stable_hash(keyed.key)));
    }
  }
  return static_cast<size_t>(std::ranges::count_if(marks, [&](const std::string& mark) {
    const std::vector<std::string_view> parts = split(mark, ' ');
    return parts.size() != part_count
               ? !std::ranges::contains(documents, mark)
               : !has_memory(*store, parts, key_hashes) && !(tombstones && tombstones->has_id(parts[id_part]));
  }));
}

} // namespace lumen
