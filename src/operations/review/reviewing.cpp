// review_list, review_approve and review_reject, which are commands and no tools.
#include "base/text.hpp"
#include "operations/replies.hpp"
#include "operations/review/entries.hpp"
#include "operations/review/queue.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr size_t k_listed_diff_lines = 30;
constexpr Parameter k_proposal_id{"id", Type::text, "A proposal's id, or the start of one", Parameter::Need::required};

Among among_of(const Arguments& arguments) {
  return arguments.has("project") ? Among::this_project : Among::all_projects;
}

Json entry_of(Session& session, const Waiting& waiting) {
  const Proposal& proposal = waiting.proposal;
  Json changes = Json::array();
  for (const ProposedChange& change : proposal.changes) {
    changes.push_back({{"action", change.action},
                       {"subject", change.subject.empty() ? Json() : Json(change.subject)},
                       {"scope", name_of(change.scope)},
                       {"base_revision", change.base},
                       {"title", change.title},
                       {"diff", change.diff}});
  }
  const std::string stale = why_stale(session, waiting);
  return {{"id", proposal.id},
          {"tool", proposal.operation},
          {"proposed_at", format_time(proposal.proposed_at)},
          {"client", proposal.author.client},
          {"branch", proposal.author.branch},
          {"project", waiting.project ? Json(waiting.project->name) : Json()},
          {"project_id", waiting.project ? Json(waiting.project->id) : Json()},
          {"scope", name_of(waiting.collection->scope())},
          {"stale", stale.empty() ? Json() : Json(stale)},
          {"changes", std::move(changes)}};
}

Json execute_review_list(Session& session, const Arguments& arguments) {
  Json proposals = Json::array();
  std::vector<std::string> unreadable;
  if (arguments.has("id")) {
    proposals.push_back(entry_of(session, find_waiting(session, among_of(arguments), arguments.text("id"))));
  } else {
    unreadable = for_each_waiting(session, among_of(arguments), "",
                                  [&](const Waiting& waiting) { proposals.push_back(entry_of(session, waiting)); });
  }
  std::ranges::stable_sort(proposals.get_ref<Json::array_t&>(), {},
                           [](const Json& proposal) { return string_at(proposal, "proposed_at"); });
  return {{"proposals", std::move(proposals)}, {"unreadable", unreadable}};
}

std::string render_review_list(const Json& result, const Arguments& arguments, const Caller& /*caller*/) {
  const Json& proposals = result["proposals"];
  std::string text;
  for (const Json& proposal : proposals) {
    text += render_proposal(proposal, arguments.has("id") ? SIZE_MAX : k_listed_diff_lines) + "\n\n";
  }
  text += proposals.empty()
              ? "Nothing waits for review."
              : formatted("{}Decide with 'lumen review approve ID' or 'lumen review reject ID'.",
                          arguments.has("id") ? "" : count_of(proposals.size(), "change waits. ", "changes wait. "));
  const auto unreadable = result["unreadable"].get<std::vector<std::string>>();
  return unreadable.empty() ? text : formatted("{}\nNot read: {}", text, one_line(join(unreadable, "; ")));
}

Json execute_approve(Session& session, const Arguments& arguments) {
  const Waiting waiting = find_waiting(session, among_of(arguments), arguments.text("id"));
  session.touched.push_back(waiting.proposal.id);
  return {{"id", waiting.proposal.id}, {"tool", waiting.proposal.operation}, {"result", approve(session, waiting)}};
}

std::string render_approve(const Json& result, const Arguments& /*arguments*/, const Caller& caller) {
  return formatted("Approved {}. {}", string_at(result, "id"),
                   operation_named(string_at(result, "tool")).render(result["result"], {}, caller));
}

Json execute_reject(Session& session, const Arguments& arguments) {
  const Waiting waiting = find_waiting(session, among_of(arguments), arguments.text("id"));
  session.touched.push_back(waiting.proposal.id);
  reject(session, waiting);
  return {{"id", waiting.proposal.id}, {"tool", waiting.proposal.operation}};
}

std::string render_reject(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  return formatted("Rejected {}; nothing was changed.", string_at(result, "id"));
}

} // namespace

std::string render_proposal(const Json& proposal, size_t lines) {
  const std::string_view id = string_at(proposal, "id");
  const std::string_view project = string_at(proposal, "project");
  const std::string_view client = string_at(proposal, "client");
  const bool is_global = proposal["scope"] == "global";
  std::string text =
      formatted("{}  {} by {} on {}, for {}{}", id, string_at(proposal, "tool"), client.empty() ? "an agent" : client,
                string_at(proposal, "proposed_at").substr(0, 10), place_name(is_global ? "" : project),
                is_global && !project.empty() ? formatted(", from project {}", project) : "");
  if (!proposal["stale"].is_null()) {
    text += formatted("\n  Out of date, so it can only be rejected: {}.", string_at(proposal, "stale"));
  }
  for (const Json& change : proposal["changes"]) {
    const std::string_view subject = string_at(change, "subject");
    const std::string_view title = string_at(change, "title");
    text += formatted("\n  {}{}{}{}{}", string_at(change, "action"), subject.empty() ? "" : " ", subject,
                      title.empty() ? "" : ": ", title);
    const std::string visible = made_harmless(string_at(change, "diff"));
    const std::vector<std::string_view> diff = split(visible, '\n');
    const size_t total = diff.size() - 1;
    for (const std::string_view line : std::span(diff).first(std::min(total, lines))) {
      text += formatted("\n    {}", line);
    }
    if (total > lines) {
      text += formatted("\n  Not shown: {}. 'lumen review show {}' has all.",
                        count_of(total - lines, "more line", "more lines"), id);
    }
  }
  return text;
}

Operation review_list_operation() {
  Parameter one = k_proposal_id;
  one.need = Parameter::Need::optional;
  return {.name = "review_list",
          .description = "List the changes that wait for review, with their diffs",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"list_memories"},
          .parameters = {one},
          .execute = execute_review_list,
          .render = render_review_list};
}

Operation review_approve_operation() {
  return {.name = "review_approve",
          .description = "Make a proposed change",
          .effect = Effect::change,
          .listing = Listing::command,
          .parameters = {k_proposal_id},
          .execute = execute_approve,
          .render = render_approve};
}

Operation review_reject_operation() {
  return {.name = "review_reject",
          .description = "Drop a proposed change",
          .effect = Effect::remove,
          .listing = Listing::command,
          .parameters = {k_proposal_id},
          .execute = execute_reject,
          .render = render_reject};
}

} // namespace lumen
