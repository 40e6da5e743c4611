#include "cli/dashboard/demo/demo.hpp"

#include "base/format.hpp"
#include "base/time.hpp"
#include "cli/command.hpp"
#include "cli/dashboard/demo/story.hpp"
#include "operations/operation.hpp"

#include <algorithm>
#include <condition_variable>
#include <random>

namespace lumen::cli {
namespace {

using namespace std::chrono_literals;

constexpr int k_days_of_past = 30;
constexpr size_t k_times_each_is_asked = 14;
constexpr auto k_pause_between_calls = 2200ms;
constexpr size_t k_calls_for_each_save = 3;
constexpr std::string_view k_guarded_project = "platform";
constexpr std::array k_demo_clients{"claude-code", "claude-code", "codex", "cursor", "gemini-cli"};

// The agents that work on the projects.
class Cast {
public:
  Cast(const FolderFlags& folders, const Environment& environment, Clock clock)
      : m_service(folders, environment, std::move(clock)), m_folder(environment.working_folder) {}

  Service& service() { return m_service; }

  template <typename Items>
  const auto& any_of(const Items& items) {
    return items.at(m_random() % items.size());
  }

  void play(const Story& story, const Step& step) {
    const Operation& operation = operation_named(step.operation);
    Caller caller;
    if (!story.project.empty() && operation.listing == Listing::command) {
      caller.pinned_project = story.project;
    } else if (!story.project.empty()) {
      caller = {.door = Door::mcp, .client = any_of(k_demo_clients), .folders = {to_utf8(m_folder / story.project)}};
    }
    Json arguments = step.arguments;
    if (!step.previous_as.empty()) {
      arguments[step.previous_as] = m_last_saved[story.project];
    }
    const Json result = Json::parse(m_service.call(operation, arguments, caller, Form::json));
    if (step.operation == "remember") {
      m_last_saved[story.project] = string_at(result, "id");
    }
  }

private:
  Service m_service;
  Path m_folder;
  std::minstd_rand m_random;
  std::map<std::string, std::string> m_last_saved;
};

struct Scene {
  Time at;
  const Story* story;
  const Step* step;
};

// In order, up to `end`. Some days are busier than others, and weekends are quiet.
std::vector<Time> working_moments(size_t count, Time end, std::minstd_rand& random) {
  std::vector<double> weights;
  for (int ago = 0; ago < k_days_of_past; ++ago) {
    const std::chrono::weekday day(std::chrono::floor<std::chrono::days>(end) - std::chrono::days(ago));
    weights.push_back(day.iso_encoding() > 5 ? 12 : 70 - ago + (ago * 17 % 23));
  }
  std::discrete_distribution<int> days_ago(weights.begin(), weights.end());
  std::uniform_int_distribution<int> seconds_ago(60, 6 * 3600);
  std::vector<Time> moments(count);
  std::ranges::generate(moments, [&] {
    const std::chrono::days days(days_ago(random));
    return end - days - std::chrono::seconds(seconds_ago(random));
  });
  std::ranges::sort(moments);
  return moments;
}

std::vector<Scene> past_scenes(const std::vector<Story>& stories, Time end) {
  std::minstd_rand random;
  std::vector<Scene> scenes;
  for (const Story& story : stories) {
    const std::vector<Time> moments = working_moments(story.past.size(), end, random);
    for (size_t at = 0; at < moments.size(); ++at) {
      scenes.push_back({moments[at], &story, &story.past[at]});
    }
    for (const Time moment : working_moments(k_times_each_is_asked * story.questions.size(), end, random)) {
      scenes.push_back(
          {std::max(moment, moments.front()), &story, &story.questions[random() % story.questions.size()]});
    }
  }
  std::ranges::stable_sort(scenes, {}, &Scene::at);
  return scenes;
}

// A memory of harbor cites these lines.
void write_retry_policy(const Path& folder, int attempts) {
  create_private_folders(folder / "harbor" / "src");
  replace_file(
      folder / "harbor" / "src" / "retry.ts",
      formatted("export const paymentRetries = {{\n  attempts: {},\n  backoff: 'exponential',\n}};\n", attempts));
}

} // namespace

void play_demo_past(const FolderFlags& folders, const Environment& environment) {
  const std::vector<Story> stories = read_stories();
  for (const Story& story : stories) {
    if (!story.project.empty()) {
      const Path folder = environment.working_folder / story.project;
      Json policy{{"name", story.project}};
      if (story.project == k_guarded_project) {
        policy["permissions"]["forget"] = "ask";
      }
      create_private_folders(folder);
      replace_file(folder / ".lumen.json", dump_json(policy));
    }
  }
  write_retry_policy(environment.working_folder, 3);
  Time now = system_time();
  Cast cast(folders, environment, [&now] { return now; });
  for (const Scene& scene : past_scenes(stories, now)) {
    now = scene.at;
    cast.play(*scene.story, *scene.step);
  }
  write_retry_policy(environment.working_folder, 5);
}

std::jthread play_demo_present(const FolderFlags& folders, const Environment& environment) {
  return std::jthread([folders, environment](const std::stop_token& stop) {
    std::vector<Story> stories = read_stories();
    std::erase_if(stories, [](const Story& story) { return story.questions.empty(); });
    Cast cast(folders, environment, system_time);
    cast.service().start_upkeep({});
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    for (size_t turn = 1; !pause.wait_for(lock, stop, k_pause_between_calls, [&] { return stop.stop_requested(); });
         ++turn) {
      Story& story = stories[turn % stories.size()];
      const bool saves = turn % k_calls_for_each_save == 0 && !story.future.empty();
      try {
        cast.play(story, saves ? story.future.back() : cast.any_of(story.questions));
      } catch (const Error& error) {
        // The user can pause the store or block a tool, and sees the refusal under Live.
        if (error.code() != ErrorCode::refused) {
          print_note(formatted("lumen: {}", std::string_view(error.what())));
        }
      }
      if (saves) {
        story.future.pop_back();
      }
    }
  });
}

} // namespace lumen::cli
