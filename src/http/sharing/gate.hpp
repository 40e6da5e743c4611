#pragma once

#include "http/message.hpp"
#include "http/sharing/tokens.hpp"
#include "lumen/caller.hpp"

#include <set>

namespace lumen::http {

// Turns a request's bearer token into a caller, and limits failed sign-ins. Safe to call from any thread.
class Gate {
public:
  // `startup_token`, unless it is empty, is an owner's for as long as the gate lasts.
  Gate(Tokens& tokens, std::string_view startup_token, Clock clock);

  // Throws a Refusal: 401, or 429 for an address that has tried too many different tokens.
  Caller admit(const Request& request);

private:
  struct Failures {
    Time first;
    std::set<std::string> digests;
  };

  bool is_locked_out(const std::string& address);
  Caller caller_of(const TokenRecord& token, const Request& request) const;

  Tokens& m_tokens;
  std::string m_startup_digest;
  Clock m_clock;
  std::string m_run;
  std::mutex m_mutex;
  std::map<std::string, Failures> m_failures; // By address.
};

} // namespace lumen::http
