#include "operations/tasks/tasks.hpp"

#include "base/text.hpp"
#include "memory/session.hpp"
#include "memory/tasks/schedule.hpp"
#include "operations/replies.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

std::optional<Schedule> schedule_in(const Json& summary) {
  return parse_time(string_at(summary, "due_at")).transform([&summary](Time due_at) {
    return Schedule{due_at, from_name<Repeat>(k_repeat_names, string_at(summary, "repeat")).value_or(Repeat::never),
                    std::string(string_at(summary, "due_start"))};
  });
}

Json execute_schedule(Session& session, const Arguments& arguments) {
  Json result = Json::object();
  if (const auto schedule = session.locate(arguments.text("id")).memory.schedule) {
    add_schedule(result, *schedule);
  }
  return result;
}

} // namespace

void prepare_schedule(const Site& site, Arguments& arguments) {
  if (arguments.flag("done") && (arguments.has("due") || arguments.has("repeat"))) {
    fail(ErrorCode::invalid, "give done, or due and repeat, but not both");
  }
  if (arguments.has("due")) {
    const auto schedule = read_due(arguments.text("due"), site.now);
    arguments.set("due_at", schedule ? schedule->due_at : Time::max());
    arguments.set("due_start", schedule ? schedule->start : "");
  } else if (arguments.flag("done")) {
    if (const auto schedule = schedule_in(site.ask("schedule", {{"id", arguments.text("id")}}));
        schedule && schedule->repeat != Repeat::never) {
      arguments.set("next_due_at", next_due(*schedule, site.now));
    }
  } else if (arguments.has("repeat") && arguments.has("id")) {
    if (const auto schedule = schedule_in(site.ask("schedule", {{"id", arguments.text("id")}}));
        schedule && name_of(schedule->repeat) != arguments.text("repeat")) {
      arguments.set("due_at", schedule->due_at);
      arguments.set("due_start", restarted(*schedule).start);
    }
  }
}

void add_schedule(Json& summary, const Schedule& schedule) {
  summary["due_at"] = format_time(schedule.due_at);
  summary["due_start"] = schedule.start;
  summary["repeat"] = name_of(schedule.repeat);
}

std::string due_of(const Json& summary) {
  const auto schedule = summary.contains("due_at") ? schedule_in(summary) : std::nullopt;
  return schedule ? describe_due(*schedule, system_time()) : "";
}

std::string due_line(const Json& summary) {
  const std::string due = due_of(summary);
  return due.empty() ? "" : formatted("\nIt is {}.", due);
}

Operation schedule_operation() {
  return {.name = "schedule",
          .description = "When a task is due, for working out its next date",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"update_memory"},
          .parameters = {{"id", Type::text, "", Parameter::Need::required}},
          .execute = execute_schedule,
          .render = render_as_json};
}

} // namespace lumen
