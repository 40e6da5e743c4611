#include "base/secrets/secrets.hpp"

#include "base/secrets/scanning.hpp"

namespace lumen {
namespace {

using Scanner = void (*)(std::string_view, secrets::Matches&);

void replace_matches(std::string& text, Scanner scanner, const SecretObserver& observer) {
  secrets::Matches matches;
  scanner(text, matches);
  if (matches.empty()) {
    return;
  }
  std::string redacted;
  size_t copied = 0;
  for (const auto& [begin, end, kind] : matches) {
    if (observer) {
      observer(kind, std::string_view(text).substr(begin, end - begin));
    }
    redacted.append(text, copied, begin - copied).append(secrets::k_marker_start).append(name_of(kind)).append("]");
    copied = end;
  }
  text = std::move(redacted.append(text, copied));
}

} // namespace

// The widest spans go first, so that no narrower match takes away one of their ends.
void redact_text(std::string& text, RedactionRules rules, const SecretObserver& observer) {
  replace_matches(text, secrets::find_private_text, observer);
  if (rules.credentials) {
    replace_matches(text, secrets::find_private_keys, observer);
    replace_matches(text, secrets::find_credentials, observer);
  }
  if (rules.personal) {
    replace_matches(text, secrets::find_emails, observer);
    replace_matches(text, secrets::find_personal_numbers, observer);
  }
}

} // namespace lumen
