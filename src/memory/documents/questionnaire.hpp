#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lumen {

struct OnboardingQuestion {
  std::string label; // What its answer is written after.
  std::string text;
};

struct OnboardingSection {
  std::string file; // The persona file that its answers go to.
  std::vector<OnboardingQuestion> questions;
};

// Reads ONBOARDING.md: the list items under each heading. A heading that names no persona file stands for USER.md.
std::vector<OnboardingSection> read_questionnaire(std::string_view text);

} // namespace lumen
