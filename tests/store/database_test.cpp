#include "store/catalog.hpp"
#include "store/store.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>
#include <sqlite3.h>

#include <atomic>
#include <thread>

using namespace lumen;
using namespace lumen::test;

namespace {

constexpr std::array k_first{"CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"};
constexpr std::array k_second{k_first[0], "ALTER TABLE notes ADD COLUMN size; INSERT INTO notes VALUES ('added', 1)"};

std::string text_of(Database& database, std::string_view sql) {
  SqlStatement statement = database.query(sql);
  REQUIRE(statement.step());
  return statement.text(0);
}

} // namespace

TEST_CASE("of sixteen connections that open an old or a new file at once, one migrates and the rest wait") {
  const Scratch scratch;
  SUBCASE("new") {}
  SUBCASE("old") {
    const Database old(scratch / "a.db", k_first);
  }
  std::atomic<int> opened = 0;
  std::vector<std::thread> threads;
  threads.reserve(16);
  for (int i = 0; i < 16; ++i) {
    threads.emplace_back(
        [&] { opened += Database(scratch / "a.db", k_second).number("SELECT count(*) FROM notes") == 2; });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  CHECK(opened == 16);
  Database database(scratch / "a.db", k_second);
  CHECK(text_of(database, "PRAGMA integrity_check") == "ok");
}

TEST_CASE("a migration that fails leaves the old version whole") {
  const Scratch scratch;
  const std::array broken{k_first[0], "DELETE FROM notes; SELECT * FROM missing"};
  Database old(scratch / "a.db", k_first);
  CHECK(contains(error_of([&] { Database(scratch / "a.db", broken); }), "missing"));
  CHECK(text_of(old, "SELECT text FROM notes") == "kept");
  CHECK(old.number("PRAGMA user_version") == 1);
}

TEST_CASE("a newer schema is refused, also by a connection that was open before the upgrade") {
  const Scratch scratch;
  Database old(scratch / "a.db", k_first);
  const Database upgraded(scratch / "a.db", k_second);
  CHECK(contains(error_of([&] { Database(scratch / "a.db", k_first); }), "newer Lumen (format 2"));
  CHECK(contains(error_of([&] { old.check_version(); }), "newer Lumen"));
}

TEST_CASE("commits sync, deleted text is overwritten, and a background write restores the setting") {
  const Scratch scratch;
  const std::string name = k_on_windows ? "odd #% name.db" : "odd ?#% name.db";
  Database database(scratch / name, k_first);
  WriteTransaction(database, Durability::background).commit();
  CHECK(database.number("PRAGMA synchronous") == 2);
  CHECK(database.number("PRAGMA secure_delete") == 1);
  CHECK(text_of(database, "PRAGMA journal_mode") == "wal");
  CHECK((k_on_windows || fs::status(scratch / name).permissions() == fs::perms(0600)));
}

TEST_CASE("a network file system gets no WAL") {
  const Scratch scratch;
  Database(scratch / "a.db", k_first).run("INSERT INTO notes VALUES ('local')");
  Database database(scratch / "a.db", k_first, Journal::rollback);
  CHECK(text_of(database, "PRAGMA journal_mode") == "truncate");
  CHECK(database.number("SELECT count(*) FROM notes") == 2);
}

TEST_CASE("a background write does not wait for the lock, and a read needs none") {
  const Scratch scratch;
  Database holder(scratch / "a.db", k_first);
  const WriteTransaction held(holder);
  Database other(scratch / "a.db", k_first);
  CHECK(contains(error_of([&] { WriteTransaction(other, Durability::background).commit(); }), "locked"));
  CHECK(text_of(other, "SELECT text FROM notes") == "kept");
}

TEST_CASE("a write to a file that was deleted or retired is refused" * doctest::skip(k_on_windows)) {
  const Scratch scratch;
  Store store(scratch / "memories.db");
  store.set_retired(true);
  CHECK(contains(error_of([&] { store.head(); }), "merged, moved or removed"));
  fs::remove(scratch / "memories.db");
  CHECK(store.database().is_stale());
  CHECK(contains(error_of([&] { WriteTransaction(store.database()).commit(); }), "moved or removed"));
}

TEST_CASE("every field of a memory and its revision reads back") {
  const Scratch scratch;
  Store store(scratch / "memories.db");
  Memory memory{.id = "m_000000000001",
                .category = Category::pattern,
                .title = "title",
                .content = std::string("a\0b", 3),
                .tags = {"one, two", "three"},
                .importance = 5,
                .source = "source",
                .confidence = 0.25,
                .expires_at = from_milliseconds(3),
                .state = State::superseded,
                .superseded_by = "m_000000000002",
                .folder = "folder",
                .key = "key",
                .created_at = from_milliseconds(1),
                .updated_at = from_milliseconds(2),
                .revision = 7,
                .author = {"client", "door", "branch", "commit", "run"}};
  store.put(memory);
  store.add_revision({memory, "change", from_milliseconds(4)}, 1);
  CHECK(store.at(memory.row) == memory);
  CHECK(store.find_by_key_prefix("ke").at(0) == memory);
  CHECK(store.find_by_text(memory.title, memory.content).at(0) == memory);
  CHECK(store.revisions(memory.row, 7, 1).at(0).memory == memory);
}

TEST_CASE("a folder belongs to one project, and a name to any number") {
  const Scratch scratch;
  Catalog catalog(scratch / "catalog.db");
  for (const char* id : {"p_1", "p_2"}) {
    catalog.put({.id = id, .name = "api", .aliases = {{AliasKind::name, "api"}, {AliasKind::folder, "/api"}}});
  }
  CHECK(catalog.known_as(AliasKind::name, "api").size() == 2);
  REQUIRE(catalog.known_as(AliasKind::folder, "/api").size() == 1);
  CHECK(catalog.known_as(AliasKind::folder, "/api")[0].id == "p_2");
}

TEST_CASE("a statement is compiled once, whatever is bound to it") {
  const test::Scratch scratch;
  Store store(scratch.path() / "memories.db");
  for (int limit = 1; limit < 4; ++limit) {
    store.leading(from_milliseconds(limit), std::to_string(limit), limit);
  }
  sqlite3* connection = store.database().handle();
  int checked = 0;
  for (sqlite3_stmt* one = nullptr; (one = sqlite3_next_stmt(connection, one)) != nullptr;) {
    if (std::string_view(sqlite3_sql(one)).contains("FROM memories")) {
      CHECK(sqlite3_stmt_status(one, SQLITE_STMTSTATUS_REPREPARE, 0) == 0);
      ++checked;
    }
  }
  CHECK(checked > 0);
}
