#pragma once

#include "store/database.hpp"

#include <functional>
#include <unordered_map>

// What was said in agents' conversations. The feature is on for as long as its file exists.
namespace lumen {

inline constexpr std::string_view k_conversations_name = "conversations.db";

Path conversations_file(const Path& data_dir);
bool are_conversations_on(const Path& data_dir);
void create_conversation_store(const Path& data_dir);

enum class Speaker { user, assistant };
inline constexpr std::array<std::string_view, 2> k_speaker_names{"user", "assistant"};

// One transcript, and how far it has been read.
struct Conversation {
  int64_t key = 0;
  std::string client;
  std::string folder;
  std::string project; // Its id, or empty while the folder is in none.
  int64_t stamp = 0;   // Of the file as it was when it had been read to its end.
  int64_t offset = 0;
  int64_t tail = 0;    // A hash of the bytes before `offset`, which tells a rewritten file from one that grew.
  Time paused_until{}; // What was said before is left out.
  bool is_subagents = false;
};

struct Utterance {
  Row row = 0;
  std::string id;
  int64_t conversation = 0;
  Speaker speaker = Speaker::user;
  Time at{};
  std::string text;
};

// What a search must know of every message.
struct MessageFacts {
  int64_t conversation = 0;
  Time at{};
  uint64_t length = 0; // In words, and at least 1.
};

struct ConversationTotals {
  int64_t conversations = 0;
  int64_t messages = 0;
};

// Methods that write need a WriteTransaction. Where they take a project's id, none stands for all projects.
class ConversationStore {
public:
  // Never creates the file, so a process that is late cannot turn the feature on again. Throws if it is off.
  explicit ConversationStore(const Path& data_dir);

  Database& database() { return m_database; }

  std::unordered_map<int64_t, int64_t> stamps();
  std::optional<Conversation> conversation(int64_t key);
  void put(const Conversation& conversation);

  // Of the project's conversations, in rising order.
  std::vector<int64_t> keys_in(std::string_view project);

  // Each folder that something was said in, with its project's id.
  std::vector<std::pair<std::string, std::string>> folders();
  void assign(std::string_view folder, std::string_view old_project, std::string_view project);
  void reassign(std::string_view old_project, std::string_view project);

  Row last_row();
  bool has(std::string_view id);
  std::optional<Utterance> find(std::string_view id);
  Utterance at(Row row);
  std::vector<std::string> ids_in(int64_t conversation);

  // `length` is in words. A conversation goes with its last message.
  void add(const Utterance& message, size_t length);
  void remove(const Utterance& message);

  // The rows of a conversation, in the order in which they were said.
  std::vector<Row> rows_in(int64_t conversation);

  void for_each_message(const std::function<void(Row, const MessageFacts&)>& visit);
  ConversationTotals totals(const std::optional<std::string>& project);

private:
  Database m_database;
};

} // namespace lumen
