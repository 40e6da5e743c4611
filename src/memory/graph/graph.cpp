#include "memory/graph/graph.hpp"

#include "memory/graph/related.hpp"

#include <algorithm>
#include <set>

namespace lumen {
namespace {

constexpr size_t k_related_candidates = 8;
constexpr size_t k_most_searches = 120;

// One store at one moment, and which of its memories the filter lets through.
class NodeSource {
public:
  NodeSource(Session& session, size_t place, CollectionPtr collection, const Filter& filter)
      : m_place(place), m_collection(std::move(collection)), m_snapshot(m_collection->store.database()),
        m_selection(caught_up(m_collection->index), filter, session.now()), m_has_meaning(session.settings().meaning) {}

  const CollectionPtr& collection() const { return m_collection; }
  bool shows(Row row) const { return is_shown(m_selection.status(row)); }

  size_t count() const {
    const auto counts = m_selection.count();
    size_t shown = 0;
    for (size_t status = 0; status < counts.size(); ++status) {
      shown += is_shown(static_cast<Status>(status)) ? counts.at(status) : 0;
    }
    return shown;
  }

  GraphNode node_at(Row row) const {
    Index& index = m_collection->index;
    return {.place = m_place,
            .row = row,
            .outline = outline_at(m_collection->store, row),
            .category = static_cast<Category>(index.facts()[row].category),
            .status = m_selection.status(row),
            .vector = m_has_meaning ? index.vectors().first_vector(row) : std::nullopt};
  }

private:
  static bool is_shown(Status status) { return status != Status::trashed && status != Status::absent; }

  static Index& caught_up(Index& index) {
    index.catch_up();
    return index;
  }

  size_t m_place;
  CollectionPtr m_collection;
  ReadTransaction m_snapshot;
  Selection m_selection;
  bool m_has_meaning;
};

// One damaged store does not hide the others.
void for_each_store(Session& session, const GraphPlaces& places, Graph& graph,
                    const std::function<void(size_t, const CollectionPtr&)>& visit) {
  for (size_t place = places.has_global ? 0 : 1; place < places.projects.size(); ++place) {
    const auto& project = places.projects[place];
    try {
      if (const CollectionPtr collection = session.library().open(project)) {
        visit(place, collection);
      }
    } catch (const Error& error) {
      if (error.code() == ErrorCode::moved) {
        throw;
      }
      graph.unreadable.push_back(formatted("{}: {}", place_name(project ? project->name : ""), error.what()));
    }
  }
}

// Grows from some memories outwards. Each step adds all that the rules of linking could join to the outermost nodes,
// and links again; what ends up too far away is dropped at the end.
class Neighbourhood {
public:
  Neighbourhood(Session& session, const Filter& filter) : m_session(session), m_filter(filter) {}

  void look_for(std::span<const std::string> ids, size_t place, const CollectionPtr& collection) {
    std::vector<Row> rows;
    for (const std::string& id : ids) {
      if (const auto memory = collection->store.find(id)) {
        rows.push_back(memory->row);
      }
    }
    if (place == 0 || !rows.empty() || m_sources.size() < k_most_bystanders) {
      m_sources.try_emplace(place, m_session, place, collection, m_filter);
    }
    for (const Row row : rows) {
      add(place, row);
      m_centres.emplace(place, row);
    }
  }

  void grow(size_t depth, Graph& graph) && {
    std::vector<GraphEdge> edges;
    for (size_t step = 0; step < depth; ++step) {
      const std::vector<size_t> hops = hops_from_centres(edges, step);
      for (size_t at = 0; at < hops.size(); ++at) {
        if (hops[at] <= step) {
          add_candidates(m_nodes[at].place, m_nodes[at].row);
        }
      }
      edges = link_nodes(m_nodes);
    }
    const std::vector<size_t> hops = hops_from_centres(edges, depth);
    std::vector<size_t> new_positions(m_nodes.size());
    for (size_t at = 0; at < m_nodes.size(); ++at) {
      if (hops[at] <= depth) {
        new_positions[at] = graph.nodes.size();
        graph.nodes.push_back(std::move(m_nodes[at]));
      }
    }
    for (const auto [from, to, kind] : edges) {
      if (hops[from] <= depth && hops[to] <= depth) {
        graph.edges.push_back({new_positions[from], new_positions[to], kind});
      }
    }
    graph.total = graph.nodes.size();
  }

private:
  // Projects that hold none of the ids, and in which a global memory may have neighbours. Each stays open.
  static constexpr size_t k_most_bystanders = 12;

  void add(size_t place, Row row) {
    if (const NodeSource& source = m_sources.at(place); source.shows(row) && m_added.emplace(place, row).second) {
      m_nodes.push_back(source.node_at(row));
    }
  }

  void add_candidates(size_t place, Row row) {
    if (m_searched.size() == k_most_searches || !m_searched.emplace(place, row).second) {
      return;
    }
    const CollectionPtr home = m_sources.at(place).collection();
    const Located located{home, home->store.at(row)};
    add_succession(place, located);
    add_tag_holders(place, located);
    for (const auto& [other_place, source] : m_sources) {
      if (place == 0 || other_place == 0 || other_place == place) {
        for (const Located& near : related_to(m_session, located, {&source.collection(), 1}, k_related_candidates)) {
          add(other_place, near.memory.row);
        }
      }
    }
  }

  void add_succession(size_t place, const Located& located) {
    Store& store = located.collection->store;
    std::vector<std::string> ids = store.ids_superseded_by(located.memory.id);
    ids.push_back(located.memory.superseded_by);
    for (const std::string& id : ids) {
      if (const auto linked = store.find(id)) {
        add(place, linked->row);
      }
    }
  }

  // Those that the memory may be linked to, and those that may be linked to it.
  void add_tag_holders(size_t place, const Located& located) {
    std::vector<std::vector<Row>> by_tag;
    for (const std::string& tag : located.memory.tags) {
      if (std::vector<Row> rows = located.collection->index.rows_tagged(tag); rows.size() > 1) {
        by_tag.push_back(std::move(rows));
      }
    }
    std::ranges::stable_sort(by_tag, {}, [](const std::vector<Row>& rows) { return rows.size(); });
    by_tag.resize(std::min(by_tag.size(), k_linking_tags));
    for (std::vector<Row>& rows : by_tag) {
      std::ranges::sort(rows);
      const auto own = static_cast<size_t>(std::ranges::lower_bound(rows, located.memory.row) - rows.begin());
      for (size_t at = own - std::min(own, k_tag_reach); at < std::min(rows.size(), own + k_tag_reach); ++at) {
        add(place, rows[at]);
      }
    }
  }

  // More than `most` for a node that is further away.
  std::vector<size_t> hops_from_centres(std::span<const GraphEdge> edges, size_t most) const {
    std::vector<size_t> hops;
    hops.reserve(m_nodes.size());
    for (const GraphNode& node : m_nodes) {
      hops.push_back(m_centres.contains({node.place, node.row}) ? 0 : most + 1);
    }
    for (size_t round = 0; round < most; ++round) {
      for (const GraphEdge& edge : edges) {
        hops[edge.from] = std::min(hops[edge.from], hops[edge.to] + 1);
        hops[edge.to] = std::min(hops[edge.to], hops[edge.from] + 1);
      }
    }
    return hops;
  }

  using Rows = std::set<std::pair<size_t, Row>>; // Each with its place.

  Session& m_session;
  const Filter& m_filter;
  std::map<size_t, NodeSource> m_sources;
  std::vector<GraphNode> m_nodes;
  Rows m_centres;
  Rows m_added;
  Rows m_searched;
};

} // namespace

Graph whole_graph(Session& session, const GraphPlaces& places, const Filter& filter, size_t limit) {
  Graph graph;
  Time oldest_kept = Time::min();
  for_each_store(session, places, graph, [&](size_t place, const CollectionPtr& collection) {
    const NodeSource source(session, place, collection, filter);
    std::vector<GraphNode>& nodes = graph.nodes;
    const size_t count = source.count();
    const size_t most = nodes.size() + std::min(count, limit);
    nodes.reserve(most);
    collection->store.for_each_row(Order::updated, [&](Row row, SortKey key) {
      const bool is_wanted = nodes.size() < most && from_milliseconds(key.first) >= oldest_kept;
      if (is_wanted && source.shows(row)) {
        nodes.push_back(source.node_at(row));
      }
      return is_wanted;
    });
    if (nodes.size() > limit) {
      std::ranges::stable_sort(nodes, std::greater(), [](const GraphNode& node) { return node.outline.updated_at; });
      nodes.resize(limit);
      oldest_kept = nodes.back().outline.updated_at;
    }
    graph.total += count;
  });
  graph.edges = link_nodes(graph.nodes);
  return graph;
}

Graph graph_around(Session& session, const GraphPlaces& places, const Filter& filter, std::span<const std::string> ids,
                   size_t depth) {
  Graph graph;
  Neighbourhood neighbourhood(session, filter);
  for_each_store(session, places, graph, [&](size_t place, const CollectionPtr& collection) {
    neighbourhood.look_for(ids, place, collection);
  });
  std::move(neighbourhood).grow(depth, graph);
  return graph;
}

} // namespace lumen
