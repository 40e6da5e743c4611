// activity and usage: what the activity log holds, call by call and in sums.
#include "base/text.hpp"
#include "operations/activity/entries.hpp"
#include "operations/replies.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace lumen {
namespace {

constexpr size_t k_memories_of_a_call = 3;

const Operation* find_operation(std::string_view name) {
  const auto found = std::ranges::find(all_operations(), name, &Operation::name);
  return found == all_operations().end() ? nullptr : &*found;
}

// What is logged without being an operation, such as a change of the data folder, writes.
bool writes(std::string_view name) {
  const Operation* operation = find_operation(name);
  return operation == nullptr || operation->effect != Effect::read;
}

// The log holds only ids, so these are the memories as they are now. Erased ones are missing.
Json memories_of(Session& session, const std::string& project_id, std::span<const std::string> ids) {
  Library& library = session.library();
  Json memories = Json::array();
  const auto project = ids.empty() ? std::nullopt : library.projects().with_id(project_id);
  if (project && !may_read(session, "list_memories", project)) {
    return memories;
  }
  for (const std::string& id : ids.first(std::min(ids.size(), k_memories_of_a_call))) {
    for (const auto& owner : {project, std::optional<Project>()}) {
      const CollectionPtr collection = library.open(owner);
      if (const auto memory = collection ? collection->store.find(id) : std::nullopt;
          memory && memory->state != State::moved) {
        memories.push_back(summary_of(*memory, owner));
        break;
      }
    }
  }
  return memories;
}

Json entry_of(Session& session, const CallRecord& call, bool with_memories) {
  const Json ids = call.ids.empty() ? Json::array() : Json(split(call.ids, ' '));
  Json entry{{"number", call.number},       {"at", format_time(call.at)},
             {"operation", call.operation}, {"wrote", call.outcome == "ok" && writes(call.operation)},
             {"project_id", call.project},  {"client", call.client},
             {"door", call.door},           {"outcome", call.outcome},
             {"rule", call.rule},           {"ids", ids}};
  if (with_memories) {
    try {
      entry["memories"] = memories_of(session, call.project, ids.get<std::vector<std::string>>());
    } catch (const Error& error) {
      // One damaged store must not hide the calls to the others.
      if (error.code() != ErrorCode::damaged) {
        throw;
      }
      entry["memories"] = Json::array();
    }
  }
  return entry;
}

Json execute_activity(Session& session, const Arguments& arguments) {
  const LatestCalls latest =
      read_log(session, arguments.flag("all_projects"), [&](ActivityLog& log, const std::string& project) {
        return log.latest(project, arguments.integer("after").value_or(0), arguments.integer("limit").value_or(20));
      });
  Json calls = Json::array();
  for (const CallRecord& call : latest.calls) {
    calls.push_back(entry_of(session, call, arguments.flag("with_memories")));
  }
  const auto& remote = session.caller().remote;
  return {
      {"calls", std::move(calls)}, {"last", latest.last}, {"closed", remote && !remote->rights.reaches_everything()}};
}

std::string render_activity(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  std::string text =
      formatted("{:20}  {:16}  {:14}  {:8}  {:22}  IDS", "TIME", "OPERATION", "CLIENT", "OUTCOME", "RULE");
  for (const Json& call : result["calls"]) {
    text += formatted(
        "\n{}Z  {:16}  {:14}  {:8}  {:22}  {}", string_at(call, "at").substr(0, 19), string_at(call, "operation"),
        one_line(string_at(call, string_at(call, "client").empty() ? "door" : "client")), string_at(call, "outcome"),
        string_at(call, "rule"), shorten(join(call["ids"].get<std::vector<std::string>>(), " "), 48));
    text.erase(text.find_last_not_of(' ') + 1);
  }
  return result["calls"].empty() ? "No calls are recorded here." : text;
}

Json execute_usage(Session& session, const Arguments& arguments) {
  const Time since = arguments.time("since").value_or(Time());
  const CallSums sums =
      read_log(session, true, [since](ActivityLog& log, const std::string& /*project*/) { return log.sums(since); });
  struct Period {
    int64_t writes = 0;
    int64_t recalls = 0;
  };
  std::map<Time, Period> periods;
  for (const auto& [start, operation, calls] : sums.periods) {
    if (writes(operation)) {
      periods[start].writes += calls;
    } else if (operation == "recall") {
      periods[start].recalls += calls;
    }
  }
  Json result{{"periods", Json::array()}, {"tools", Json::array()}, {"clients", Json::array()}};
  for (const auto& [start, period] : periods) {
    result["periods"].push_back({{"at", format_time(start)}, {"writes", period.writes}, {"recalls", period.recalls}});
  }
  for (const auto& [operation, calls, failed, with_ids] : sums.operations) {
    if (const Operation* tool = find_operation(operation); tool != nullptr && tool->listing != Listing::command) {
      result["tools"].push_back({{"tool", operation}, {"calls", calls}, {"failed", failed}, {"with_hits", with_ids}});
    }
  }
  for (const auto& [client, calls, last] : sums.clients) {
    result["clients"].push_back({{"client", client}, {"calls", calls}, {"last_at", format_time(last)}});
  }
  return result;
}

} // namespace

Operation activity_operation() {
  return {.name = "activity",
          .description = "List the latest calls, their outcomes and the rules that decided them",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"list_memories"},
          .parameters = {{.name = "limit", .type = Type::integer, .description = "Default 20", .least = 1},
                         {"all_projects", Type::flag, "The calls of every project"},
                         {"after", Type::integer, "Only calls after the one with this number"},
                         {"with_memories", Type::flag, "In JSON, give the first memories of each call"}},
          .execute = execute_activity,
          .render = render_activity};
}

Operation usage_operation() {
  return {.name = "usage",
          .description = "Count the calls of all projects by quarter of an hour, tool and client",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"list_memories"},
          .parameters = {{"since", Type::past_time, "A UTC date, or a span such as 30d"}},
          .execute = execute_usage,
          .render = render_as_json};
}

} // namespace lumen
