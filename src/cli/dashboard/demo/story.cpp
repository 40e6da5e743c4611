#include "cli/dashboard/demo/story.hpp"

#include "base/text.hpp"

namespace lumen::cli {
namespace {

struct StorySource {
  std::string_view name;
  std::string_view text;
};

constexpr std::array k_story_sources{
#include "stories.inc"
};

Step memory_step(std::string_view line, std::string_view previous_as = "") {
  const auto fields = split(line, '|');
  const auto words = split(trim(fields.at(0)), ' ');
  const std::string content = replace_all(trim(fields.at(2)), "\\n", "\n");
  return {"remember",
          {{"category", words.at(0)},
           {"importance", words.at(1)},
           {"tags", std::vector<std::string>(words.begin() + 2, words.end())},
           {"title", trim(fields.at(1))},
           {"content", content}},
          previous_as};
}

void add_line(Story& story, std::string_view line) {
  const size_t space = line.find(' ');
  if (line.starts_with('?')) {
    story.questions.push_back({"recall", {{"query", line.substr(1)}, {"limit", 3}}});
  } else if (line.starts_with('+')) {
    story.future.push_back(memory_step(line.substr(1)));
  } else if (line.starts_with('^')) {
    story.past.push_back(memory_step(line.substr(1), "supersedes"));
  } else if (line.at(space + 1) == '{') {
    Json arguments = Json::parse(line.substr(space));
    const std::string_view previous_as = arguments.contains("name") ? "" : "id";
    story.past.push_back({std::string(line.substr(0, space)), std::move(arguments), previous_as});
  } else {
    story.past.push_back(memory_step(line));
  }
}

} // namespace

std::vector<Story> read_stories() {
  std::vector<Story> stories;
  for (const auto& [name, text] : k_story_sources) {
    Story& story = stories.emplace_back(std::string(name == "global" ? "" : name));
    for (const auto& line : split(trim(text), '\n')) {
      add_line(story, line);
    }
  }
  return stories;
}

} // namespace lumen::cli
