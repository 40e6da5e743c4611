// What the activity log shows: the `activity` command, and the part of `status` on rules and calls.
#include "base/text.hpp"
#include "operations/review/entries.hpp"
#include "operations/review/queue.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

// Reads the log of the session's project, or outside any, of all. A folder that is no project yet has none.
template <typename Read>
auto read_log(Session& session, Read read) {
  const Target& target = session.target();
  ActivityLog* log = target.project || !target.exists() ? session.library().activity() : nullptr;
  const std::string project = target.project ? target.project->id : "";
  return log != nullptr ? read(*log, project) : decltype(read(*log, project))();
}

void add_calls(Session& session, Json& result) {
  const auto counts = read_log(session, [](ActivityLog& log, const std::string& id) { return log.counts(id); });
  const std::vector<std::string> tools = permission_keys();
  Time first = Time::max();
  for (const CallCount& count : counts) {
    if (std::ranges::count(tools, count.operation) == 0) {
      continue;
    }
    first = std::min(first, count.first);
    result["calls"][count.operation][count.outcome] = count.calls;
    if (count.operation == "recall" && count.outcome == "ok") {
      result["recall"] = {{"answered", count.calls},
                          {"with_hits", count.with_ids},
                          {"hit_rate", static_cast<double>(count.with_ids) / static_cast<double>(count.calls)}};
    }
  }
  result["calls_since"] = first == Time::max() ? Json() : Json(format_time(first));
}

std::string render_calls(const Json& calls) {
  std::vector<std::pair<int64_t, std::string>> tools;
  for (const auto& [tool, outcomes] : calls.items()) {
    int64_t total = 0;
    std::vector<std::string> others;
    for (const auto& [outcome, count] : outcomes.items()) {
      total += count.get<int64_t>();
      if (outcome != "ok") {
        others.push_back(formatted("{} {}", count.get<int64_t>(), outcome == "error" ? "failed" : outcome));
      }
    }
    tools.emplace_back(-total,
                       formatted("{} {}{}", tool, total, others.empty() ? "" : " (" + join(others, ", ") + ")"));
  }
  std::ranges::sort(tools);
  std::vector<std::string> parts;
  std::ranges::transform(tools, std::back_inserter(parts), [](const auto& tool) { return tool.second; });
  return join(parts, ", ");
}

Json execute_activity(Session& session, const Arguments& arguments) {
  const int limit = arguments.integer("limit").value_or(20);
  Json calls = Json::array();
  for (const CallRecord& call :
       read_log(session, [&](ActivityLog& log, const std::string& id) { return log.latest(id, limit); })) {
    calls.push_back({{"at", format_time(call.at)},
                     {"operation", call.operation},
                     {"project_id", call.project},
                     {"client", call.client},
                     {"door", call.door},
                     {"outcome", call.outcome},
                     {"rule", call.rule},
                     {"ids", call.ids.empty() ? Json::array() : Json(split(call.ids, ' '))}});
  }
  return {{"calls", std::move(calls)}};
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

} // namespace

Json oversight_of(Session& session) {
  Json result{{"paused", false},   {"permissions", Json::object()}, {"waiting", count_waiting(session)},
              {"recall", nullptr}, {"calls", Json::object()},       {"calls_since", nullptr}};
  // Neither a mistake in the rules nor a damaged log may hide the rest of the status.
  try {
    add_calls(session, result);
    result["paused"] = decide("remember", session).source == Ruling::Source::paused;
    for (const Operation& tool : all_operations()) {
      const Ruling ruling = permission_of(tool, session.library().settings(), session.target());
      if (tool.listing != Listing::command && ruling.permission != tool.usual) {
        result["permissions"][tool.name] = name_of(ruling.permission);
      }
    }
  } catch (const Error& error) {
    result["problem"] = error.what();
  }
  return result;
}

std::string render_oversight(const Json& result) {
  std::string text = result["paused"] == true ? "\nPaused   nothing is saved or recalled here" : "";
  std::vector<std::string> rules;
  for (const auto& [tool, permission] : result["permissions"].items()) {
    rules.push_back(formatted("{} {}", tool, permission.get<std::string>()));
  }
  text += rules.empty() ? "" : "\nRules    " + join(rules, ", ");
  if (const auto waiting = result["waiting"].get<size_t>(); waiting > 0) {
    text += formatted("\nReview   {} for 'lumen review'", count_of(waiting, "change waits", "changes wait"));
  }
  if (!result["calls"].empty()) {
    text += formatted("\nCalls    since {}: {}", string_at(result, "calls_since").substr(0, 10),
                      render_calls(result["calls"]));
  }
  if (const Json& recall = result["recall"]; !recall.is_null()) {
    text += formatted("\nRecall   found something in {} of {} ({:.0f}%)", recall["with_hits"].get<int64_t>(),
                      count_of(recall["answered"].get<size_t>(), "search", "searches"),
                      100 * recall["hit_rate"].get<double>());
  }
  return result.contains("problem") ? formatted("{}\nProblem  {}", text, one_line(string_at(result, "problem"))) : text;
}

Operation activity_operation() {
  return {.name = "activity",
          .description = "List the latest calls, their outcomes and the rules that decided them",
          .effect = Effect::read,
          .listing = Listing::command,
          .parameters = {{.name = "limit", .type = Parameter::Type::integer, .description = "Default 20", .least = 1}},
          .execute = execute_activity,
          .render = render_activity};
}

} // namespace lumen
