#include "base/text.hpp"
#include "memory/documents/documents.hpp"
#include "store/history/change_log.hpp"
#include "transfer/records/merging.hpp"

#include <algorithm>
#include <ranges>

namespace lumen {
namespace {

bool is_same_document(const StoredDocument& a, const StoredDocument& b) {
  return a.is_removed == b.is_removed && a.content == b.content && a.files == b.files;
}

bool was_imported(const StoredDocument& revision) {
  return !revision.arrival.empty() || revision.author.door == name_of(Door::import);
}

} // namespace

void check_document_history(std::span<StoredDocument> revisions, Redactor& redactor) {
  for (StoredDocument& revision : revisions) {
    validate(revision, redactor);
    if (fold(revision.name) != fold(revisions.front().name)) {
      fail(ErrorCode::invalid, "the revisions of {} have different names", quote(revision.name));
    }
    if (revisions.size() > 1 || !revision.change_set.empty()) {
      check_authorship(revision.author, revision.change_set, redactor);
    }
  }
}

// Two tools may each have a SOUL.md. Any text that the store has had is kept out, so that they do not take turns.
Merge::Step plan_document_merge(Store* store, std::span<const StoredDocument> revisions) {
  const StoredDocument& incoming = revisions.back();
  const auto stored = store != nullptr ? Documents(*store).history(incoming.kind, incoming.name, Extent::whole)
                                       : std::vector<StoredDocument>();
  if (stored.empty()) {
    return Merge::Step::add;
  }
  const auto is_it = [&](const StoredDocument& one) { return is_same_document(one, incoming); };
  const bool is_undone =
      stored.size() > 1 && is_undo(stored.back().change_set) && was_imported(stored[stored.size() - 2]);
  if (is_undone && !is_it(stored.back())) {
    return stored.back().is_removed ? Merge::Step::revive : Merge::Step::update;
  }
  return stored.back().is_removed || std::ranges::any_of(stored, is_it) ? Merge::Step::keep : Merge::Step::update;
}

void carry_out(Writer& writer, Merge::Step step, std::vector<StoredDocument> revisions, const std::string& change) {
  Documents documents(writer.store());
  int number = documents.latest_revision(revisions.back().kind, revisions.back().name);
  if (step == Merge::Step::add && !revisions.back().change_set.empty()) {
    for (StoredDocument& revision : revisions) {
      revision.revision = ++number;
      revision.arrival = change;
      documents.add(revision);
    }
  } else if (step != Merge::Step::keep) {
    writer.put(std::move(revisions.back()));
  }
}

} // namespace lumen
