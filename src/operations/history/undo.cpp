#include "memory/history/undo.hpp"

#include "base/text.hpp"
#include "memory/documents/names.hpp"
#include "memory/history/revisions.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/history/entries.hpp"
#include "operations/replies.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

// With "the last" made into an id, so that a confirmation can name what its preview showed.
ChangeFilter chosen_changes(Session& session, const Arguments& arguments) {
  const auto id = [&](std::string_view name) { return to_lower_ascii(trim(arguments.text(name))); };
  ChangeFilter filter{id("change"), id("run"), arguments.text("client"), "", arguments.time("since")};
  const std::array ways{!filter.change.empty(), !filter.run.empty(), !filter.client.empty(), arguments.flag("import")};
  const auto given = std::ranges::count(ways, true);
  if (given > 1) {
    fail(ErrorCode::invalid, "give one of --change, --run, --client and --import");
  }
  if (filter.run.empty() && filter.client.empty() && (filter.since || arguments.flag("all_projects"))) {
    fail(ErrorCode::invalid, "--since and --all-projects go with --client or --run");
  }
  const auto last = [&](std::string_view door, std::string_view what) {
    // On a shared server, the last change of all is as likely a teammate's.
    const Caller& caller = session.caller();
    const auto change = last_change(session, {.client = caller.remote ? caller.client : "", .door = std::string(door)});
    if (!change) {
      fail(ErrorCode::not_found, "there is no {} to undo in {}", what, place_name(session.target().name()));
    }
    return *change;
  };
  if (filter.run == "last") {
    filter.run = last(name_of(Door::mcp), "change by an agent").author.run;
  } else if (arguments.flag("import")) {
    filter.change = last(name_of(Door::import), "import").id;
  } else if (given == 0) {
    filter.change = last("", "change").id;
  }
  return filter;
}

Json step_entry(const UndoStep& step) {
  Store& store = step.collection->store;
  const Memory memory = store.find(step.id).value_or(Memory());
  const Memory before = revision_of(store, memory, step.latest).memory;
  const Memory after = step.target == 0 ? before : revision_of(store, memory, step.target).memory;
  Json entry = summary_of(after, (step.destination ? step.destination : step.collection)->project);
  entry["revision"] = step.target;
  entry["moves"] = step.destination != nullptr;
  entry["former_state"] = name_of(before.state);
  entry["state"] = name_of(step.target == 0              ? State::trashed
                           : after.state == State::moved ? State::active
                                                         : after.state);
  return entry;
}

std::string describe_choice(const ChangeFilter& filter) {
  return !filter.change.empty() ? "change " + quote(filter.change)
         : !filter.run.empty()  ? "run " + quote(filter.run)
                                : "client " + quote(filter.client);
}

// The call itself is ruled on by one project. A change can wait for review only there.
void spare_what_other_projects_guard(Session& session, UndoPlan& plan) {
  const auto is_guarded = [&session](const CollectionPtr& collection) {
    const auto& own = session.target().project;
    const auto project = collection ? collection->project : std::nullopt;
    return project && (!own || own->id != project->id) &&
           (!may_read(session, "get_memory", project) ||
            decide(operation_named("undo"), session.caller(), session.library().settings(), {.project = project})
                    .permission != Permission::allow);
  };
  const auto spare = [&plan](const std::string& id) {
    plan.spared.push_back({id, "the rules of its project do not allow this"});
    return true;
  };
  std::erase_if(plan.steps, [&](const UndoStep& step) {
    return (is_guarded(step.collection) || is_guarded(step.destination)) && spare(step.id);
  });
  std::erase_if(plan.documents,
                [&](const DocumentUndo& step) { return is_guarded(step.collection) && spare(step.earlier.name); });
}

Json execute_undo(Session& session, const Arguments& arguments) {
  session.check_may_write(session.default_scope());
  const ChangeFilter filter = chosen_changes(session, arguments);
  const bool is_last = !filter.change.empty() && !arguments.has("change") && !arguments.flag("import");
  // An id is found wherever it wrote. A client's name is in every project, so that takes a flag.
  UndoPlan plan =
      plan_undo(session, filter,
                (filter.client.empty() && !is_last) || arguments.flag("all_projects") ? UndoReach::all_projects
                                                                                      : UndoReach::here);
  if (plan.memories == 0) {
    fail(ErrorCode::not_found, "{} wrote nothing{}; 'lumen history' lists the changes, with their runs and clients",
         describe_choice(filter),
         filter.since            ? " since then"
         : filter.client.empty() ? ""
                                 : " here");
  }
  if (session.caller().is_bound()) {
    spare_what_other_projects_guard(session, plan);
  }
  Json result;
  const std::vector<LoggedChange> latest = recent_changes(own_and_global(session), filter, 1);
  if (!latest.empty()) {
    result["latest"] = authorship_of(latest[0].change.author, latest[0].change.id, latest[0].change.time);
  }
  const bool is_applied = !arguments.flag("dry_run") && (!plan.steps.empty() || !plan.documents.empty());
  result["undo"] = is_applied ? Json(carry_out(session, plan)) : Json();
  result["undone"] = is_applied;
  result["change"] = filter.change.empty() ? Json() : Json(filter.change);
  result["run"] = filter.run.empty() ? Json() : Json(filter.run);
  result["client"] = filter.client.empty() ? Json() : Json(filter.client);
  result["count"] = plan.steps.size() + plan.documents.size();
  result["spared_count"] = plan.spared.size();
  result["memories"] = result["spared"] = Json::array();
  for (const UndoStep& step : std::span(plan.steps).first(std::min(plan.steps.size(), k_most_previewed))) {
    result["memories"].push_back(step_entry(step));
    session.touched.push_back(step.id);
  }
  result["documents"] = Json::array();
  for (const DocumentUndo& step : plan.documents) {
    const StoredDocument& earlier = step.earlier;
    result["documents"].push_back({{"label", label_of(earlier.kind, earlier.name)}, {"revision", earlier.revision}});
  }
  for (const auto& [id, reason] : std::span(plan.spared).first(std::min(plan.spared.size(), k_most_previewed))) {
    result["spared"].push_back({{"id", id}, {"reason", reason}});
  }
  return result;
}

std::string render_step(const Json& step, std::string_view project) {
  const int revision = step["revision"].get<int>();
  std::string what = revision == 0 ? "to the trash" : formatted("back to revision {}", revision);
  if (revision > 0 && step["state"] != step["former_state"]) {
    what += formatted(", {} again", step["state"] == "active" ? "current" : string_at(step, "state"));
  }
  return formatted("\n  [{}] {}: {}{}", string_at(step, "id"), shorten(string_at(step, "title"), 80), what,
                   step["moves"] == true || string_at(step, "project") != project ? ", in " + place_of(step) : "");
}

std::string render_undo(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  const Json& latest = member(result, "latest");
  const std::string subject = !result["run"].is_null() ? formatted("what run {} wrote", string_at(result, "run"))
                              : !result["client"].is_null()
                                  ? formatted("what {} wrote", one_line(string_at(result, "client")))
                              : latest.is_null() ? formatted("change {}", string_at(result, "change"))
                                                 : formatted("the {} of {}",
                                                             is_undo(string_at(latest, "change")) ? "undo"
                                                             : latest["door"] == "import"         ? "import"
                                                                                                  : "change",
                                                             render_authorship(latest));
  const Json& documents = result["documents"];
  const auto count = result["count"].get<size_t>() - documents.size();
  const auto spared = result["spared_count"].get<size_t>();
  std::string text = result["count"] == 0
                         ? formatted("Nothing {} to undo of {}.", spared > 0 ? "is safe" : "is left", subject)
                         : formatted("{} {}{}:", result["undone"] == true ? "Undid" : "Would undo", subject,
                                     count == 0 ? "" : ", in " + count_of(count, "memory", "memories"));
  const auto and_more = [](size_t all) {
    return all > k_most_previewed ? formatted("\n  and {} more", all - k_most_previewed) : "";
  };
  for (const Json& step : result["memories"]) {
    text += render_step(step, string_at(result, "project"));
  }
  text += and_more(count);
  for (const Json& document : documents) {
    text += formatted("\n  {}: {}", string_at(document, "label"),
                      document["revision"] == 0 ? "removed" : "back to revision " + document["revision"].dump());
  }
  text += spared > 0 ? "\nLeft in place, wholly or in part:" : "";
  for (const Json& entry : result["spared"]) {
    text += formatted("\n  [{}] {}", string_at(entry, "id"), string_at(entry, "reason"));
  }
  text += and_more(spared);
  return result["undone"] == true
             ? formatted("{}\nTo take this back: lumen undo --change {}", text, string_at(result, "undo"))
             : text;
}

} // namespace

Operation undo_operation() {
  return {.name = "undo",
          .description = "Take back the last change, or all that a run, client or import wrote",
          .effect = Effect::change,
          .listing = Listing::command,
          .is_repeatable = false,
          .follows = {"update_memory", "forget"},
          .parameters = {{"change", Type::text, "A change's id, from 'lumen history'"},
                         {"run", Type::text, "The id of one run of an agent, or 'last'"},
                         {"client", Type::text, "A client's or token's name"},
                         {"import", Type::flag, "The last import"},
                         {"since", Type::past_time, "With --client or --run: UTC date or 2h"},
                         {"all_projects", Type::flag, "With --client: in every project"},
                         {"dry_run", Type::flag, "Only show what would change"}},
          .execute = execute_undo,
          .check = check_memories,
          .render = render_undo};
}

} // namespace lumen
