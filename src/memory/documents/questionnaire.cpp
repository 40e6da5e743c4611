#include "memory/documents/questionnaire.hpp"

#include "base/text.hpp"
#include "memory/documents/names.hpp"

#include <algorithm>

namespace lumen {

std::vector<OnboardingSection> read_questionnaire(std::string_view text) {
  constexpr size_t longest_label = 40;
  std::vector<OnboardingSection> sections;
  std::string file = "USER.md";
  for (std::string_view line : split(text, '\n')) {
    line = trim(line);
    const size_t space = std::min(line.find(' '), line.size());
    const std::string_view mark = line.substr(0, space);
    const std::string_view rest = trim(line.substr(space));
    if (mark.starts_with('#')) {
      file = kind_named(rest) == DocumentKind::persona ? document_name(DocumentKind::persona, rest) : "USER.md";
    } else if (!rest.empty() && mark.find_first_not_of("-*+.)0123456789") == std::string_view::npos) {
      auto section = std::ranges::find(sections, file, &OnboardingSection::file);
      if (section == sections.end()) {
        section = sections.insert(section, {file});
      }
      const size_t colon = rest.substr(0, longest_label).find(": ");
      section->questions.push_back(
          colon == std::string_view::npos
              ? OnboardingQuestion{std::string(rest), std::string(rest)}
              : OnboardingQuestion{std::string(rest.substr(0, colon + 1)), std::string(trim(rest.substr(colon + 1)))});
    }
  }
  return sections;
}

} // namespace lumen
