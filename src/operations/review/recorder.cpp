#include "operations/review/recorder.hpp"

#include "base/diff.hpp"
#include "base/text.hpp"
#include "operations/documents/documents.hpp"

#include <algorithm>

namespace lumen {
namespace {

// The first half of a move. The second, which leaves a tombstone with the edits in it, stands for both.
bool is_arrival(const Memory* before, const Memory& after) {
  return before != nullptr ? before->state == State::moved : after.revision > 1;
}

std::string_view action_of(const Memory* before, const Memory& after) {
  if (before == nullptr || before->state == after.state) {
    return before == nullptr ? "add" : "change";
  }
  return after.state == State::superseded ? "supersede"
         : after.state == State::trashed  ? "trash"
         : after.state == State::moved    ? "move"
                                          : "change";
}

std::string as_reviewed(const Memory& memory, Scope scope) {
  std::string text;
  const auto line = [&text](std::string_view label, std::string_view value) {
    text += value.empty() ? "" : formatted("{}: {}\n", label, value);
  };
  const bool is_moved = memory.state == State::moved;
  line("title", memory.title);
  line("category", name_of(memory.category));
  line("importance", formatted("{}", memory.importance));
  line("scope", name_of((scope == Scope::global) != is_moved ? Scope::global : Scope::project));
  line("tags", join(memory.tags, ", "));
  line("source", memory.source);
  line("confidence", memory.confidence == 1 ? "" : formatted("{}", memory.confidence));
  line("expires", memory.expires_at ? format_time(*memory.expires_at) : "");
  for (const Anchor& anchor : memory.anchors) {
    const Citation& place = anchor.place();
    line("file",
         place.first_line == 0 ? place.path : formatted("{}:{}-{}", place.path, place.first_line, place.last_line));
  }
  if (memory.schedule) {
    line("due", format_time(memory.schedule->due_at));
    line("repeat", name_of(memory.schedule->repeat));
  }
  line("state", memory.state == State::active || is_moved ? "" : name_of(memory.state));
  line("superseded by", memory.superseded_by);
  return formatted("{}\n{}\n", text, memory.content);
}

} // namespace

void Recorder::sees(const Collection& collection, const Memory* before, const Memory& after) {
  if (is_arrival(before, after)) {
    return;
  }
  const std::string_view action = action_of(before, after);
  m_tools.insert(action == "add"         ? "remember"
                 : action == "supersede" ? "supersede_memory"
                 : action == "trash"     ? "forget"
                                         : "update_memory");
  // Being done, or an earlier expiry, takes a memory out of recall as surely as the trash does.
  if (before != nullptr && (after.state == State::done ||
                            after.expires_at.value_or(Time::max()) < before->expires_at.value_or(Time::max()))) {
    m_tools.insert("forget");
  }
  m_seen.push_back({collection.scope(), before != nullptr ? std::optional(*before) : std::nullopt, after});
}

void Recorder::sees(const Collection& collection, const StoredDocument* before, const StoredDocument& after) {
  m_tools.insert("update_persona");
  m_document = after;
  m_document_changes.push_back(
      {.action = after.is_removed                          ? "remove"
                 : before == nullptr || before->is_removed ? "add"
                                                           : "change",
       .subject = after.name,
       .scope = collection.scope(),
       .base = after.revision - 1,
       .title = label_of(after.kind, after.name) +
                (collection.project && !after.is_removed ? ", in place of any global one" : ""),
       .diff = document_diff(before, after)});
}

std::vector<ProposedChange> Recorder::changes() const {
  std::vector<ProposedChange> changes = m_document_changes;
  for (const auto& [scope, before, after] : m_seen) {
    Memory shown = after;
    // The id that a new memory had for this rehearsal is not the one that it will get.
    if (std::ranges::any_of(m_seen,
                            [&](const Seen& one) { return !one.before && one.after.id == shown.superseded_by; })) {
      shown.superseded_by = "the new memory";
    }
    changes.push_back({.action = std::string(action_of(before ? &*before : nullptr, after)),
                       .subject = before ? before->id : "",
                       .scope = scope,
                       .base = before ? before->revision : 0,
                       .title = after.title,
                       .diff = unified_diff(before ? as_reviewed(*before, scope) : "", as_reviewed(shown, scope))});
    if (std::string& diff = changes.back().diff; diff.empty()) {
      diff = "+confirmed for the code as it is now\n";
    }
  }
  return changes;
}

} // namespace lumen
