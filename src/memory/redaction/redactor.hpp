#pragma once

#include "base/secrets/secrets.hpp"

#include <map>
#include <unordered_set>

namespace lumen {

// How many different values of each kind were replaced, by the kind's name.
using Redactions = std::map<std::string, size_t>;

// Redacts the texts of one call, and keeps the tally that its reply reports. Use the session's: whatever a call is
// given goes through it before it is stored, encoded, compared or repeated. A value counts once, however often it is
// seen, so a text can be redacted again. Not safe to share between threads.
class Redactor {
public:
  explicit Redactor(RedactionRules rules) : m_rules(rules) {}

  void redact(std::string& text);
  [[nodiscard]] std::string redacted(std::string text);

  RedactionRules rules() const { return m_rules; }
  const Redactions& tally() const { return m_tally; }

private:
  RedactionRules m_rules;
  Redactions m_tally;
  std::unordered_set<size_t> m_seen;
};

// "Redacted 2 values (1 github-token, 1 password); ..."
std::string describe_redactions(const Redactions& redactions);

} // namespace lumen
