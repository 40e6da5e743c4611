#include "memory/redaction/redactor.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace lumen {

void Redactor::redact(std::string& text) {
  redact_text(text, m_rules, [this](Secret kind, std::string_view value) {
    if (m_seen.insert(std::hash<std::string_view>()(value)).second) {
      ++m_tally[std::string(name_of(kind))];
    }
  });
}

std::string Redactor::redacted(std::string text) {
  redact(text);
  return text;
}

std::string describe_redactions(const Redactions& redactions) {
  std::vector<std::string> kinds;
  size_t total = 0;
  for (const auto& [kind, count] : redactions) {
    kinds.push_back(formatted("{} {}", count, kind));
    total += count;
  }
  return formatted("Redacted {} ({}); Lumen keeps only a marker of the kind.", count_of(total, "value", "values"),
                   join(kinds, ", "));
}

} // namespace lumen
