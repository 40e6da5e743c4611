// Random operations, against a model that keeps the same rules in a map.
#include "search/selection.hpp"
#include "shop.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <set>

using namespace lumen;

namespace {

constexpr std::array k_words{"apple", "bridge", "candle", "dragon", "engine", "forest", "guitar", "harbor"};

using Ids = std::set<std::string>;

struct Note {
  std::string content;
  std::string scope;
  std::set<std::string> tags;
  std::optional<Time> expires_at;
  std::string state = "active";
  std::string superseded_by;
  int revision = 1;

  std::string status(Time now) const {
    return state != "active" ? state : expires_at && *expires_at <= now ? "expired" : "current";
  }

  bool operator==(const Note&) const = default;
};

struct Version {
  Note note;
  Time time;
  size_t service;
  bool is_undo;
};

Note note_in(const Json& shown) {
  const auto text = [&](std::string_view key) { return std::string(string_at(shown, key)); };
  return {text("content"), text("scope"),         shown["tags"].get<Ids>(),    parse_time(text("expires_at")),
          text("state"),   text("superseded_by"), shown["revision"].get<int>()};
}

Note with_revision(Note note, int revision) {
  note.revision = revision;
  return note;
}

Ids ids_of(const Json& memories) {
  Ids ids;
  for (const Json& memory : memories) {
    CHECK(ids.emplace(string_at(memory, "id")).second);
  }
  return ids;
}

class Run {
public:
  explicit Run(unsigned seed) : m_random(seed) {}

  void step() {
    const size_t choice = m_order.size() < 3 ? 0 : pick(17);
    m_service = pick(2);
    m_is_undoing = false;
    if (choice < 4) {
      remember();
    } else if (choice < 8) {
      update();
    } else if (choice < 10) {
      supersede();
    } else if (choice < 11) {
      forget();
    } else if (choice < 13) {
      restore();
    } else if (choice < 15) {
      undo_last();
    } else if (choice < 16) {
      undo_run();
    } else if (pick(4) == 0) {
      call("reindex", Json::object());
    }
    record_revisions();
    m_shop.now += std::chrono::hours(pick(3)) + std::chrono::seconds(1);
    check_reads();
    check_past();
  }

  void check_stores() {
    for (const auto& [id, note] : m_notes) {
      CHECK(note == note_in(m_shop.show(id)));
      CHECK(m_shop.call("get_memory", {{"id", id}, {"revision", 1}})["memories"][0]["revision"] == 1);
    }
    m_shop.with_session([](Session& session) {
      for (const CollectionPtr& collection : session.readable()) {
        const WriteTransaction lock(collection->store.database());
        CHECK_NOTHROW(collection->index.words().check());
        CHECK(collection->store.database().number("SELECT integrity_check = 'ok' FROM pragma_integrity_check") == 1);
      }
    });
  }

private:
  size_t pick(size_t count) { return m_random() % count; }
  std::string word() { return k_words.at(pick(k_words.size())); }
  std::string scope() { return pick(3) == 0 ? "global" : "project"; }

  // Mostly a recent one, since the older ones are soon all retired.
  std::string some_id() { return m_order[m_order.size() - 1 - pick(std::min<size_t>(m_order.size(), 12))]; }

  Json call(std::string_view operation, const Json& arguments) { return m_shop.call(operation, arguments, m_service); }

  // Returns `is_allowed`, having checked that the service agrees.
  bool attempt(bool is_allowed, std::string_view operation, const Json& arguments) {
    const std::string error = test::error_of([&] { call(operation, arguments); });
    CHECK_MESSAGE((error == "no error") == is_allowed, formatted("{} {}: {}", operation, dump_json(arguments), error));
    return is_allowed;
  }

  Ids where(const std::function<bool(const Note&)>& holds) const {
    Ids ids;
    for (const auto& [id, note] : m_notes) {
      if (holds(note)) {
        ids.insert(id);
      }
    }
    return ids;
  }

  void change(const std::string& id, const std::function<void(Note&)>& edit) {
    Note& note = m_notes.at(id);
    const Note before = note;
    edit(note);
    note.revision += note == before ? 0 : 1;
  }

  void remember() {
    Note fresh{.content = word(), .scope = scope(), .tags = {word()}};
    Json arguments{{"content", fresh.content}, {"title", "Note"}, {"scope", fresh.scope}, {"tags", fresh.tags}};
    if (pick(3) == 0) {
      fresh.expires_at = m_shop.now + std::chrono::hours(1 + pick(12));
      arguments["expires_at"] = format_time(*fresh.expires_at);
    }
    const Ids twins = where([&](const Note& note) {
      return note.content == fresh.content && note.scope == fresh.scope && note.status(m_shop.now) == "current";
    });
    const std::string id = call("remember", arguments)["id"].get<std::string>();
    if (twins.empty()) {
      REQUIRE(m_notes.emplace(id, fresh).second);
      m_order.push_back(id);
      return;
    }
    REQUIRE(twins.contains(id));
    change(id, [&](Note& note) {
      note.tags.merge(fresh.tags);
      note.expires_at = fresh.expires_at ? fresh.expires_at : note.expires_at;
    });
  }

  void update() {
    const std::string id = some_id();
    const std::string text = word();
    const std::string place = scope();
    const std::pair<Json, std::function<void(Note&)>> edits[] = {
        {{{"content", text}}, [&](Note& note) { note.content = text; }},
        {{{"append", text}}, [&](Note& note) { note.content += "\n" + text; }},
        {{{"tags", text}}, [&](Note& note) { note.tags = {text}; }},
        {{{"expires_at", "never"}}, [](Note& note) { note.expires_at.reset(); }},
        {{{"scope", place}}, [&](Note& note) { note.scope = place; }},
    };
    auto [arguments, edit] = edits[pick(std::size(edits))];
    arguments["id"] = id;
    if (attempt(m_notes.at(id).state == "active", "update_memory", arguments)) {
      change(id, edit);
    }
  }

  void supersede() {
    const std::string old_id = some_id();
    const std::string new_id = some_id();
    const Note& old = m_notes.at(old_id);
    const Note& successor = m_notes.at(new_id);
    const bool is_new_link = old_id != new_id && old.state == "active" && successor.status(m_shop.now) == "current";
    const bool is_allowed = old.scope == successor.scope && (is_new_link || old.superseded_by == new_id);
    if (attempt(is_allowed, "supersede_memory", {{"old_id", old_id}, {"new_id", new_id}}) && is_new_link) {
      change(old_id, [&](Note& note) {
        note.state = "superseded";
        note.superseded_by = new_id;
      });
    }
  }

  void forget() {
    const std::string id = some_id();
    call("forget", {{"id", id}});
    change(id, [](Note& note) { note.state = "trashed"; });
  }

  void restore() {
    const std::string id = some_id();
    const std::vector<Version>& versions = m_versions.at(id);
    const size_t revision = pick(2) == 0 ? 0 : 1 + pick(versions.size());
    call("restore", {{"id", id}, {"revision", revision == 0 ? Json() : Json(revision)}});
    change(id, [&](Note& note) {
      const Note values = revision == 0 ? note : versions[revision - 1].note;
      note = {values.content, note.scope, values.tags, values.expires_at, "active", "", note.revision};
    });
  }

  void undo_last() {
    m_is_undoing = true;
    CHECK(ids_of(call("undo", Json::object())["memories"]).size() == std::min<size_t>(m_last_changed.size(), 20));
    for (const std::string& id : m_last_changed) {
      const std::vector<Version>& versions = m_versions.at(id);
      change(id, [&](Note& note) {
        if (versions.size() == 1) {
          note.state = "trashed";
        } else {
          note = with_revision(versions[versions.size() - 2].note, note.revision);
        }
      });
    }
  }

  // The model does not repeat the plan. It checks what must hold of any plan, and takes the outcome over.
  void undo_run() {
    m_is_undoing = true;
    const Version& chosen = m_versions.at(*m_last_changed.begin()).back();
    const Json run = call("history", {{"limit", 1}})["changes"][0]["run"];
    call("undo", {{"run", run}, {"since", format_time(chosen.time - std::chrono::hours(pick(20)))}});
    for (auto& [id, note] : m_notes) {
      const std::vector<Version>& versions = m_versions.at(id);
      const Note now = note_in(m_shop.show(id));
      const auto foreign = std::find_if(versions.rbegin(), versions.rend(),
                                        [&](const Version& version) { return version.service != chosen.service; });
      if (now != note && foreign != versions.rend() && !foreign->is_undo) {
        CHECK(std::any_of(versions.rbegin(), foreign + 1, [&](const Version& version) {
          return version.is_undo || with_revision(version.note, now.revision) == now;
        }));
      }
      note = now;
    }
    for (const auto& [id, note] : m_notes) {
      Ids seen;
      for (std::string next = id; !next.empty(); next = m_notes.at(next).superseded_by) {
        REQUIRE(seen.insert(next).second);
      }
    }
  }

  void record_revisions() {
    Ids changed;
    for (const auto& [id, note] : m_notes) {
      if (std::vector<Version>& versions = m_versions[id]; std::ssize(versions) < note.revision) {
        versions.push_back({note, m_shop.now, m_service, m_is_undoing});
        changed.insert(id);
      }
    }
    m_last_changed = changed.empty() ? m_last_changed : changed;
    m_times.push_back(m_shop.now);
  }

  void check_past() {
    const Time time = m_times[pick(m_times.size())] - std::chrono::milliseconds(pick(2));
    const std::string status(k_status_names.at(pick(2) * pick(k_status_names.size())));
    const std::string place = scope();
    std::map<std::string, Note> expected;
    std::map<std::string, Note> current;
    for (const auto& [id, versions] : m_versions) {
      const auto later = std::ranges::upper_bound(versions, time, {}, &Version::time);
      if (later != versions.begin()) {
        const Note& note = std::prev(later)->note;
        if (note.status(time) == status && note.scope == place) {
          expected[id] = note;
        }
        if (note.status(time) == "current") {
          current[id] = note;
        }
      }
    }
    const std::string as_of = format_time(time);
    const Json page = call("list_memories", {{"as_of", as_of}, {"state", status}, {"scope", place}, {"limit", 999}});
    std::map<std::string, Note> listed;
    for (const Json& memory : page["memories"]) {
      listed.emplace(string_at(memory, "id"), note_in(memory));
    }
    CHECK(listed == expected);
    CHECK(std::ranges::is_sorted(page["memories"].get_ref<const Json::array_t&>(), std::greater(),
                                 [](const Json& memory) { return string_at(memory, "updated_at"); }));

    const Json found = call("recall", {{"query", word()}, {"as_of", as_of}, {"limit", 999}});
    for (const Json& hit : found["hits"]) {
      const auto note = current.find(hit["id"].get<std::string>());
      CHECK((note != current.end() && hit["revision"] == note->second.revision));
    }
  }

  void check_reads() {
    m_service = pick(2);
    const std::string text = word();
    const std::string status(k_status_names.at(pick(k_status_names.size())));
    CHECK(ids_of(call("list_memories", {{"state", status}, {"tags", text}, {"limit", 999}})["memories"]) ==
          where([&](const Note& note) { return note.status(m_shop.now) == status && note.tags.contains(text); }));

    const Ids current = where([&](const Note& note) { return note.status(m_shop.now) == "current"; });
    const Json brief = call("lumen_activate", {{"max_tokens", 200}});
    CHECK(std::ranges::includes(current, ids_of(brief["memories"])));
    CHECK(brief["memories"].size() + brief["left_out"].get<size_t>() == current.size());

    // Recall may add the successors of memories that have the word.
    const Ids hits = ids_of(call("recall", {{"query", text}, {"limit", 999}})["hits"]);
    CHECK(std::ranges::includes(current, hits));
    CHECK(std::ranges::includes(hits, where([&](const Note& note) {
                                  return note.status(m_shop.now) == "current" && test::contains(note.content, text);
                                })));
  }

  test::Shop m_shop;
  std::mt19937 m_random;
  std::map<std::string, Note> m_notes;
  std::vector<std::string> m_order;
  std::map<std::string, std::vector<Version>> m_versions;
  std::vector<Time> m_times; // Of each step.
  Ids m_last_changed;
  size_t m_service = 0; // These two are of the present step.
  bool m_is_undoing = false;
};

} // namespace

TEST_CASE("random operations through two services agree with the model") {
  for (const unsigned seed : {1U, 2U, 3U}) {
    CAPTURE(seed);
    Run run(seed);
    for (int step = 0; step < 200; ++step) {
      CAPTURE(step);
      run.step();
    }
    run.check_stores();
  }
}
