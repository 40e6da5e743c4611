#pragma once

#include "search/selection.hpp"
#include "store/graph/outline.hpp"

namespace lumen {

struct GraphNode {
  size_t place; // Which store: 0 is the global one.
  Row row;
  Outline outline;
  Category category;
  Status status;
  std::optional<encoder::PackedVector> vector; // Absent while it is pending, and with the model off.
};

// Strongest first. Two memories have one edge at the most.
enum class EdgeKind { supersession, meaning, tag };
inline constexpr std::array<std::string_view, 3> k_edge_kind_names{"supersession", "meaning", "tag"};

// Between two nodes, by their positions. Supersession points from the old memory to its successor.
struct GraphEdge {
  size_t from;
  size_t to;
  EdgeKind kind;
};

// A memory is linked through this many of its tags, the rarest, each time to one of this many earlier holders.
inline constexpr size_t k_linking_tags = 2;
inline constexpr size_t k_tag_reach = 48;

// Sorts the nodes by place and age, and gives each a few edges of its own: to its successor, to its closest in meaning
// in its store or the global one, and for a tag to one earlier holder in its store. So a tag that n memories share
// makes a tree of under n edges, and a new memory leaves the edges among the old ones much as they were.
std::vector<GraphEdge> link_nodes(std::vector<GraphNode>& nodes);

} // namespace lumen
