#pragma once

#include <string>
#include <vector>

namespace lumen {

// One thing that `lumen doctor` looked at.
struct Check {
  enum class Verdict { ok, warning, failed };

  Verdict verdict;
  std::string subject;
  std::string detail;
  std::string fix; // Empty only where the verdict is ok.
};

using Checks = std::vector<Check>;

} // namespace lumen
