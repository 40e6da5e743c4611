#pragma once

#include "memory/session.hpp"
#include "operations/operation.hpp"

namespace lumen {

Operation activity_operation();
Operation usage_operation();

// Reads the log of the session's project, or outside any, of all. A folder that is no project yet has none.
template <typename Read>
auto read_log(Session& session, bool all_projects, Read read) {
  const Target& target = session.target();
  ActivityLog* log = all_projects || target.project || !target.exists() ? session.library().activity() : nullptr;
  const std::string project = target.project && !all_projects ? target.project->id : "";
  return log != nullptr ? read(*log, project) : decltype(read(*log, project))();
}

} // namespace lumen
