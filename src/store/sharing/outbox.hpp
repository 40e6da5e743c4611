#pragma once

#include "store/database.hpp"

namespace lumen {

// A memory that waits to be sent.
struct Letter {
  std::string id; // That which the memory will have, so that the server knows it if it comes twice.
  std::string url;
  std::string project_id; // On this machine. See stand_in_for.
  std::string project;
  Time queued_at{};
  std::string envelope;
  std::string refusal; // Why the server would not take it. Such a letter is kept, and not sent again by itself.
};

// What a connected client keeps on its own disk.
class Outbox {
public:
  static Path file_in(const Path& data_dir) { return data_dir / "outbox.db"; }

  // In place of the id of a project that is only a name on this machine.
  static std::string stand_in_for(std::string_view name) { return "name " + std::string(name); }

  explicit Outbox(const Path& data_dir);

  Database& database() { return m_database; }

  // Oldest first, and without their envelopes. The second leaves out those that the server has refused.
  std::vector<Letter> all();
  std::vector<Letter> waiting_for(std::string_view url);

  // Empty if the letter has gone.
  std::string envelope_of(std::string_view id);

  // These are on disk when they return.
  void add(const Letter& letter);
  void remove(std::string_view id);
  void mark_refused(std::string_view id, std::string_view refusal);
  void send_again(std::string_view id, std::string_view url);

  // Small facts that can be found out again, so keeping one never waits and never fails. Empty is absent.
  std::string fact(std::string_view key);
  void keep_fact(std::string_view key, std::string_view value);

private:
  template <typename... Values>
  void write(Durability durability, std::string_view sql, const Values&... values);

  Database m_database;
};

} // namespace lumen
