#include "store/backups/backups.hpp"
#include "store/schema.hpp"
#include "store/whole_file.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>

#include <algorithm>

using namespace lumen;

TEST_CASE("a store is backed up as it was before a migration") {
  const test::Scratch scratch;
  const Path file = scratch / "memories.db";
  Store(file).head();
  CHECK(backups_of(file).empty());
  const std::array steps{store_migrations()[0], "DROP TABLE dismissed"};
  Database migrated(file, steps);
  CHECK(!has_table(migrated, "dismissed"));
  REQUIRE(backups_of(file).size() == 1);
  Database backup(backups_of(file)[0].file);
  CHECK(backups_of(file)[0].reason == Backup::Reason::migration);
  CHECK(has_table(backup, "dismissed"));
}

TEST_CASE("each day gets one backup, a week of them is kept, and those taken by hand stay") {
  const test::Scratch scratch;
  const Path file = scratch.write("global/memories.db", "");
  Store(file).head();
  const Time start = parse_time("2027-01-01").value();
  take_backup(file, Backup::Reason::manual, start);
  for (int hours = 0; hours < 10 * 24; hours += 12) {
    take_daily_backup(file, start + std::chrono::hours(hours));
  }
  const std::vector<Backup> backups = backups_of(file);
  REQUIRE(backups.size() == 8);
  CHECK(backups[0].name() == "2027-01-10T000000.000Z-daily");
  CHECK(backups[6].name() == "2027-01-04T000000.000Z-daily");
  CHECK(backups[7].name() == "2027-01-01T000000.000Z-manual");
}
