#include "memory/history/undo.hpp"

#include "memory/handover.hpp"
#include "memory/history/revisions.hpp"

#include <algorithm>

namespace lumen {
namespace {

// How long the store's other writers wait at most, the commit aside.
constexpr std::chrono::milliseconds k_undo_batch_time(100);

// A larger undo leaves its vectors to a server.
constexpr size_t k_most_encoded = 100;

class Undo {
public:
  Undo(Session& session, UndoPlan& plan) : m_session(session), m_plan(plan), m_stamp(session.stamp()) {
    m_stamp.change_set.replace(0, k_undo_prefix.size(), k_undo_prefix);
  }

  std::string run() {
    std::vector<UndoStep> steps = std::exchange(m_plan.steps, {});
    std::ranges::stable_sort(steps, {},
                             [](const UndoStep& step) { return std::pair(step.collection, step.destination); });
    if (steps.size() <= k_most_encoded) {
      std::ranges::for_each(steps, [this](const UndoStep& step) { encode(step); });
    }
    for (std::span rest = steps; !rest.empty();) {
      m_session.caller().progress("Undoing", steps.size() - rest.size(), steps.size());
      rest = rest.subspan(rest.front().destination ? move_back(rest.front()) : revert_some(rest));
      if (!rest.empty()) {
        let_others_write();
      }
    }
    std::erase_if(m_plan.documents, [this](const DocumentUndo& step) { return !revert(step); });
    return m_stamp.change_set;
  }

private:
  void encode(const UndoStep& step) {
    Store& store = step.collection->store;
    if (const auto now = step.target > 0 ? store.find(step.id) : std::nullopt) {
      if (const Memory then = revision_of(store, *now, step.target).memory;
          step.destination || !has_same_text(then, *now)) {
        m_vectors[step.id] = first_vectors(m_session, then);
      }
    }
  }

  const PassageVectors& vectors_of(const UndoStep& step) const {
    const auto found = m_vectors.find(step.id);
    return found != m_vectors.end() ? found->second : m_pending;
  }

  // The memory, if it is as the plan found it.
  std::optional<Memory> take(Writer& writer, const UndoStep& step) {
    std::optional<Memory> memory = writer.store().find(step.id);
    if (!memory || memory->revision != step.latest) {
      m_plan.spared.push_back({step.id, "it was changed during the undo"});
      return std::nullopt;
    }
    m_plan.steps.push_back(step);
    return memory;
  }

  bool revert(const DocumentUndo& step) {
    Writer writer(*step.collection, m_stamp);
    if (Documents(writer.store()).latest_revision(step.earlier.kind, step.earlier.name) != step.latest) {
      m_plan.spared.push_back({step.earlier.name, "it was changed during the undo"});
      return false;
    }
    writer.put(step.earlier);
    writer.commit();
    return true;
  }

  // Both return how many steps they took.
  size_t revert_some(std::span<const UndoStep> steps) {
    Writer writer(*steps.front().collection, m_stamp);
    const auto deadline = std::chrono::steady_clock::now() + k_undo_batch_time;
    size_t done = 0;
    do {
      const UndoStep& step = steps[done];
      if (const auto before = take(writer, step)) {
        Memory after = *before;
        after.state = State::trashed;
        if (step.target > 0) {
          after = with_values_of(revision_of(writer.store(), *before, step.target).memory, *before, writer.store());
        }
        writer.revert(*before, std::move(after), vectors_of(step));
      }
      ++done;
    } while (done < steps.size() && steps[done].collection == steps.front().collection && !steps[done].destination &&
             std::chrono::steady_clock::now() < deadline);
    writer.commit();
    return done;
  }

  size_t move_back(const UndoStep& step) {
    Handover handover(*step.collection, *step.destination, m_stamp);
    if (const auto before = take(handover.source(), step)) {
      const Memory then = revision_of(step.collection->store, *before, step.target).memory;
      handover.commit(*before, with_values_of(then, *before, step.destination->store), vectors_of(step));
    }
    return 1;
  }

  Session& m_session;
  UndoPlan& m_plan;
  Stamp m_stamp;
  std::map<std::string, PassageVectors> m_vectors;
  PassageVectors m_pending;
};

} // namespace

std::string carry_out(Session& session, UndoPlan& plan) {
  return Undo(session, plan).run();
}

} // namespace lumen
