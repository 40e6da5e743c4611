#pragma once

#include "memory/graph/links.hpp"
#include "memory/session.hpp"

// Memories as nodes and edges. What is in the trash is left out.
namespace lumen {

// The stores that a graph covers, as a node's `place` counts them. The first stands for the global one, and is there
// even where that is not covered.
struct GraphPlaces {
  std::vector<std::optional<Project>> projects{std::nullopt};
  bool has_global = true;
};

struct Graph {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
  size_t total = 0;                    // How many memories there are to show, of which `nodes` may be a part.
  std::vector<std::string> unreadable; // Why a place was left out.
};

// The `limit` most recently updated memories that pass the filter.
Graph whole_graph(Session& session, const GraphPlaces& places, const Filter& filter, size_t limit);

// The memories with these ids, and those within `depth` edges of them. An id that is not found, or that the filter
// leaves out, has no node. It takes a few searches, and does not read the whole of a store.
Graph graph_around(Session& session, const GraphPlaces& places, const Filter& filter, std::span<const std::string> ids,
                   size_t depth);

} // namespace lumen
