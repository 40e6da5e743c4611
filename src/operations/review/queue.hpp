#pragma once

#include "memory/session.hpp"
#include "store/review/proposals.hpp"

// The proposals of all stores, as the person who reviews them sees them.
namespace lumen {

struct Waiting {
  CollectionPtr collection; // The store that holds it.
  Proposal proposal;
  std::optional<Project> project; // That of the call, unless it has been removed since.
};

// Whose proposals are meant.
enum class Among { all_projects, this_project };

// Oldest first in each store. Returns why a store could not be read, for each that could not.
std::vector<std::string> for_each_waiting(Session& session, Among among, std::string_view id_start,
                                          const std::function<void(Waiting)>& visit);

// By its id, or by a start that only one has. Throws if there is none.
Waiting find_waiting(Session& session, Among among, std::string_view id);

// How many wait that were made in the session's project, for it or for global memory.
size_t count_waiting(Session& session);

// What has changed since the proposal was made, or nothing if it can still be approved.
std::string why_stale(Session& session, const Waiting& waiting);

// Runs the operation again in the name of its author, and takes the proposal off the queue in the same transaction.
// Returns the operation's result. Throws, and leaves the proposal waiting, if its base has changed.
Json approve(Session& session, const Waiting& waiting);

void reject(Session& session, const Waiting& waiting);

} // namespace lumen
