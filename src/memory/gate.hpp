#pragma once

#include "memory/library.hpp"
#include "store/documents/documents.hpp"

namespace lumen {

// Stands in the write pipeline between the rules and the commit. It judges what a call does to the store rather than
// what it was asked, so no argument of one tool can do the work of another unseen.
class Gate {
public:
  Gate() = default;
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  virtual ~Gate() = default;

  // `before` is null for a memory that the store did not have.
  virtual void sees(const Collection& collection, const Memory* before, const Memory& after) = 0;
  virtual void sees(const Collection& collection, const StoredDocument* before, const StoredDocument& after) = 0;

  // Under the write lock. If it throws, nothing of the transaction is kept.
  virtual void before_commit(Collection& collection) = 0;
};

} // namespace lumen
