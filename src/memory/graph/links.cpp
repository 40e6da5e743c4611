#include "memory/graph/links.hpp"

#include "base/text.hpp"
#include "memory/graph/related.hpp"

#include <algorithm>
#include <unordered_map>

namespace lumen {
namespace {

using Nodes = std::span<const GraphNode>;

// The nearest is linked if it is kin at all, and each further one must be closer than that.
constexpr std::array k_least_cosines{k_least_kinship, 0.38F, 0.5F};

// Without vectors, the holders of a tag form a tree with this many branches at each.
constexpr size_t k_tag_branches = 7;

void link_successors(Nodes nodes, std::vector<GraphEdge>& edges) {
  std::unordered_map<std::string_view, size_t> by_id;
  for (size_t at = 0; at < nodes.size(); ++at) {
    by_id.emplace(nodes[at].outline.id, at);
  }
  for (size_t at = 0; at < nodes.size(); ++at) {
    if (const auto successor = by_id.find(nodes[at].outline.superseded_by); successor != by_id.end()) {
      edges.push_back({at, successor->second, EdgeKind::supersession});
    }
  }
}

encoder::SignBits signs_of(const encoder::PackedVector& vector) {
  encoder::Embedding values{};
  std::ranges::copy(vector.values, values.begin());
  return encoder::sign_bits(values);
}

// For each of some vectors, the few others that differ in the fewest sign bits.
class NearestBySigns {
public:
  struct Near {
    uint16_t distance = UINT16_MAX;
    uint32_t other = 0;
  };
  using Few = std::array<Near, 8>;

  explicit NearestBySigns(std::vector<encoder::SignBits> signs)
      : m_signs(std::move(signs)), m_nearest(m_signs.size()), m_bars(m_signs.size(), UINT16_MAX),
        m_distances(m_signs.size()) {}

  // Offers `one` and each of a range to each other, so that a pair is measured once.
  void compare(size_t one, size_t begin, size_t end) {
    encoder::hamming_distances(m_signs[one], std::span(m_signs).subspan(begin, end - begin), m_distances);
    for (size_t other = begin; other < end; ++other) {
      const uint16_t distance = m_distances[other - begin];
      if (distance < m_bars[one]) {
        admit(one, {distance, static_cast<uint32_t>(other)});
      }
      if (distance < m_bars[other]) {
        admit(other, {distance, static_cast<uint32_t>(one)});
      }
    }
  }

  const Few& of(size_t one) const { return m_nearest[one]; }

private:
  void admit(size_t one, Near near) {
    Few& few = m_nearest[one];
    *std::ranges::max_element(few, {}, &Near::distance) = near;
    m_bars[one] = std::ranges::max(few, {}, &Near::distance).distance;
  }

  std::vector<encoder::SignBits> m_signs;
  std::vector<Few> m_nearest;
  std::vector<uint16_t> m_bars;
  std::vector<uint16_t> m_distances;
};

// Only current memories take part: a superseded one is nearest to its successor, and would take its edges.
void link_meanings(Nodes nodes, std::vector<GraphEdge>& edges) {
  std::vector<size_t> members;
  std::vector<const encoder::PackedVector*> vectors;
  std::vector<encoder::SignBits> signs;
  for (size_t at = 0; at < nodes.size(); ++at) {
    if (const auto& vector = nodes[at].vector; vector && nodes[at].status != Status::superseded) {
      members.push_back(at);
      vectors.push_back(&*vector);
      signs.push_back(signs_of(*vector));
    }
  }
  NearestBySigns nearest(std::move(signs));
  size_t globals = 0;
  for (size_t one = 0, first_of_place = 0; one < members.size(); ++one) {
    const size_t place = nodes[members[one]].place;
    first_of_place = place == nodes[members[first_of_place]].place ? first_of_place : one;
    nearest.compare(one, first_of_place, one);
    if (place == 0) {
      ++globals;
    } else {
      nearest.compare(one, 0, globals);
    }
  }
  for (size_t one = 0; one < members.size(); ++one) {
    std::vector<std::pair<float, size_t>> closest;
    for (const auto [distance, other] : nearest.of(one)) {
      if (distance != UINT16_MAX) {
        closest.emplace_back(encoder::cosine(*vectors[one], *vectors[other]), members[other]);
      }
    }
    std::ranges::sort(closest, std::greater());
    for (size_t rank = 0; rank < std::min(closest.size(), k_least_cosines.size()); ++rank) {
      if (closest[rank].first >= k_least_cosines.at(rank)) {
        edges.push_back({members[one], closest[rank].second, EdgeKind::meaning});
      }
    }
  }
}

// Which of a tag's earlier holders a node is linked to: the closest in meaning, as far as that is known.
size_t partner_among(Nodes nodes, const GraphNode& node, std::span<const size_t> earlier) {
  size_t partner = earlier[(earlier.size() - 1) / k_tag_branches];
  float best = -1;
  for (const size_t other : earlier.last(std::min(earlier.size(), k_tag_reach))) {
    const auto& vector = nodes[other].vector;
    if (const float cosine = node.vector && vector ? encoder::cosine(*node.vector, *vector) : -1; cosine > best) {
      best = cosine;
      partner = other;
    }
  }
  return partner;
}

void link_tags(Nodes nodes, std::vector<GraphEdge>& edges) {
  using Holders = std::vector<size_t>;
  std::map<std::pair<size_t, std::string>, Holders> by_tag;
  std::vector<std::vector<const Holders*>> shared(nodes.size());
  for (size_t at = 0; at < nodes.size(); ++at) {
    for (const std::string& tag : nodes[at].outline.tags) {
      Holders& holders = by_tag[{nodes[at].place, fold(tag)}];
      if (!holders.empty() && holders.front() != at) {
        shared[at].push_back(&holders);
      }
      holders.push_back(at);
    }
  }
  for (size_t at = 0; at < nodes.size(); ++at) {
    std::ranges::stable_sort(shared[at], {}, [](const Holders* holders) { return holders->size(); });
    shared[at].resize(std::min(shared[at].size(), k_linking_tags));
    for (const Holders* holders : shared[at]) {
      const std::span earlier(holders->begin(), std::ranges::lower_bound(*holders, at));
      edges.push_back({at, partner_among(nodes, nodes[at], earlier), EdgeKind::tag});
    }
  }
}

} // namespace

std::vector<GraphEdge> link_nodes(std::vector<GraphNode>& nodes) {
  std::ranges::sort(nodes, {}, [](const GraphNode& node) { return std::pair(node.place, node.row); });
  std::vector<GraphEdge> edges;
  link_successors(nodes, edges);
  link_meanings(nodes, edges);
  link_tags(nodes, edges);
  const auto ends = [](const GraphEdge& edge) {
    return std::pair(std::min(edge.from, edge.to), std::max(edge.from, edge.to));
  };
  std::ranges::stable_sort(edges, {}, ends);
  edges.erase(std::ranges::unique(edges, {}, ends).begin(), edges.end());
  return edges;
}

} // namespace lumen
