#include "base/format.hpp"
#include "base/text.hpp"
#include "memory/evidence.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace lumen;

namespace {

// Model-written and model-labelled.
struct Pair {
  std::string_view older;
  std::string_view newer;
  std::string_view reason;
};

constexpr Pair k_conflicts[] = {
    {"Upload limit is 10 MB", "Upload limit is 50 MB", "10 MB, now 50 MB"},
    {"The session cookie lasts 12 hours.", "Session cookies now expire after one day.", "12 hours, now one day"},
    {"Slots are twenty-five minutes long.", "Slots are half an hour long.", "twenty-five minutes, now half an hour"},
    {"Backups run nightly at 02:00.", "Backups run nightly at 4 pm.", "02:00, now 4 pm"},
    {"Drivers are paid weekly.", "Drivers are paid every 2 weeks.", "weekly, now 2 weeks"},
    {"The project requires Python 3.1.", "The project requires Python 3.10.", "Python 3.1, now Python 3.10"},
    {"Grafana is on port 3001.", "Grafana is at http://localhost:3300.", "3001, now http://localhost:3300"},
    {"The pool has 4 threads.", "Increased the pool from 4 to 16 threads.", "4, now 16"},
    {"The freeze starts on 3 May.", "The freeze starts on June 9th.", "3 May, now June 9th"},
    {"Charging takes less than 3 hours.", "Charging takes more than 3 hours.", "under 3 hours, now over 3 hours"},
    {"MAX_CONNS=8", "MAX_CONNS=20", "MAX_CONNS=8, now MAX_CONNS=20"},
    {"上传限制是10MB", "上传限制是50MB", "10MB, now 50MB"},
    {"We deploy on Tuesdays.", "We deploy on Thursdays.", "Tuesdays, now Thursdays"},
    {"Use npm.", "Use `pnpm`.", "npm, now pnpm"},
    {"We use Jest for unit tests.", "Unit tests run on Vitest.", "Jest, now Vitest"},
    {"Source maps are on in production.", "Source maps are disabled in production.", "on, now disabled"},
    {"Tests run against SQLite in memory.", "After the outage, tests run against Postgres in a container.",
     "SQLite, now Postgres"},
    {"The list is sorted.", "The list is unsorted.", "sorted, now unsorted"},
    {"The default branch is master.", "The default branch is main.", "master, now main"},
    {"Mocks are generated with mockery.", "Mocks are generated with gomock.", "mockery, now gomock"},
    {"Riders can tip in cash.", "Riders can’t tip in cash.", "\"tip in cash\" is now denied"},
    {"Never commit generated files.", "Generated files are committed.",
     "\"commit generated files\" was denied, and is now stated"},
    {"CI runs on Jenkins.", "We migrated from Jenkins to Buildkite in March.", "\"Jenkins\" is now replaced or gone"},
    {"Emails go through Mailgun.", "We no longer use Mailgun.", "\"Mailgun\" is now replaced or gone"},
    {"A cron job rebuilds the sitemap.", "The sitemap cron job was removed.",
     "\"sitemap cron job\" is now replaced or gone"},
    {"Lodash does deep cloning.", "Use structuredClone instead of lodash for deep cloning.",
     "\"lodash for deep cloning\" is now denied"},
};

constexpr Pair k_both_true[] = {
    {"The staging timeout is 30 seconds.", "The production timeout is 60 seconds."},
    {"The timeout is 30 seconds in staging.", "The timeout is 30 seconds in production."},
    {"Access tokens expire after 15 minutes.", "Refresh tokens expire after 30 minutes."},
    {"Tokens last an hour.", "Refresh tokens last an hour."},
    {"The EU pool has 5 hosts.", "The US pool has 7 hosts."},
    {"Postgres listens on 5432.", "MySQL listens on 3306."},
    {"Passwords need at least 12 characters.", "Passwords need at most 64 characters."},
    {"Orders over $50 ship free.", "Orders under $50 do not ship free."},
    {"Sessions expire after 30 minutes.", "Sessions are refreshed every 5 minutes."},
    {"Trials run for 14 days.", "A reminder is emailed 3 days before the trial ends."},
    {"The Lambda has 512 MB of memory.", "The Lambda bundle must stay under 50 MB."},
    {"Shard 1 holds 2 million rows.", "Shard 2 holds 5 million rows."},
    {"Monthly plans cost $19.", "Yearly plans cost $190."},
    {"A cohort has at most 30 students.", "A cohort needs 5 students."},
    {"The grader times out after 10 seconds.", "The grader caches results for 60 seconds."},
    {"Issue 12 is fixed.", "Issue 14 is fixed."},
    {"Fixed bug 123 in checkout", "Fixed bug 456 in checkout"},
    {"We met the auditors on 3 May.", "We met the auditors on 9 June."},
    {"The importer supports CSV.", "The importer supports Parquet."},
    {"The API uses Redis.", "The API uses FastAPI."},
    {"Retry on 503.", "Do not retry on 400."},
    {"Do not cache private pages.", "Cache static pages."},
    {"Debug logging is enabled in development.", "Debug logging is disabled in production."},
    {"Redis backs the job queue.", "Removed Redis from the cart service."},
    {"Deleted rows stay in backups.", "Deleted rows are hidden from search."},
    {"The gateway calls the auth service.", "The auth service calls the gateway."},
    {"Data flows from the ledger to the warehouse.", "Data flows from the warehouse to the ledger."},
    {"Ana reviews the work of Bo.", "Bo reviews the work of Ana."},
    {"The gateway calls the auth service.", "The gateway is called by the auth service."},
    {"Maria owns the billing service.", "The billing service is monitored by Maria."},
    {"Sessions are kept in Redis.", "Redis sessions are encrypted."},
    {"Migrations are managed by Alembic.", "Alembic migrations must be reversible."},
    {"The API hosts the docs.", "The API follows the docs."},
    {"Builds run nightly.", "Nightly builds are kept."},
    {"Login needs a password and a key.", "Login needs a password or a key."},
    {"The build takes 5 minutes.", "The build takes less than 5 minutes."},
    {"The cache holds user profiles.", "The cache holds user permissions."},
    {"The upload limit is 10 MB.", "Maybe the upload limit is 50 MB?"},
    {"The upload limit is 10 MB.", "The upload limit is 10 MB. It is enforced by nginx."},
    {"Run the script.\n```\nup\n```", "Run the script.\n```\ndown\n```"},
    {"Die Grenze ist 10 MB.", "Die Grenze ist nicht 10 MB."},
};

constexpr Pair k_duplicates[] = {
    {"Tokens last 1 hour.", "Tokens last sixty minutes."},
    {"The upload limit is 1 GB.", "Uploads are limited to 1,024 MB."},
    {"Backups run every 24 hours.", "Backups run daily."},
    {"The API allows 600 requests per minute.", "The API allows 10 requests a second."},
    {"Each PR needs two approvals.", "A PR requires 2 approvals."},
    {"Data is stored in Postgres.", "Data is saved in PostgreSQL."},
    {"Webhooks aren't signed.", "Webhooks are not signed!"},
    {"Builds are slow. The upload limit is 10 MB.", "The upload limit is 10MB"},
    {"```\nmake\n```", "```\nmake\n```"},
};

// These take the model's word that they are close.
constexpr Pair k_paraphrases[] = {
    {"We use pnpm for package management", "pnpm is our package manager"},
    {"Maria owns the billing service.", "The billing service is owned by Maria."},
    {"Background jobs run on Celery.", "Celery handles our background jobs."},
    {"Code is formatted with Prettier.", "Prettier is our code formatter."},
    {"The upload limit is 10 MB.", "Uploads can be at most 10 MB."},
    {"Never commit secrets.", "Secrets must not be committed."},
};

Judgement judge_texts(std::string_view older, std::string_view newer, std::optional<float> cosine) {
  return judge({prefix(older, 20), older}, {prefix(newer, 20), newer}, cosine);
}

constexpr std::optional<float> k_model_off_and_on[] = {std::nullopt, 0.8F};

} // namespace

TEST_CASE("a conflict names its evidence") {
  for (const auto cosine : k_model_off_and_on) {
    for (const Pair& pair : k_conflicts) {
      CAPTURE(pair.newer);
      const Judgement judgement = judge_texts(pair.older, pair.newer, cosine);
      CHECK(judgement.relation == Relation::conflict);
      CHECK(judgement.reason == pair.reason);
      CHECK(judgement.passage == pair.older);
    }
  }
}

TEST_CASE("statements that can both hold are only related, however alike") {
  for (const Pair& pair : k_both_true) {
    CAPTURE(pair.newer);
    CHECK(judge_texts(pair.older, pair.newer, 0.95F).relation == Relation::related);
    CHECK(judge_texts(pair.older, pair.newer, std::nullopt).relation == Relation::related);
  }
}

TEST_CASE("the same fact in other words is a duplicate") {
  for (const auto cosine : k_model_off_and_on) {
    for (const Pair& pair : k_duplicates) {
      CAPTURE(pair.newer);
      CHECK(judge_texts(pair.older, pair.newer, cosine).relation == Relation::duplicate);
    }
  }
}

TEST_CASE("a sentence built another way is a duplicate, unless it adds a name or a number") {
  for (const Pair& pair : k_paraphrases) {
    CAPTURE(pair.newer);
    CHECK(judge_texts(pair.older, pair.newer, 0.8F).relation == Relation::duplicate);
    CHECK(judge_texts(pair.newer, pair.older, 0.8F).relation == Relation::duplicate);
    for (const std::string_view opening : {"On Kestrel, ", "For 3 weeks, "}) {
      CHECK(judge_texts(pair.older, std::string(opening).append(pair.newer), 0.95F).relation != Relation::duplicate);
    }
  }
}

TEST_CASE("texts that differ only in notation are no duplicates") {
  for (const Pair& pair : {Pair{"Set retries >= 3", "Set retries <= 3"}, Pair{"Limit is 10 Mb", "Limit is 10 MB"},
                           Pair{"Service A calls service B", "Service B calls service A"}}) {
    CHECK(judge_texts(pair.older, pair.newer, 0.98F).relation == Relation::related);
  }
}

TEST_CASE("the shorter a note, the closer it must be to count as related") {
  CHECK(judge_texts("first", "y", 0.35F).relation == Relation::none);
  CHECK(judge_texts("a", "b", 0.64F).relation == Relation::none);
  CHECK(judge_texts("hello world", "scratch note", 0.3F).relation == Relation::none);
  CHECK(judge_texts("Be brief", "Give long answers", 0.45F).relation == Relation::related);
  CHECK(judge_texts("Postgres", "MySQL", 0.43F).relation == Relation::related);
  CHECK(judge({"Who sees ride history", "All"}, {"", "Past trips are secret."}, 0.3F).relation == Relation::related);
}

TEST_CASE("there is a floor under related") {
  CHECK(judge_texts("Logs are written as JSON.", "The logo is teal", 0.08F).relation == Relation::none);
  CHECK(judge_texts("Logs are written as JSON.", "The logo is teal", std::nullopt).relation == Relation::none);
  CHECK(judge_texts("Ride history is public.", "Nobody sees past trips.", 0.42F).relation == Relation::related);
  CHECK(judge({}, {"", "Anything"}, std::nullopt).relation == Relation::none);
}

TEST_CASE("titles and headings say what a sentence is about") {
  const auto relation = [](const Statement& older, const Statement& newer) {
    return judge(older, newer, 0.9F).relation;
  };
  CHECK(judge({"Upload limit", "Set to 10 MB."}, {"", "The upload limit is 50 MB."}, 0.7F).reason ==
        "10 MB, now 50 MB");
  CHECK(judge({"Upload limit", "10 MB"}, {"Upload limit", "50 MB"}, 0.9F).reason == "10 MB, now 50 MB");
  CHECK(relation({"Password policy", "Passwords need 8 letters."},
                 {"Longer passwords", "Passwords need 14 letters."}) == Relation::conflict);
  CHECK(relation({"Staging", "The timeout is 30 s."}, {"Production", "The timeout is 60 s."}) == Relation::related);
  CHECK(relation({"Billing service", "It has 2 pods."}, {"Search service", "It has 2 pods."}) == Relation::related);
  CHECK(relation({"Standup 3", "Ana is away."}, {"Standup 4", "The demo went well."}) == Relation::related);

  const Statement both{"Timeouts", "## Staging\r\nThe timeout is 30 s.\r\n## Production\r\nThe timeout is 60 s.\r\n"};
  CHECK(relation(both, {"", "The production timeout is 60 s."}) != Relation::conflict);
  CHECK(judge(both, {"", "The production timeout is 90 s."}, 0.9F).reason == "60 s, now 90 s");
}

TEST_CASE("in a long note, the sentence on the same thing is the one compared") {
  std::string manual;
  for (int i = 0; i < 3000; ++i) {
    manual += formatted("Worker w{} does not take more than {} jobs.\n", i, i);
  }
  const std::string older = manual + "The upload limit is 10 MB.";
  const Judgement judgement = judge_texts(older, "Thanks to the new proxy, the upload limit is 50 MB.", 0.1F);
  CHECK(judgement.reason == "10 MB, now 50 MB");
  CHECK(judgement.passage == "The upload limit is 10 MB.");
  CHECK(judge_texts(manual, "The parser takes 3 passes. It is not fast.", 0.3F).relation == Relation::related);
}

TEST_CASE("long notes on different things do not conflict over a line of a form") {
  CHECK(judge({"Crash on save",
               "The editor dies when a file is saved. It began last week. A restart helps. Priority is 1."},
              {"Slow search", "Queries crawl on large folders. Indexing never ends. The fan spins. Priority is 3."},
              0.4F)
            .relation == Relation::related);
}

TEST_CASE("no text conflicts with itself, and any bytes give a valid judgement") {
  std::mt19937 random(1);
  const auto make_text = [&] {
    std::string text;
    for (size_t count = random() % 12; count > 0; --count) {
      const auto words = split(k_conflicts[random() % std::size(k_conflicts)].newer, ' ');
      text.append(words[random() % words.size()]).append(1, random() % 8 == 0 ? static_cast<char>(random()) : ' ');
    }
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string older = make_text();
    const std::string newer = older.substr(0, random() % (older.size() + 1)) + make_text();
    CAPTURE(older);
    const Judgement judgement = judge({"", older}, {"", newer}, 0.7F);
    CHECK(is_valid_utf8(judgement.reason));
    CHECK(judgement.reason == one_line(judgement.reason));
    CHECK(older.contains(judgement.passage));
    CHECK(judge({"Note", older}, {"", older}, 1.0F).relation != Relation::conflict);
  }
}
