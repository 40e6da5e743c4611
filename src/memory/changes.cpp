#include "memory/changes.hpp"

#include "base/text.hpp"
#include "memory/fields.hpp"
#include "memory/findings.hpp"
#include "memory/handover.hpp"
#include "project/anchors/citing.hpp"
#include "store/history/tombstones.hpp"

#include <algorithm>

namespace lumen {
namespace {

// A command ends with its reply, so it does more at once.
constexpr size_t k_passages_for_a_command = 32;

void require_scope(const Located& old, Scope scope) {
  if (old.collection->scope() != scope) {
    fail(ErrorCode::refused,
         "{} is in {}, and a memory can supersede only one of its own scope. Give both the scope '{}', or forget the "
         "old one",
         old.memory.id, place_name(*old.collection), name_of(old.collection->scope()));
  }
}

void replace_passage(std::string& content, const std::string& old_text, const std::string& new_text) {
  if (old_text.empty() || new_text.empty()) {
    fail(ErrorCode::invalid,
         "old_text and new_text go together; to delete a passage, put some of the words around it in both");
  }
  const size_t found = content.find(old_text);
  if (found == std::string::npos) {
    fail(ErrorCode::invalid, "the content does not hold old_text {}; it must match exactly", quote(old_text));
  }
  if (content.find(old_text, found + 1) != std::string::npos) {
    fail(ErrorCode::invalid, "the content holds old_text {} more than once; give more of the passage", quote(old_text));
  }
  content.replace(found, old_text.size(), new_text);
}

Updated move(Session& session, const Located& from, const CollectionPtr& to, const Arguments& fields,
             const PassageVectors& vectors) {
  Handover handover(*from.collection, *to, session.stamp());
  Memory before = reread(handover.source(), from.memory);
  Memory after = edited(session, before, fields);
  after.updated_at = after == before ? before.updated_at : session.now();
  const auto& own = session.target().project;
  after.folder = to->project && own && to->project->id == own->id ? session.subfolder() : "";
  after.key.clear();
  const bool vectors_fit = before.revision == from.memory.revision;
  after = handover.commit(before, std::move(after), vectors_fit ? vectors : PassageVectors());
  return {{to, std::move(after)}, std::move(before), true};
}

// The memory's copy outside `scope`. After a move that was cut short, there is one in each scope.
std::optional<Located> find_outside(Session& session, const std::string& id, Scope scope) {
  if (scope == Scope::global && !session.target().exists()) {
    return std::nullopt;
  }
  for (const CollectionPtr& other : session.readable(scope == Scope::global ? Scope::project : Scope::global)) {
    if (auto memory = other->store.find(id); memory && memory->state != State::moved) {
      return Located{other, std::move(*memory)};
    }
  }
  return std::nullopt;
}

} // namespace

void edit_text(std::string& content, const Arguments& fields, RedactionRules rules) {
  if (fields.has("old_text") || fields.has("new_text")) {
    // The caller may remember the passage as it was given, with its secrets.
    const std::string& old_text = fields.text("old_text");
    replace_passage(content, content.contains(old_text) ? old_text : Redactor(rules).redacted(old_text),
                    fields.text("new_text"));
  }
  if (fields.has("append")) {
    content += (content.empty() || content.ends_with('\n') ? "" : "\n") + fields.text("append");
  }
}

Located locate_for_writing(Session& session, std::string_view id) {
  session.check_may_write(session.default_scope());
  Located located = session.locate(id);
  session.check_may_write(located.collection->scope());
  return located;
}

Memory reread(Writer& writer, const Memory& memory) {
  std::optional<Memory> fresh = writer.store().find(memory.id);
  if (!fresh || fresh->state == State::moved) {
    fail(ErrorCode::moved, "{} was erased or moved to another scope meanwhile; try again", memory.id);
  }
  return std::move(*fresh);
}

Memory edited(Session& session, const Memory& before, const Arguments& fields) {
  require_active(before);
  if (const auto expected = fields.integer("expected_revision"); expected && expected != before.revision) {
    fail(ErrorCode::refused,
         "{} is at revision {}, not {}, so nothing was changed. Read it again, and make the edit on what it says now",
         before.id, before.revision, *expected);
  }
  Memory after = before;
  apply_fields(fields, after);
  edit_text(after.content, fields, session.redactor().rules());
  after.tags.append_range(tags_in(fields, "add_tags"));
  for (const std::string& removed : tags_in(fields, "remove_tags")) {
    std::erase_if(after.tags, [folded = fold(removed)](const std::string& tag) { return fold(tag) == folded; });
  }
  // A title that Lumen took from the content would otherwise go on stating the old fact.
  if (!fields.has("title") && after.content != before.content && before.title == title_from(before.content)) {
    after.title.clear();
  }
  validate(after, session.redactor(), before);
  return after;
}

void require_active(const Memory& memory) {
  if (memory.state == State::superseded && memory.superseded_by.empty()) {
    fail(ErrorCode::refused, "{} was imported as superseded; 'lumen restore' makes it current", memory.id);
  }
  if (memory.state == State::superseded) {
    fail(ErrorCode::refused, "{} was superseded by {}; use that one", memory.id, memory.superseded_by);
  }
  if (memory.state == State::done) {
    fail(ErrorCode::refused, "{} is a task that is done; save a new one, or have 'lumen restore' bring it back",
         memory.id);
  }
  if (memory.state != State::active) {
    fail(ErrorCode::refused, "{} is in the trash; save a new memory, or have 'lumen restore' bring it back", memory.id);
  }
}

PassageVectors first_vectors(const Session& session, const Memory& memory, encoder::Threads threads) {
  const size_t most = session.caller().door == Door::mcp ? 1 : k_passages_for_a_command;
  return session.settings().meaning
             ? encode_passages(memory.title, memory.content, threads, [most](size_t done) { return done < most; })
             : PassageVectors();
}

Memory link_successor(Writer& writer, const Memory& old, const Memory& successor) {
  if (old.id == successor.id) {
    fail(ErrorCode::refused, "{} cannot supersede itself", old.id);
  }
  if (old.superseded_by == successor.id) {
    return old;
  }
  // A successor has no successor of its own when it is linked, which is what rules out cycles.
  if (successor.state == State::superseded) {
    fail(ErrorCode::refused, "{} was itself superseded by {}, so the link could form a cycle; use the current memory",
         successor.id, successor.superseded_by);
  }
  require_active(successor);
  require_active(old);
  Memory retired = old;
  retired.state = State::superseded;
  retired.superseded_by = successor.id;
  return writer.change(old, std::move(retired));
}

Saved remember(Session& session, const Arguments& fields) {
  Memory memory;
  apply_fields(fields, memory);
  validate(memory, session.redactor());
  const Scope scope = fields.choice<Scope>("scope", k_scope_names).value_or(session.default_scope());
  session.check_may_write(scope);
  memory.folder = scope == Scope::project ? session.subfolder() : "";
  const auto old = fields.has("supersedes") ? std::optional(session.locate(fields.text("supersedes"))) : std::nullopt;
  if (old) {
    require_scope(*old, scope);
  }
  const PassageVectors vectors = prepare_overlaps(session, memory);

  Saved saved{.located = {session.writable(scope)}, .meaning = meaning_of(memory, vectors)};
  Writer writer(*saved.located.collection, session.stamp());
  // A connected client chooses the id, and sends the call again if the answer was lost.
  memory.id = fields.text("chosen_id");
  if (!memory.id.empty()) {
    const Path& data_dir = session.settings().data_dir;
    if (path_exists(Tombstones::file_in(data_dir)) && Tombstones(data_dir).has_id(memory.id)) {
      fail(ErrorCode::refused, "{} was saved already, and then erased", memory.id);
    }
    if (auto earlier = writer.store().find(memory.id)) {
      saved.located.memory = std::move(*earlier);
      return saved;
    }
  }
  const std::vector<Memory> twins = writer.store().find_by_text(memory.title, memory.content);
  // An expired twin answers only for a call that is as expired, which is the same call again.
  const auto twin = std::ranges::find_if(twins, [&](const Memory& other) {
    return other.is_current(session.now()) || (other.state == State::active && other.expires_at == memory.expires_at);
  });
  saved.is_new = twin == twins.end();
  if (saved.is_new) {
    if (const auto lifetime = parse_duration(session.settings().lifetime.text);
        lifetime && !fields.has("expires_at") && !memory.schedule) {
      memory.expires_at = session.now() + *lifetime;
    }
    memory = writer.add(std::move(memory), vectors);
  } else {
    Memory merged = *twin;
    merged.tags.insert(merged.tags.end(), memory.tags.begin(), memory.tags.end());
    merge_anchors(merged.anchors, memory.anchors);
    if (memory.schedule) {
      merged.schedule = memory.schedule;
      merged.category = Category::task;
    }
    merged.expires_at = fields.has("expires_at") ? memory.expires_at : merged.expires_at;
    memory = writer.change(*twin, std::move(merged));
    saved.is_changed = memory.revision != twin->revision;
  }
  if (old) {
    saved.superseded = link_successor(writer, reread(writer, old->memory), memory).id;
  }
  writer.commit();
  saved.located.memory = std::move(memory);
  return saved;
}

std::vector<Kept> keep_under_keys(Session& session, std::string_view family, std::vector<Memory> memories,
                                  Unlisted unlisted) {
  std::vector<PassageVectors> vectors;
  for (Memory& memory : memories) {
    validate(memory, session.redactor());
    vectors.push_back(first_vectors(session, memory));
  }
  const CollectionPtr collection = session.writable(Scope::project);
  Writer writer(*collection, session.stamp());
  std::vector<Memory> stored = writer.store().find_by_key_prefix(family);
  std::vector<Kept> kept;
  for (size_t i = 0; i < memories.size(); ++i) {
    const auto before = std::ranges::find(stored, memories[i].key, &Memory::key);
    if (before == stored.end()) {
      kept.push_back({writer.add(memories[i], vectors[i]), Kept::Outcome::added});
      continue;
    }
    if (before->state == State::active) {
      Memory after = *before;
      after.title = memories[i].title;
      after.content = memories[i].content;
      kept.push_back({writer.change(*before, after, vectors[i]),
                      after == *before ? Kept::Outcome::unchanged : Kept::Outcome::updated});
    } else if (before->state != State::moved) {
      kept.push_back({*before, Kept::Outcome::retired});
    }
    stored.erase(before);
  }
  for (const Memory& before : stored) {
    if (unlisted == Unlisted::trashed && before.state == State::active) {
      // It gives up its key, so that the source can have such a memory again.
      Memory after = before;
      after.state = State::trashed;
      after.key.clear();
      kept.push_back({writer.change(before, after), Kept::Outcome::retired});
    }
  }
  writer.commit();
  return kept;
}

Updated revise(Session& session, Located located, const std::function<Memory(const Memory&)>& edit) {
  const Memory expected = edit(located.memory);
  const PassageVectors vectors =
      has_same_text(expected, located.memory) ? PassageVectors() : first_vectors(session, expected);

  Writer writer(*located.collection, session.stamp());
  Memory before = reread(writer, located.memory);
  const Memory after = edit(before);
  located.memory = writer.change(before, after, has_same_text(after, expected) ? vectors : PassageVectors());
  writer.commit();
  return {std::move(located), std::move(before)};
}

Updated update(Session& session, std::string_view id, const Arguments& fields) {
  Located located = locate_for_writing(session, id);
  const auto scope = fields.choice<Scope>("scope", k_scope_names);
  if (const auto outside = scope ? find_outside(session, located.memory.id, *scope) : std::nullopt) {
    session.check_may_write(Scope::global);
    const PassageVectors vectors = first_vectors(session, edited(session, outside->memory, fields));
    return move(session, *outside, session.writable(*scope), fields, vectors);
  }
  return revise(session, std::move(located), [&](const Memory& before) { return edited(session, before, fields); });
}

Updated move_to(Session& session, std::string_view id, const std::optional<Project>& destination) {
  const Located from = locate_for_writing(session, id);
  const CollectionPtr to =
      destination ? session.library().open_or_create(destination) : session.writable(Scope::global);
  return to == from.collection ? Updated{from, from.memory}
                               : move(session, from, to, {}, first_vectors(session, from.memory));
}

Updated forget(Session& session, std::string_view id) {
  Located located = locate_for_writing(session, id);
  Writer writer(*located.collection, session.stamp());
  Memory before = reread(writer, located.memory);
  Memory trashed = before;
  trashed.state = State::trashed;
  located.memory = writer.change(before, std::move(trashed));
  writer.commit();
  return {std::move(located), std::move(before)};
}

Updated supersede(Session& session, std::string_view old_id, std::string_view new_id) {
  Located old = locate_for_writing(session, old_id);
  const Located successor = session.locate(new_id);
  require_scope(old, successor.collection->scope());
  Writer writer(*old.collection, session.stamp());
  Memory before = reread(writer, old.memory);
  const Memory current = reread(writer, successor.memory);
  if (before.state == State::active && current.is_expired(session.now())) {
    fail(ErrorCode::refused, "{} has expired, so recall would give neither memory; set its expires_at to 'never' first",
         current.id);
  }
  old.memory = link_successor(writer, before, current);
  writer.commit();
  return {std::move(old), std::move(before)};
}

} // namespace lumen
