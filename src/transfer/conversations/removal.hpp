#pragma once

#include "store/conversations/conversation_store.hpp"
#include "store/history/erasure.hpp"
#include "store/history/tombstones.hpp"

// Taking conversations out of the index, whose transcripts stay where they are.
namespace lumen {

// What the tombstones know an erased message by.
Memory tombstone_of(const Utterance& message);

// Deletes the messages that the erasure covers, for good. The file is still to be scrubbed. Returns how many went.
size_t erase_messages(const Path& data_dir, const Erasure& erasure, Tombstones& tombstones);

// For a project that is removed or merged. These two do nothing while conversation search is off.
void erase_conversations_of(const Path& data_dir, const std::string& project);
void move_conversations(const Path& data_dir, const std::string& from, const std::string& into);

// Turns conversation search off.
void delete_conversations(const Path& data_dir);

} // namespace lumen
