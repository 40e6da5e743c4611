#include "http/sharing/gate.hpp"

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"
#include "operations/connected/envelope.hpp"

namespace lumen::http {
namespace {

constexpr size_t k_most_wrong_tokens = 10;
constexpr std::chrono::seconds k_lockout(60);
constexpr size_t k_most_addresses = 1000;

// Under /v1 the body is LumenCore's one word, so the advice is in the header too.
[[noreturn]] void refuse_sign_in(const Request& request, std::string_view error) {
  constexpr std::string_view advice = "send a token from 'lumen token add' as Authorization: Bearer TOKEN";
  throw Refusal(401, request.path.starts_with("/v1/") ? "unauthorized" : formatted("unauthorized; {}", advice),
                {{"WWW-Authenticate", formatted(R"(Bearer realm="lumen"{}, error_description="{}")", error, advice)}});
}

} // namespace

// The digest is of the token as it arrives, and headers are percent-decoded.
Gate::Gate(Tokens& tokens, std::string_view startup_token, Clock clock)
    : m_tokens(tokens), m_startup_digest(startup_token.empty() ? "" : sha256_of(percent_decoded(startup_token))),
      m_clock(std::move(clock)), m_run(random_id("")) {}

Caller Gate::admit(const Request& request) {
  const std::string_view token = request.bearer_token();
  if (token.empty()) {
    refuse_sign_in(request, "");
  }
  // Behind a proxy all clients have one address, so a lockout spares the stored tokens, which cannot be guessed.
  const std::string digest = sha256_of(token);
  if (const auto stored = m_tokens.find(digest)) {
    return caller_of(*stored, request);
  }
  const std::lock_guard lock(m_mutex);
  if (is_locked_out(request.peer)) {
    throw Refusal(429, "too many wrong tokens came from this address; wait a minute",
                  {{"Retry-After", std::to_string(k_lockout.count())}});
  }
  if (digest == m_startup_digest) {
    return caller_of({std::string(k_startup_token_name), Rights::of_owner()}, request);
  }
  m_failures.try_emplace(request.peer, Failures{m_clock()}).first->second.digests.insert(digest);
  refuse_sign_in(request, R"(, error="invalid_token")");
}

bool Gate::is_locked_out(const std::string& address) {
  const Time now = m_clock();
  std::erase_if(m_failures, [&](const auto& entry) { return now - entry.second.first >= k_lockout; });
  const auto found = m_failures.find(address);
  return found == m_failures.end() ? m_failures.size() >= k_most_addresses
                                   : found->second.digests.size() >= k_most_wrong_tokens;
}

Caller Gate::caller_of(const TokenRecord& token, const Request& request) const {
  const std::string_view in_url = request.parameter("project");
  return {.door = Door::http,
          .client = "token/" + token.name,
          .pinned_project = std::string(in_url.empty() ? request.header("x-lumen-project") : in_url),
          .access = token.rights.is_owner    ? Access::user
                    : token.rights.may_write ? Access::write
                                             : Access::read,
          .remote = Remote{token.rights, run_id_from(m_run + token.name)}};
}

} // namespace lumen::http
