#include "transfer/erase/erase.hpp"

#include "base/text.hpp"
#include "store/history/tombstones.hpp"
#include "transfer/conversations/removal.hpp"
#include "transfer/data_folder.hpp"

#include <algorithm>

namespace lumen {
namespace {

// A shorter content turns up in other texts by chance. Each one is looked for in every row, so their number is bound.
constexpr size_t k_shortest_quotation = 20;
constexpr size_t k_most_quotations = 500;

// A database file, and what it is to an erasure.
struct Place {
  Path file;
  std::optional<std::string> owner; // See Eraser.
  bool is_live_store = false;

  std::vector<const Holder*> holders() const {
    std::vector<const Holder*> own;
    for (const Holder& holder : all_holders()) {
      if (holder.database == (owner ? "" : to_utf8(file.filename()))) {
        own.push_back(&holder);
      }
    }
    return own;
  }
};

std::vector<Place> places_in(const Path& data_dir) {
  std::vector<Place> places;
  for (const Path& file : store_files(data_dir)) {
    const std::string folder = to_utf8(file.parent_path().filename());
    places.push_back({file, folder == "global" ? "" : folder, true});
  }
  for (const Path& file : backup_files(data_dir)) {
    const std::string folder = to_utf8(file.parent_path().parent_path().filename());
    places.push_back({file, folder == "global" ? "" : folder});
  }
  for (const Path& file : database_files(data_dir)) {
    if (Place place{file}; !place.holders().empty()) {
      places.push_back(std::move(place));
    }
  }
  return places;
}

// Returns whether it succeeded.
bool noting_failure(Casualties& casualties, const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    if (std::ranges::count(casualties.failures, error.what()) == 0) {
      casualties.failures.emplace_back(error.what());
    }
    return false;
  }
}

std::vector<Revision> whole_history(Store& store, const Memory& memory) {
  return store.revisions(memory.row, memory.revision, memory.revision);
}

void choose_memories(const Place& place, Erasure& erasure, Casualties& casualties) {
  Store store(place.file);
  const ReadTransaction snapshot(store.database());
  for (const Row row : Eraser(store.database(), erasure, place.owner).memory_rows()) {
    const Memory memory = store.at(row);
    if (memory.state == State::moved) {
      continue;
    }
    erasure.ids.insert(memory.id);
    casualties.memories.push_back({memory.id, memory.title, *place.owner});
    if (erasure.contents.size() >= k_most_quotations) {
      continue;
    }
    for (const Revision& revision : whole_history(store, memory)) {
      const std::string_view content = trim(revision.memory.content);
      if (content.size() >= k_shortest_quotation && std::ranges::count(erasure.contents, content) == 0) {
        erasure.contents.emplace_back(content);
      }
    }
  }
}

void count_rows(const Place& place, const Erasure& erasure, Casualties& casualties) {
  Database database(place.file);
  Eraser eraser(database, erasure, place.owner);
  size_t found = place.owner && has_tables(database) ? eraser.memory_rows().size() : 0;
  casualties.copies += found;
  for (const Holder* holder : place.holders()) {
    if (const size_t rows = eraser.count(*holder); rows > 0) {
      casualties.others[holder] += rows;
      casualties.labels.insert_range(eraser.labels(*holder));
      found += rows;
    }
  }
  if (found > 0) {
    casualties.files.push_back(place.file);
  }
}

// The tombstones are committed first, so that an import which runs meanwhile cannot bring the memory back.
void delete_memories(Collection& collection, Eraser& eraser, const Erasure& erasure, Tombstones& tombstones) {
  const std::vector<Row> rows = eraser.memory_rows();
  WriteTransaction marking(tombstones.database());
  for (const Row row : rows) {
    const Memory memory = collection.store.at(row);
    if (erasure.ids.contains(memory.id) || memory.state != State::moved) {
      for (const Revision& revision : whole_history(collection.store, memory)) {
        tombstones.add(revision.memory);
      }
    }
    eraser.delete_memory(row);
  }
  marking.commit();
  if (!rows.empty()) {
    collection.index.erase(rows);
  }
}

void delete_rows(const Place& place, const Erasure& erasure, Tombstones& tombstones) {
  if (place.file.filename() == k_conversations_name) {
    erase_messages(place.file.parent_path(), erasure, tombstones);
    return;
  }
  std::optional<Collection> collection;
  std::optional<Database> other;
  Database& database =
      place.owner ? collection.emplace(place.file, std::nullopt).store.database() : other.emplace(place.file);
  Eraser eraser(database, erasure, place.owner);
  WriteTransaction transaction(database);
  if (collection) {
    delete_memories(*collection, eraser, erasure, tombstones);
  }
  for (const Holder* holder : place.holders()) {
    eraser.delete_from(*holder);
  }
  transaction.commit();
}

} // namespace

Casualties find_casualties(const Path& data_dir, Erasure& erasure) {
  Casualties casualties;
  for (const Place& place : places_in(data_dir)) {
    if (place.is_live_store) {
      noting_failure(casualties, [&] { choose_memories(place, erasure, casualties); });
    }
  }
  // Opening a store may have migrated it, and so made a backup.
  for (const Place& place : places_in(data_dir)) {
    noting_failure(casualties, [&] { count_rows(place, erasure, casualties); });
  }
  casualties.copies -= std::min(casualties.copies, casualties.memories.size());
  return casualties;
}

void erase(const Path& data_dir, const Erasure& erasure, Casualties& casualties, const Progress& progress) {
  Tombstones tombstones(data_dir);
  size_t done = 0;
  for (const Place& place : places_in(data_dir)) {
    if (std::ranges::count(casualties.files, place.file) > 0) {
      progress("Erasing", done++, casualties.files.size());
      tombstones.add_unscrubbed(to_utf8(place.file.lexically_relative(data_dir)));
      noting_failure(casualties, [&] { delete_rows(place, erasure, tombstones); });
    }
  }
  const std::vector<std::string> files = tombstones.unscrubbed();
  for (size_t i = 0; i < files.size(); ++i) {
    progress("Rewriting files", i, files.size());
    const Path file = data_dir / to_path(files[i]);
    if (!path_exists(file) || noting_failure(casualties, [&] { scrub(file); })) {
      tombstones.remove_unscrubbed(files[i]);
    }
  }
}

} // namespace lumen
