// The part of `status` on rules, the review queue and calls.
#include "base/text.hpp"
#include "operations/activity/entries.hpp"
#include "operations/review/entries.hpp"
#include "operations/review/queue.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

void add_calls(Session& session, Json& result) {
  const auto counts = read_log(session, false, [](ActivityLog& log, const std::string& id) { return log.counts(id); });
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

} // namespace lumen
