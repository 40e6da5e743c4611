#include "base/secrets/secrets.hpp"

#include "base/secrets/scanning.hpp"

namespace lumen {
namespace {

using Scanner = void (*)(std::string_view, secrets::Matches&);

// Returns whether there were any.
bool replace_matches(std::string& text, Scanner scanner, const SecretObserver& observer) {
  secrets::Matches matches;
  scanner(text, matches);
  if (matches.empty()) {
    return false;
  }
  std::string redacted;
  size_t copied = 0;
  for (const auto& [begin, end, kind] : matches) {
    if (begin < copied) {
      // Two rules have claimed the same bytes.
      copied = std::max(copied, end);
      continue;
    }
    if (observer) {
      observer(kind, std::string_view(text).substr(begin, end - begin));
    }
    redacted.append(text, copied, begin - copied).append(secrets::k_marker_start).append(name_of(kind)).append("]");
    copied = end;
  }
  text = std::move(redacted.append(text, copied));
  return true;
}

// The widest spans go first, so that no narrower match takes away one of their ends.
bool redact_once(std::string& text, RedactionRules rules, const SecretObserver& observer) {
  bool has_changed = replace_matches(text, secrets::find_private_text, observer);
  if (rules.credentials) {
    has_changed |= replace_matches(text, secrets::find_private_keys, observer);
    has_changed |= replace_matches(text, secrets::find_credentials, observer);
  }
  if (rules.personal) {
    has_changed |= replace_matches(text, secrets::find_emails, observer);
    has_changed |= replace_matches(text, secrets::find_personal_numbers, observer);
  }
  return has_changed;
}

} // namespace

// A marker changes what surrounds the next value, and may bring it to light. The limit keeps the time linear.
void redact_text(std::string& text, RedactionRules rules, const SecretObserver& observer) {
  constexpr int most_passes = 8;
  for (int pass = 0; pass < most_passes && redact_once(text, rules, observer); ++pass) {
  }
}

} // namespace lumen
