#pragma once

#include "memory/session.hpp"
#include "search/search.hpp"

// Reading memories: by a query, and by browsing.
namespace lumen {

std::vector<Index*> indexes_of(std::span<const CollectionPtr> collections);
bool has_large_store(std::span<const CollectionPtr> collections);

struct RecallRequest {
  std::string_view query;
  Filter filter;
  std::optional<Scope> scope;
  bool all_projects = false;
  std::function<bool(const Project&)> may_search; // Of the other projects. Needed with all_projects.
  size_t limit = 10;
  size_t passage_bytes = 400;
  Wording wording = Wording::question;
};

struct Recalled {
  std::optional<Project> project; // Only its id and name. Absent for a global memory.
  Hit hit;
  std::string passage;
};

struct Recollection {
  std::vector<Recalled> hits; // Best first, and only those that fit.
  std::optional<Recalled> expired;
  std::vector<Correction> corrections;
  std::vector<std::string> unreadable; // Why other projects were left out of a search of all.
};

Recollection recall(Session& session, const RecallRequest& request);

struct ListRequest {
  Filter filter;
  std::optional<Scope> scope;
  Status status = Status::current;
  Order order = Order::updated;
  size_t offset = 0;
  size_t limit = 20;
};

struct Page {
  std::vector<Located> memories;
  size_t total = 0;
};

Page list(Session& session, const ListRequest& request);

} // namespace lumen
