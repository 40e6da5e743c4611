#include "transfer/conversations/removal.hpp"

#include "base/relocation.hpp"
#include "base/system.hpp"
#include "search/conversations/conversation_index.hpp"
#include "store/whole_file.hpp"

#include <algorithm>

namespace lumen {

// A fork may repeat a message under another time, and so another id. A short text, such as "yes", is said again anew.
Memory tombstone_of(const Utterance& message) {
  constexpr size_t shortest_repeated = 20;
  return {.id = message.id, .content = message.text.size() >= shortest_repeated ? message.text : ""};
}

size_t erase_messages(const Path& data_dir, const Erasure& erasure, Tombstones& tombstones) {
  ConversationIndex index(data_dir);
  ConversationStore& store = index.store();
  Eraser eraser(store.database(), erasure, std::nullopt);
  WriteTransaction transaction(store.database());
  const std::vector<Row> rows = eraser.rows(*std::ranges::find(all_holders(), k_conversations_name, &Holder::database));
  WriteTransaction marking(tombstones.database());
  for (const Row row : rows) {
    const Utterance message = store.at(row);
    tombstones.add(tombstone_of(message));
    store.remove(message);
  }
  marking.commit();
  if (!rows.empty()) {
    index.rebuild();
    index.flush();
  }
  transaction.commit();
  return rows.size();
}

void erase_conversations_of(const Path& data_dir, const std::string& project) {
  if (!are_conversations_on(data_dir)) {
    return;
  }
  if (Tombstones tombstones(data_dir); erase_messages(data_dir, {.project = project}, tombstones) > 0) {
    scrub(conversations_file(data_dir));
  }
}

void move_conversations(const Path& data_dir, const std::string& from, const std::string& into) {
  if (are_conversations_on(data_dir)) {
    ConversationStore store(data_dir);
    WriteTransaction transaction(store.database());
    store.reassign(from, into);
    transaction.commit();
  }
}

// It goes while it is locked, so that an indexer which waits for it finds it gone. A damaged file goes all the same.
void delete_conversations(const Path& data_dir) {
  const Path file = conversations_file(data_dir);
  check_deletable(file);
  std::optional<Database> database;
  std::optional<WriteTransaction> lock;
  try {
    if (k_platform != Platform::windows && path_exists(file)) {
      lock.emplace(database.emplace(file));
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged) {
      throw;
    }
  }
  for (const Path& part : files_of_database(file)) {
    fs::remove(part);
  }
}

} // namespace lumen
