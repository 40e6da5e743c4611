#pragma once

#include "base/settings.hpp"
#include "lumen/caller.hpp"
#include "store/database.hpp"

#include <stop_token>

namespace lumen {

struct IndexingOptions {
  Progress progress = [](std::string_view, size_t, size_t) {};
  Durability durability = Durability::durable; // In the background, another writer ends the pass with `busy`.
  std::stop_token stop;                        // What has been read until then is kept.
};

struct IndexingReport {
  size_t transcripts = 0;
  size_t read = 0; // Those that had changed.
  size_t added = 0;
  std::vector<std::string> warnings;
};

// Reads what is new in this machine's transcripts. Any number of processes may do so at once: a message that is read
// twice is stored once. Throws if conversation search is off.
IndexingReport index_conversations(const Settings& settings, const Environment& environment,
                                   const IndexingOptions& options);

} // namespace lumen
