#pragma once

#include "base/json.hpp"
#include "lumen/error.hpp"
#include "operations/connected/connections.hpp"

namespace lumen {

// No answer came from a server. The request may have arrived all the same.
struct Unreachable : Error {
  explicit Unreachable(const std::string& message) : Error(ErrorCode::system, message) {}
};

// The server answered, but not to this token.
struct TokenRefused : Error {
  explicit TokenRefused(const std::string& message) : Error(ErrorCode::refused, message) {}
};

enum class Haste {
  usual, // A few seconds without a sign of life are a failure.
  hook,  // About one second is.
};

// Carries a connected client's calls to its servers. It waits for as long as the server shows that it is alive.
class Transport {
public:
  virtual ~Transport() = default;

  // For a person at the command line: which server answers, and what became of the outbox.
  std::function<void(std::string_view)> tell = [](std::string_view) {};

  // Returns the result of the call that the envelope describes, or throws the server's Error or one of the above.
  virtual Json deliver(const Connection& connection, const std::string& envelope, Haste haste) = 0;
};

} // namespace lumen
