// Whichever write fails, a change is made whole or not at all, and works once the disk does.
//
// A commit whose sync fails is in the log nonetheless. If the last connection then cannot remove the log, the next one
// finds the commit there: so after an error and an exit the change may have been made, though never in part.
#include "base/format.hpp"
#include "faulty_disk.hpp"
#include "memory/session.hpp"
#include "operations/operation.hpp"
#include "operations/transfer/importing.hpp"
#include "store/backups/backups.hpp"
#include "store/schema.hpp"
#include "store/whole_file.hpp"
#include "support/scratch.hpp"
#include "transfer/data_folder.hpp"
#include "transfer/health.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace lumen;
using test::fail_each_write;

namespace {

using Texts = std::vector<std::string>;

// A project whose data folder can be put back to a state that was kept.
class Machine {
public:
  explicit Machine(std::string_view meaning = "off") {
    m_scratch.write("shop/.lumen.json", "{}");
    create_private_folders(m_scratch / "kept");
    m_environment.working_folder = m_scratch / "shop";
    m_environment.variables["LUMEN_MEANING"] = meaning;
    m_environment.variables["LUMEN_DATA_DIR"] = to_utf8(data());
  }

  const Environment& environment() const { return m_environment; }
  Path data() const { return m_scratch / "data"; }
  Path store() const { return store_files(data()).at(0); }
  Path write(std::string_view name, std::string_view content) const { return m_scratch.write(name, content); }

  Service& service() { return m_service ? *m_service : m_service.emplace(FolderFlags{}, m_environment, system_time); }
  void stop() { m_service.reset(); }

  void keep() {
    stop();
    fs::remove(m_scratch / "kept");
    fs::rename(data(), m_scratch / "kept");
  }

  void put_back() {
    stop();
    fs::remove_all(data());
    fs::copy(m_scratch / "kept", data(), fs::copy_options::recursive);
  }

  Json call(std::string_view operation, const Json& arguments) {
    return parse_json(service().call(operation_named(operation), arguments, {}, Form::json));
  }

  std::string save(std::string_view content, std::string_view supersedes = "") {
    return call("remember", {{"content", content}, {"tags", "billing"}, {"supersedes", supersedes}})["id"]
        .get<std::string>();
  }

  // The current memories that the running service finds, by what it holds of the index. Each text has this word.
  Texts recalled() {
    Texts titles;
    for (const Json& hit : call("recall", {{"query", "invoices"}})["hits"].get<std::vector<Json>>()) {
      titles.emplace_back(string_at(hit, "title"));
    }
    std::ranges::sort(titles);
    return titles;
  }

  // As `lumen doctor` does.
  void check_health() const {
    for (const Check& check : check_data(load_settings(m_environment, {}), [](std::string_view, size_t, size_t) {})) {
      INFO(check.subject, ": ", check.detail);
      CHECK(check.verdict != Check::Verdict::failed);
    }
  }

private:
  test::Scratch m_scratch;
  Environment m_environment = m_scratch.environment();
  std::optional<Service> m_service;
};

int64_t count_in(const Path& file, std::string_view rows) {
  return Database(file).number(formatted("SELECT count(*) FROM {}", rows));
}

void check_backups_of(const Path& store) {
  for (const Backup& backup : backups_of(store)) {
    Database copy(backup.file);
    CHECK(structural_fault(copy) == std::nullopt);
    CHECK(count_memories(copy) > 0);
  }
  CHECK(std::distance(fs::directory_iterator(backup_folder(store)), {}) == std::ssize(backups_of(store)));
}

} // namespace

TEST_SUITE_BEGIN("failing disk");

TEST_CASE("a save that supersedes, in a server that goes on") {
  Machine machine("on");
  const std::string old = machine.save("Invoices are weekly");
  machine.keep();
  const auto save = [&] { machine.save("Invoices are monthly", old); };
  const auto prepare = [&] {
    machine.put_back();
    machine.recalled();
  };
  const auto check = [&](const std::string& error) {
    CHECK(machine.recalled() == Texts{error.empty() ? "Invoices are monthly" : "Invoices are weekly"});
    CHECK(count_in(machine.store(), "revisions") == (error.empty() ? 3 : 1));
    if (!error.empty()) {
      save();
      CHECK(machine.recalled() == Texts{"Invoices are monthly"});
    }
    machine.check_health();
  };
  fail_each_write(17, {prepare, save, check});
}

TEST_CASE("a command's first save, which makes the catalog, the store, the log and a backup") {
  Machine machine;
  const auto save = [&] {
    machine.save("Invoices are weekly");
    machine.stop();
  };
  const auto check = [&](const std::string& error) {
    machine.stop();
    const Texts stored = machine.recalled();
    CHECK((stored == Texts{"Invoices are weekly"} || (stored.empty() && !error.empty())));
    machine.save("Invoices are weekly");
    machine.check_health();
    CHECK(count_in(machine.data() / "catalog.db", "projects") == 1);
    CHECK(count_in(machine.store(), "revisions") == 1);
  };
  fail_each_write(199, {[&] { machine.put_back(); }, save, check});
}

TEST_CASE("an import keeps its first records, each whole, and a second run adds the rest") {
  Machine machine;
  machine.save("Invoices 0");
  const Path file = machine.write("notes.jsonl", R"({"content": "Invoices 1", "tags": ["a", "b"]}
{"content": "Invoices 2"}
{"content": "Invoices 3", "scope": "global"}
{"content": "Invoices 4", "scope": "global"})");
  const Texts all{"Invoices 0", "Invoices 1", "Invoices 2", "Invoices 3", "Invoices 4"};
  machine.keep();
  const SourceOptions options{machine.environment()};
  const auto import = [&] { return import_source(machine.service(), {}, open_source(to_utf8(file), options), {}); };
  const auto check = [&](const std::string& error) {
    const Texts stored = machine.recalled();
    CHECK(std::ranges::mismatch(all, stored).in2 == stored.end());
    CHECK(stored.size() >= (error.empty() ? all.size() : 1));
    CHECK((error.empty() || stored.size() == 1 || error.contains("importing it again adds the rest")));
    CHECK((!error.contains("memories.db") || error.contains("importing it again adds the rest")));
    CHECK(import().counts.added == all.size() - stored.size());
    CHECK(machine.recalled() == all);
    machine.check_health();
  };
  fail_each_write(79, {[&] { machine.put_back(); }, import, check});
}

TEST_CASE("a migration") {
  Machine machine;
  machine.save("Invoices are weekly");
  machine.keep();
  std::vector steps(std::from_range, store_migrations());
  steps.push_back("ALTER TABLE memories ADD COLUMN size INTEGER; UPDATE memories SET size = length(content)");
  steps.push_back("DROP TABLE dismissed");
  const auto migrate = [&] { const Database migrated(machine.store(), steps); };
  const auto check = [&](const std::string& error) {
    if (Database(machine.store()).number("PRAGMA user_version") != std::ssize(steps)) {
      CHECK(!error.empty());
      CHECK(count_in(machine.store(), "pragma_table_info('memories') WHERE name = 'size'") == 0);
      CHECK(machine.recalled() == Texts{"Invoices are weekly"});
      machine.check_health();
      machine.stop();
      migrate();
    }
    CHECK(count_in(machine.store(), "memories WHERE size = 19") == 1);
    CHECK(count_in(machine.store(), "sqlite_schema WHERE name = 'dismissed'") == 0);
    CHECK(backups_of(machine.store()).at(0).reason == Backup::Reason::migration);
    check_backups_of(machine.store());
  };
  fail_each_write(37, {[&] { machine.put_back(); }, migrate, check});
}

TEST_CASE("a restore under a running server") {
  Machine machine;
  machine.save("Invoices are weekly");
  const Backup backup = take_backup(machine.store(), Backup::Reason::manual, system_time());
  machine.save("Invoices are sent at night");
  machine.keep();
  const Texts before{"Invoices are sent at night", "Invoices are weekly"};
  const auto restore = [&] { restore_backup(machine.store(), backup, system_time()); };
  const auto prepare = [&] {
    machine.put_back();
    machine.recalled();
  };
  const auto check = [&](const std::string& error) {
    if (!error.empty()) {
      CHECK(machine.recalled() == before);
      machine.check_health();
      restore();
    }
    CHECK(machine.recalled() == Texts{"Invoices are weekly"});
    CHECK(count_in(backups_of(machine.store()).at(0).file, "memories") == 2);
    check_backups_of(machine.store());
  };
  fail_each_write(139, {prepare, restore, check});
}

TEST_CASE("a restore of a damaged store never leaves an empty one in its place") {
  Machine machine;
  machine.save("Invoices are weekly");
  const Path store = machine.store();
  const Backup backup = take_backup(store, Backup::Reason::manual, system_time());
  machine.stop();
  replace_file(store, std::string(8192, 'x'));
  machine.keep();
  const auto restore = [&] { restore_backup(store, backup, system_time()); };
  const auto check = [&](const std::string& error) {
    if (!error.empty()) {
      CHECK(test::error_of([&] { machine.recalled(); }).contains("is damaged"));
      restore();
    }
    CHECK(machine.recalled() == Texts{"Invoices are weekly"});
    CHECK(read_file(backups_of(store).at(0).file) == std::string(8192, 'x'));
    machine.check_health();
  };
  fail_each_write(37, {[&] { machine.put_back(); }, restore, check});
}

TEST_SUITE_END();
