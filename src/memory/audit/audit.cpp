#include "memory/audit/audit.hpp"

#include "base/text.hpp"
#include "memory/audit/neighbours.hpp"
#include "memory/changes.hpp"
#include "store/dismissals.hpp"

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_paired_bytes = 4000;
constexpr std::chrono::days k_time_to_be_recalled(30);

// Above this, the older text may be the one that adds nothing.
constexpr float k_worth_judging_backwards = 0.6F;

struct Audited {
  SortKey age;
  size_t source;
  Row row;
};

Collection& keeper_of_dismissal(const Located& a, const Located& b) {
  return a.collection->project ? *a.collection : *b.collection;
}

class Auditor {
public:
  Auditor(Session& session, std::optional<Scope> scope, const AuditVisitor& visit)
      : m_session(session), m_collections(session.readable(scope)), m_visit(visit) {}

  size_t run(size_t latest) {
    const std::vector<Audited> active = oldest_first(latest);
    for (size_t done = 0; done < active.size(); ++done) {
      m_session.caller().progress("Reading memories", done, active.size());
      read(active[done]);
    }
    for (uint32_t newer = 0; newer < m_current.size(); ++newer) {
      m_session.caller().progress("Comparing memories", newer, m_current.size());
      compare_with_earlier(newer);
    }
    return active.size();
  }

private:
  std::vector<Audited> oldest_first(size_t latest) {
    std::vector<Audited> active;
    for (size_t source = 0; source < m_collections.size(); ++source) {
      Collection& collection = *m_collections[source];
      const ReadTransaction snapshot(collection.store.database());
      collection.index.catch_up();
      const size_t before = active.size();
      collection.store.for_each_row(Order::updated, [&](Row row, SortKey key) {
        if (collection.index.facts()[row].state == State::active) {
          active.push_back({key, source, row});
        }
        return active.size() - before < latest;
      });
    }
    std::ranges::sort(active, {}, [](const Audited& one) { return std::pair(one.age, one.row); });
    return active;
  }

  // No snapshot is held for the whole audit, since it would keep the WAL from shrinking.
  Located located(const Audited& audited) const {
    return {m_collections[audited.source], m_collections[audited.source]->store.at(audited.row)};
  }

  void read(const Audited& audited) {
    const ReadTransaction snapshot(m_collections[audited.source]->store.database());
    const Located found = located(audited);
    const auto& [collection, memory] = found;
    if (memory.is_expired(m_session.now())) {
      m_visit.expired(found);
      return;
    }
    if (!memory.anchors.empty()) {
      m_visit.anchored(found);
    }
    if (!memory.schedule && memory.created_at + k_time_to_be_recalled <= m_session.now() &&
        collection->store.usage(memory.row).access_count == 0) {
      m_visit.never_recalled(found);
    }
    const auto meaning =
        m_session.settings().meaning ? meaning_of(memory, collection->index.vectors().get(memory.row)) : std::nullopt;
    m_neighbours.add(formatted("{}\n{}", memory.title, prefix(memory.content, k_paired_bytes)),
                     meaning && meaning->fitness >= k_trusted_fitness ? &meaning->whole : nullptr);
    m_current.push_back(audited);
  }

  std::optional<Overlap> overlap_of(const Located& older, const Located& newer, uint32_t a, uint32_t b) const {
    const auto judged = [&](const Located& first, const Located& second) {
      return judge({first.memory.title, first.memory.content}, {second.memory.title, second.memory.content},
                   m_neighbours.cosine(a, b));
    };
    // Other projects need a global memory, whatever this one holds.
    const auto can_go = [](const Located& one, const Located& kept) {
      return one.collection->project || !kept.collection->project;
    };
    const Judgement judgement = judged(older, newer);
    if (judgement.relation == Relation::conflict) {
      return Overlap{Relation::conflict, older, newer, one_line(judgement.reason)};
    }
    if (judgement.relation == Relation::duplicate && can_go(newer, older)) {
      return Overlap{Relation::duplicate, newer, older, judgement.reason};
    }
    if (can_go(older, newer) && m_neighbours.overlap(a, b) >= k_worth_judging_backwards) {
      if (const Judgement backwards = judged(newer, older); backwards.relation == Relation::duplicate) {
        return Overlap{Relation::duplicate, older, newer, backwards.reason};
      }
    }
    return std::nullopt;
  }

  void compare_with_earlier(uint32_t number) {
    std::optional<Located> newer;
    m_is_redundant.push_back(false);
    for (const uint32_t earlier : m_neighbours.before(number)) {
      // Each fix must leave one copy standing, whichever others are applied.
      if (m_is_redundant[earlier] || m_is_redundant[number]) {
        continue;
      }
      newer = newer ? std::move(newer) : located(m_current[number]);
      const Located older = located(m_current[earlier]);
      const auto overlap = overlap_of(older, *newer, earlier, number);
      if (!overlap || older.memory.state != State::active || newer->memory.state != State::active ||
          is_dismissed(keeper_of_dismissal(older, *newer).store, older.memory, newer->memory)) {
        continue;
      }
      if (overlap->relation == Relation::duplicate) {
        m_is_redundant[overlap->doubted.memory.id == older.memory.id ? earlier : number] = true;
      }
      m_visit.overlap(*overlap);
    }
  }

  Session& m_session;
  std::vector<CollectionPtr> m_collections;
  const AuditVisitor& m_visit;
  std::vector<Audited> m_current; // These three are numbered alike.
  Neighbours m_neighbours;
  std::vector<bool> m_is_redundant;
};

} // namespace

size_t audit(Session& session, std::optional<Scope> scope, size_t latest, const AuditVisitor& visit) {
  return Auditor(session, scope, visit).run(latest);
}

std::pair<std::string, std::string> dismiss(Session& session, std::string_view first_id, std::string_view second_id) {
  const Located first = session.locate(first_id);
  const Located second = session.locate(second_id);
  if (first.memory.id == second.memory.id) {
    fail(ErrorCode::invalid, "both ids name {}; give the two memories that are both true", first.memory.id);
  }
  require_active(first.memory);
  require_active(second.memory);
  Collection& home = keeper_of_dismissal(first, second);
  session.check_may_write(home.scope());
  Writer writer(home, session.stamp());
  add_dismissal(writer.store(), first.memory, second.memory);
  writer.commit();
  return {first.memory.id, second.memory.id};
}

} // namespace lumen
