#include "memory/history/recent.hpp"

#include "store/documents/documents.hpp"

#include <algorithm>

namespace lumen {

std::vector<LoggedChange> recent_changes(std::span<const CollectionPtr> collections, const ChangeFilter& filter,
                                         size_t limit) {
  std::vector<LoggedChange> changes;
  for (const CollectionPtr& collection : collections) {
    const ReadTransaction snapshot(collection->store.database());
    collection->store.head();
    const size_t first = changes.size();
    for (Change& change : latest_changes(collection->store, filter, limit)) {
      const auto before = std::span(changes).first(first);
      const auto same = std::ranges::find(before, change.id, [](const LoggedChange& one) { return one.change.id; });
      if (same == before.end()) {
        changes.push_back({collection, std::move(change)});
      } else if (collection->store.at(change.row).id != same->collection->store.at(same->change.row).id) {
        same->change.memories += change.memories;
      }
    }
    // Each store's own order stands, even where a clock was set back.
    std::vector<LoggedChange> merged;
    auto own = changes.begin();
    const auto middle = own + static_cast<ptrdiff_t>(first);
    for (auto other = middle; own != middle || other != changes.end();) {
      const bool takes_own = other == changes.end() || (own != middle && own->change.time >= other->change.time);
      merged.push_back(std::move(takes_own ? *own++ : *other++));
    }
    changes = std::move(merged);
  }
  changes.resize(std::min(changes.size(), limit));
  return changes;
}

std::optional<Change> last_change(Session& session, const ChangeFilter& filter) {
  std::optional<Change> last;
  for (const CollectionPtr& collection : own_and_global(session)) {
    if (auto change = latest_change(collection->store, filter);
        change && (!last || change->time > last->time) && !refusal_to_undo(session, *collection, change->author)) {
      last = std::move(change);
    }
    if (const std::vector<StoredDocument> written = Documents(collection->store).written_by(filter);
        !written.empty() && (!last || written.back().changed_at > last->time)) {
      last = {written.back().change_set, written.back().changed_at, written.back().author};
    }
  }
  return last;
}

std::vector<CollectionPtr> own_and_global(Session& session) {
  std::vector<CollectionPtr> collections;
  if (session.target().exists()) {
    collections = session.readable(Scope::project);
  }
  if (CollectionPtr global = session.library().open(std::nullopt)) {
    collections.push_back(std::move(global));
  }
  return collections;
}

// An import needs no grant to write global memories, so neither does taking it back.
std::optional<std::string> refusal_to_undo(Session& session, const Collection& collection, const Author& author) try {
  if (collection.scope() == Scope::global && author.door != name_of(Door::import)) {
    session.check_may_write(Scope::global);
  }
  return std::nullopt;
} catch (const Error& error) {
  return error.what();
}

} // namespace lumen
