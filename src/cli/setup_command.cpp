#include "base/format.hpp"
#include "base/prompts.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/settings_commands.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen::cli {
namespace {

struct Question {
  std::string_view key;
  std::string_view flag;
  std::string_view text;
};

constexpr std::array<Question, 3> k_questions{{
    {"dataDir", "data_dir", "Folder for the memories"},
    {"recallGlobal", "recall_global", "Include global memories in recall and the brief: yes or no"},
    {"briefTokens", "brief_tokens", "Size of the brief, in tokens"},
}};

// Null keeps what there is.
Json ask(const Question& question, const Invocation& invocation) {
  const Setting& setting = setting_named(question.key);
  const Json present = setting_value(setting, load_settings(invocation.environment, invocation.folders));
  const std::string shown = present.is_boolean() ? (present == true ? "yes" : "no") : setting_text(present);
  while (const auto line = ask_line(formatted("{} [{}]", question.text, shown))) {
    try {
      const std::string word = to_lower_ascii(*line);
      const std::string typed = present.is_boolean() && word == "y"   ? "yes"
                                : present.is_boolean() && word == "n" ? "no"
                                                                      : *line;
      const Json value = line->empty() ? present : parse_setting_value(setting, typed, invocation.environment);
      return value == present ? Json() : value;
    } catch (const Error& error) {
      print_note(error.what());
    }
  }
  fail(ErrorCode::refused, "cancelled; nothing was changed");
}

// Every answer is checked before the first is applied.
int setup(Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const bool asks = !arguments.flag("yes") &&
                    std::ranges::none_of(k_questions, [&](const Question& one) { return arguments.has(one.flag); });
  if (asks && !can_ask()) {
    throw UsageError("there is no terminal to ask on; give --data-dir, --recall-global, --brief-tokens or --yes");
  }
  if (asks) {
    print_note("Enter keeps what is in brackets.");
  }
  std::vector<Json> answers;
  answers.reserve(k_questions.size());
  for (const Question& question : k_questions) {
    answers.push_back(
        asks ? ask(question, invocation)
        : arguments.has(question.flag)
            ? parse_setting_value(setting_named(question.key), arguments.text(question.flag), invocation.environment)
            : Json());
  }
  for (size_t i = 0; i < answers.size(); ++i) {
    const std::string done =
        answers[i].is_null() ? "" : change_setting(invocation, setting_named(k_questions.at(i).key), answers[i]);
    if (!done.empty() && invocation.form == Form::text) {
      print(done);
    }
  }
  if (invocation.form == Form::json) {
    return list_settings(invocation);
  }
  print("Lumen is set up. 'lumen install' connects your agents, and 'lumen config' lists every setting.");
  return 0;
}

} // namespace

Command setup_command() {
  std::vector<Parameter> flags{{"yes", Type::flag, "Ask nothing, and keep what no flag changes"}};
  for (const Question& question : k_questions) {
    flags.push_back({question.flag, Type::text, question.text});
  }
  return {.name = "setup",
          .group = "Set-up",
          .summary = "Choose the data folder, what recall covers and the brief's size",
          .examples = "lumen setup\nlumen setup --data-dir ~/memory --recall-global no --brief-tokens 1500",
          .parameters = std::move(flags),
          .run = setup};
}

} // namespace lumen::cli
