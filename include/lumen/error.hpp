#pragma once

#include <stdexcept>
#include <string>

namespace lumen {

enum class ErrorCode {
  invalid,    // The request is malformed, or past a limit.
  not_found,  // It names something that does not exist.
  refused,    // It is well formed, and a rule forbids it.
  no_project, // It needs a project, and none is known.
  moved,      // The store was retired under the caller, who resolves the project again.
  busy,       // Another process held a lock for longer than the caller would wait.
  damaged,    // Stored data cannot be read.
  system,     // The operating system failed: a full disk, a missing permission.
};

// A failure with a message for people: what failed, and what to do about it. Each front end translates it once.
class Error : public std::runtime_error {
public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), m_code(code) {}

  ErrorCode code() const { return m_code; }

private:
  ErrorCode m_code;
};

} // namespace lumen
