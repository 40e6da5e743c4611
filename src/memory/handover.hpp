#pragma once

#include "memory/writer.hpp"

namespace lumen {

// The move of one memory from a store to another. Holds the write locks of both from construction.
class Handover {
public:
  Handover(Collection& from, Collection& to, const Stamp& stamp);

  Writer& source() { return m_is_source_first ? m_first : m_second; }
  Writer& target() { return m_is_source_first ? m_second : m_first; }

  // Moves the memory with its history, as `after`, and commits both stores.
  Memory commit(const Memory& before, Memory after, const PassageVectors& vectors);

private:
  bool m_is_source_first;
  Writer m_first;
  Writer m_second;
};

} // namespace lumen
