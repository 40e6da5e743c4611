#pragma once

#include "store/database.hpp"

namespace lumen {

// Never holds an argument or any text of a memory.
struct CallRecord {
  Time at{};
  std::string operation;
  std::string project; // Its id.
  std::string client;
  std::string door;
  std::string outcome; // ok, error, proposed, blocked or paused
  std::string ids;     // Separated by spaces.
  std::string rule;    // The permission rule that decided.
  int64_t number = 0;  // Set by the log: higher for each later record.
};

// The calls of one operation with one outcome.
struct CallCount {
  std::string operation;
  std::string outcome;
  int64_t calls = 0;
  int64_t with_ids = 0; // Those that gave or changed a memory.
  Time first{};
};

struct LatestCalls {
  std::vector<CallRecord> calls; // The latest first.
  int64_t last = 0;              // The highest number in the log.
};

struct CallSums {
  // Successful calls in a quarter of an hour, which lies within one day in every time zone.
  struct OfPeriod {
    Time start;
    std::string operation;
    int64_t calls;
  };
  struct OfOperation {
    std::string operation;
    int64_t calls;
    int64_t failed; // Or blocked, or paused.
    int64_t with_ids;
  };
  struct OfClient {
    std::string client;
    int64_t calls;
    Time last;
  };
  std::vector<OfPeriod> periods;
  std::vector<OfOperation> operations;
  std::vector<OfClient> clients; // The latest first.
};

inline constexpr int64_t k_max_call_records = 20000;

// Who called what. Best effort, and bounded: only the newest records are kept.
class ActivityLog {
public:
  explicit ActivityLog(const Path& file);

  Database& database() { return m_database; }

  // Throws `busy` rather than wait.
  void append(std::span<const CallRecord> records);

  // Both are of one project's id, or for an empty one, of all projects.
  std::vector<CallCount> counts(std::string_view project);
  LatestCalls latest(std::string_view project, int64_t after, int limit);

  CallSums sums(Time since);

private:
  Database m_database;
};

// What hooks have given to one conversation in the last thirty days. Holds the log's write lock, and throws `busy`
// rather than wait for it.
class GivenRecord {
public:
  GivenRecord(ActivityLog& log, uint64_t conversation, Time now);

  // Returns whether it was new.
  bool add(std::string_view what);

  // Returns when it was added, if it was there.
  std::optional<Time> remove(std::string_view what);

  void commit() { m_transaction.commit(); }

private:
  Database& m_database;
  WriteTransaction m_transaction;
  uint64_t m_conversation;
  Time m_now;
};

} // namespace lumen
