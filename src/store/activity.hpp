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
  std::string outcome; // "ok" or "error"
  std::string ids;     // Separated by spaces.
};

inline constexpr int64_t k_max_call_records = 20000;

// Who called what. Best effort, and bounded: only the newest records are kept.
class ActivityLog {
public:
  explicit ActivityLog(const Path& file);

  Database& database() { return m_database; }

  // Throws `busy` rather than wait.
  void append(std::span<const CallRecord> records);

private:
  Database m_database;
};

} // namespace lumen
