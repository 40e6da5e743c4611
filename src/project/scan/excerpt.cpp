#include "project/scan/excerpt.hpp"

#include "base/format.hpp"
#include "base/secrets/secrets.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "project/scan/package.hpp"

#include <algorithm>
#include <set>

namespace lumen::scan {
namespace {

constexpr size_t k_item_bytes = 80;
constexpr WordList k_secret_names{"token secret password passwd pass pwd key apikey auth authtoken pgpassword"};

bool names_secret(std::string_view name) {
  return std::ranges::any_of(fields(to_lower_ascii(name), "-_.:/\"'"),
                             [](const auto& part) { return k_secret_names.has(part); });
}

std::string without_credentials(std::string word) {
  if (const size_t scheme = word.find("://"); scheme != std::string::npos) {
    if (const size_t user_end = word.rfind('@'); user_end != std::string::npos && user_end > scheme &&
                                                 word.find_first_of(":@", scheme + 3) < word.find('/', scheme + 3)) {
      word.erase(scheme + 3, user_end - scheme - 2);
    }
    word.resize(std::min(word.find('?', scheme), word.size()));
  }
  return word;
}

} // namespace

std::string excerpt(std::string_view text, size_t bytes) {
  std::vector<std::string> kept;
  bool is_secret = false;
  char open_quote = '\0';
  for (const std::string& word : fields(one_line(text))) {
    if (open_quote != '\0') {
      open_quote = !word.contains(open_quote) ? open_quote : '\0';
      continue;
    }
    const size_t equals = word.find('=');
    const bool assigns_secret =
        equals != std::string::npos && word.find("://") > equals && names_secret(word.substr(0, equals));
    if (assigns_secret || (is_secret && !word.starts_with('-'))) {
      const size_t value = assigns_secret ? equals + 1 : 0;
      const char first = word[value];
      open_quote = (first == '"' || first == '\'') && word.find(first, value + 1) == std::string::npos ? first : '\0';
      kept.push_back(word.substr(0, value) + "…");
    } else {
      kept.push_back(without_credentials(word));
    }
    is_secret = word == "Bearer" || (word.starts_with("--") && equals == std::string::npos && names_secret(word));
  }
  std::string line = join(kept, " ");
  // The write pipeline would not know a key that is cut in half.
  if (line.size() > bytes) {
    redact_text(line);
  }
  return shorten(line, bytes);
}

std::string listed(const std::vector<std::string>& items, size_t most) {
  std::set<std::string_view> seen;
  std::vector<std::string> shown;
  for (const std::string& item : items) {
    if (!item.empty() && seen.insert(item).second && shown.size() < most) {
      shown.push_back(excerpt(item, k_item_bytes));
    }
  }
  return join(shown, ", ") + (seen.size() > shown.size() ? formatted(" and {} more", seen.size() - shown.size()) : "");
}

} // namespace lumen::scan
