#include "memory/recall.hpp"

#include "search/coming.hpp"
#include "search/excerpt.hpp"
#include "store/history/past.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace lumen {
namespace {

// Stores that are searched together are open together, and file descriptors are few.
constexpr size_t k_stores_at_once = 48;

std::optional<Project> owner_of(const Collection& collection) {
  return collection.project ? std::optional(Project{collection.project->id, collection.project->name}) : std::nullopt;
}

void search_in(std::span<const CollectionPtr> collections, const SearchRequest& request, size_t passage_bytes,
               Recollection& into) {
  SearchResult result = search(indexes_of(collections), request);
  into.hits.reserve(into.hits.size() + result.hits.size());
  for (Hit& hit : result.hits) {
    if (hit.fit != Fit::none) {
      // The model's place is one in today's text.
      const auto focus = request.filter.as_of ? std::nullopt : hit.focus();
      std::string passage = excerpt(hit.memory.content, result.query, focus, passage_bytes);
      into.hits.push_back({owner_of(*collections[hit.source]), std::move(hit), std::move(passage)});
    }
  }
  if (result.expired && (!into.expired || result.expired->score() > into.expired->hit.score())) {
    into.expired = {owner_of(*collections[result.expired->source]), std::move(*result.expired)};
  }
  if (into.corrections.empty()) {
    into.corrections = std::move(result.query.corrections);
  }
}

CollectionPtr open_other(Session& session, const Project& project, const RecallRequest& request, Recollection& into) {
  try {
    return request.may_search(project) ? session.library().open(project) : nullptr;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::moved) {
      throw;
    }
    into.unreadable.push_back(formatted("project {}: {}", project.name, error.what()));
    return nullptr;
  }
}

struct Listed {
  SortKey key;
  size_t source;
  Row row;
};

} // namespace

std::vector<Index*> indexes_of(std::span<const CollectionPtr> collections) {
  std::vector<Index*> indexes;
  for (const CollectionPtr& collection : collections) {
    indexes.push_back(&collection->index);
  }
  return indexes;
}

bool has_large_store(std::span<const CollectionPtr> collections) {
  return std::ranges::any_of(collections,
                             [](const CollectionPtr& one) { return one->store.head().active > k_many_rows; });
}

Recollection recall(Session& session, const RecallRequest& request) {
  if (request.query.size() > k_max_query_bytes) {
    fail(ErrorCode::invalid, "query has {} bytes; the limit is {} (64 KiB)", request.query.size(), k_max_query_bytes);
  }
  std::optional<ComingMeaning> meaning;
  if (session.settings().meaning && session.target().project && session.library().opened().empty()) {
    meaning.emplace(request.query, true);
  }
  std::vector<CollectionPtr> collections = session.readable(request.scope);
  if (collections.empty() && !request.all_projects) {
    return {};
  }
  const std::string folder = session.subfolder();
  SearchRequest search{.text = request.query,
                       .filter = request.filter,
                       .limit = request.limit,
                       .now = session.now(),
                       .folder = folder,
                       .wording = request.wording};
  if (session.settings().meaning) {
    if (!meaning) {
      meaning.emplace(request.query, has_large_store(collections));
    }
    search.meaning = [&meaning] { return meaning->get(); };
  }
  Recollection found;
  if (request.all_projects && request.scope != Scope::global) {
    const auto& own = session.target().project;
    for (const Project& project : session.library().projects().all()) {
      if (CollectionPtr other = own && own->id == project.id ? nullptr : open_other(session, project, request, found)) {
        if (collections.size() == k_stores_at_once) {
          search_in(std::exchange(collections, {}), search, request.passage_bytes, found);
        }
        collections.push_back(std::move(other));
      }
    }
  }
  search_in(collections, search, request.passage_bytes, found);
  keep_best(found.hits, request.limit, [](const Recalled& one) { return one.hit.score(); });
  return found;
}

Page list(Session& session, const ListRequest& request) {
  const std::vector<CollectionPtr> collections = session.readable(request.scope);
  std::deque<ReadTransaction> snapshots;
  std::vector<Selection> selections;
  std::vector<Listed> listed;
  Page page;
  for (size_t source = 0; source < collections.size(); ++source) {
    Collection& collection = *collections[source];
    snapshots.emplace_back(collection.store.database());
    collection.index.catch_up();
    const Selection& selection = selections.emplace_back(collection.index, request.filter, session.now());
    size_t matching = request.order == Order::due ? 0 : selection.count().at(static_cast<size_t>(request.status));
    if (request.order == Order::due) {
      collection.store.for_each_row(Order::due, [&](Row row, SortKey /*key*/) {
        matching += selection.status(row) == request.status ? 1 : 0;
        return true;
      });
    }
    page.total += matching;
    const auto before = static_cast<ptrdiff_t>(listed.size());
    const size_t wanted = listed.size() + std::min(matching, request.offset + request.limit);
    for_each_row_as_of(collection.store, request.order, request.filter.as_of, [&](Row row, SortKey key) {
      if (listed.size() < wanted && selection.status(row) == request.status) {
        listed.push_back({key, source, row});
      }
      return listed.size() < wanted;
    });
    std::ranges::inplace_merge(listed, listed.begin() + before, std::greater(), &Listed::key);
  }
  for (size_t at = request.offset; at < std::min(listed.size(), request.offset + request.limit); ++at) {
    const CollectionPtr& collection = collections[listed[at].source];
    page.memories.push_back({collection, selections[listed[at].source].memory(listed[at].row)});
  }
  return page;
}

} // namespace lumen
