#pragma once

#include "search/packed_table.hpp"
#include "search/query.hpp"
#include "store/conversations/conversation_store.hpp"

namespace lumen {

struct ConversationQuestion {
  std::string_view text;
  std::optional<std::string> project; // Its id. Absent for all.
  Time since = Time::min();
  size_t limit = 8;
  size_t passage_bytes = 400;
  bool uses_meaning = true;
};

struct ConversationHit {
  Utterance message; // Its text is the passage that matched.
  float score = 0;
};

struct ConversationAnswer {
  std::vector<ConversationHit> hits; // Best first.
  std::vector<Correction> corrections;
};

// The stored conversations with their word index. Methods that write need a WriteTransaction, and a flush before it
// commits.
class ConversationIndex {
public:
  // Throws if conversation search is off.
  explicit ConversationIndex(const Path& data_dir);

  ConversationStore& store() { return m_store; }

  // Gives the message its row.
  void add(Utterance& message);
  void remove(const Utterance& message);
  void flush();

  // For messages that have been deleted from the store: leaves none of their words.
  void rebuild();

  // Words find the hits. Nothing stored has a vector, so meaning only reorders the best few.
  ConversationAnswer search(const ConversationQuestion& question);

  // The part of a text to show for a query.
  std::string passage(std::string_view text, std::string_view query, size_t bytes);

private:
  Query look_up_words(std::string_view text);
  std::vector<uint32_t> searched_lengths(const ConversationQuestion& question);

  ConversationStore m_store;
  WordIndex m_words;
  PackedTable<MessageFacts> m_facts; // By row.
};

} // namespace lumen
