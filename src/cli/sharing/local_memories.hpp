#pragma once

#include "cli/command.hpp"
#include "operations/connected/connections.hpp"
#include "operations/transfer/importing.hpp"

namespace lumen::cli {

// What this machine holds for the projects that a connection has taken over. Global memory is among it only where all
// projects are connected, since a single one's server may be a team's.
class LocalMemories {
public:
  LocalMemories(const Invocation& invocation, const Connections& connections, const Target& target, bool has_global);

  // How many the server lacks. It is told only their ids and hashes.
  size_t lacking() const { return m_lacking; }

  // "12 in project shop, 3 in global memory"
  std::string places() const;

  // An export of this machine's stores, fed to the server's import.
  ImportSummary upload();

private:
  struct Part {
    std::string project; // Its id here. Empty for global memory.
    std::string name;
    size_t lacking = 0;
  };

  Source source_of(const Part& part, bool has_history);
  void count(Part part);

  const Caller& m_caller;
  Service m_here; // It knows of no connection.
  Service& m_there;
  std::vector<Part> m_parts;
  size_t m_lacking = 0;
};

} // namespace lumen::cli
