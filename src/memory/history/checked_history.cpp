#include "memory/history/checked_history.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "memory/fields.hpp"
#include "project/anchors/citation.hpp"
#include "store/history/change_log.hpp"

namespace lumen {
namespace {

void check_memory_id(std::string_view field, std::string_view id) {
  if (!is_memory_id(id)) {
    fail(ErrorCode::invalid, "{} must be m_ and twelve letters or digits, not {}", field, quote(id));
  }
}

void clean_label(std::string_view field, std::string& text, Redactor& redactor) {
  if (text.size() > k_max_source_characters) {
    fail(ErrorCode::invalid, "{} is over the limit of {} bytes", field, k_max_source_characters);
  }
  if (!text.empty()) {
    text = redactor.redacted(one_line(text));
  }
}

void check_path(const std::string& path) {
  if (stored_path(path) != path) {
    fail(ErrorCode::invalid, "{} is no path inside a project", quote(path));
  }
}

void check_provenance(Memory& memory, Redactor& redactor) {
  clean_label("key", memory.key, redactor);
  clean_label("folder", memory.folder, redactor);
  clean_label("side_branch", memory.side_branch, redactor);
  for (Anchor& anchor : memory.anchors) {
    for (Sighting& sighting : anchor.sightings) {
      check_path(sighting.place.path);
    }
  }
  if (memory.schedule && !memory.schedule->start.empty() && !parse_time(memory.schedule->start)) {
    fail(ErrorCode::invalid, "the start of a due date must be a date, not {}", quote(memory.schedule->start));
  }
}

void check_values(const Memory& memory) {
  if (memory.importance < 1 || memory.importance > 5) {
    fail(ErrorCode::invalid, "importance must be from 1 to 5, not {}", memory.importance);
  }
  if (memory.confidence < 0 || memory.confidence > 1) {
    fail(ErrorCode::invalid, "confidence must be from 0 to 1, not {}", memory.confidence);
  }
  if (!memory.superseded_by.empty()) {
    check_memory_id("superseded_by", memory.superseded_by);
  }
}

} // namespace

void check_authorship(Author& author, std::string_view change, Redactor& redactor) {
  if (!has_form_of_id(change, "c_") && !has_form_of_id(change, k_undo_prefix)) {
    fail(ErrorCode::invalid, "each revision must name its change, as Lumen exports it");
  }
  for (std::string* part : {&author.client, &author.door, &author.branch, &author.commit, &author.run}) {
    clean_label("author", *part, redactor);
  }
}

CheckedHistory::CheckedHistory(std::vector<Revision> revisions, Redactor& redactor, Time now)
    : m_revisions(std::move(revisions)) {
  const std::string id = latest().memory.id.empty() ? random_id("m_") : latest().memory.id;
  check_memory_id("id", id);
  if (latest().memory.state == State::moved) {
    fail(ErrorCode::invalid, "only an earlier revision can have the state 'moved'");
  }
  m_revisions.back().is_away = false;
  const bool is_made_here = m_revisions.size() == 1 && latest().change_set.empty();
  const Memory none;
  const Memory* previous = &none;
  for (Revision& revision : m_revisions) {
    Memory& memory = revision.memory;
    if (!is_made_here) {
      check_authorship(memory.author, revision.change_set, redactor);
    }
    memory.id = id;
    memory.revision = is_made_here ? 0 : previous->revision + 1;
    if (memory.state == State::active && !memory.superseded_by.empty()) {
      memory.state = State::superseded;
    }
    if (memory.created_at == Time()) {
      memory.created_at = memory.updated_at == Time() ? now : memory.updated_at;
    }
    if (is_made_here || memory.updated_at == Time()) {
      memory.updated_at = std::max(memory.updated_at, memory.created_at);
    }
    check_values(memory);
    validate(memory, redactor, *previous);
    check_provenance(memory, redactor);
    previous = &memory;
  }
}

void CheckedHistory::drop_key() {
  for (Revision& revision : m_revisions) {
    revision.memory.key.clear();
  }
}

} // namespace lumen
