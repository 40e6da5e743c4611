// audit and dismiss.
#include "base/text.hpp"
#include "memory/audit/audit.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/anchors/checkout.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

struct Section {
  std::string_view key;
  std::string_view heading;
};

constexpr std::array<Section, 5> k_sections{{{"conflicts", "Open conflicts"},
                                             {"duplicates", "Duplicates"},
                                             {"stale", "Stale anchors"},
                                             {"expired", "Expired"},
                                             {"never_recalled", "Never recalled by an agent"}}};

size_t shown_of_each(const Arguments& arguments) {
  return static_cast<size_t>(arguments.integer("limit").value_or(10));
}

// Counts an entry, and gives the place for it unless the section is full.
Json* next_entry(Json& section, const Arguments& arguments) {
  section["count"] = section["count"].get<size_t>() + 1;
  return section["shown"].size() < shown_of_each(arguments) ? &section["shown"].emplace_back() : nullptr;
}

Json plain_summary(const Located& located) {
  Json summary = summary_of(located.memory, located.collection->project);
  summary.erase("anchors");
  summary.erase("side_branch");
  return summary;
}

Json fix(std::string_view when, std::string command) {
  return {{"if", when}, {"command", std::move(command)}};
}

Json fixes_of(const Overlap& overlap) {
  const Memory& doubted = overlap.doubted.memory;
  const Memory& other = overlap.other.memory;
  const Json both = fix("both are true", formatted("lumen audit --dismiss {} {}", doubted.id, other.id));
  if (overlap.relation == Relation::duplicate) {
    return {fix("the first adds nothing", "lumen forget " + doubted.id), both};
  }
  const bool can_supersede = overlap.doubted.collection == overlap.other.collection && !says_much_more(doubted, other);
  return {fix("the first is out of date",
              can_supersede ? formatted("lumen supersede {} {}", doubted.id, other.id) : "lumen edit " + doubted.id),
          both};
}

Json execute_audit(Session& session, const Arguments& arguments) {
  Json result{{"anchored", Json::array()}};
  for (const Section& section : k_sections) {
    result[section.key] = {{"count", 0}, {"shown", Json::array()}};
  }
  const auto overlap = [&](const Overlap& found) {
    if (Json* entry =
            next_entry(result[found.relation == Relation::conflict ? "conflicts" : "duplicates"], arguments)) {
      *entry = {{"memory", plain_summary(found.doubted)},
                {"other", plain_summary(found.other)},
                {"reason", found.reason},
                {"fixes", fixes_of(found)}};
    }
  };
  const auto anchored = [&](const Located& found) {
    result["anchored"].push_back(summary_of(found.memory, found.collection->project));
  };
  const auto expired = [&](const Located& found) {
    if (Json* entry = next_entry(result["expired"], arguments)) {
      *entry = {{"memory", plain_summary(found)},
                {"reason", "expired on " + format_day(*found.memory.expires_at)},
                {"fixes",
                 {fix("it is over", "lumen forget " + found.memory.id),
                  fix("it still holds", formatted("lumen edit {} --expires-at never", found.memory.id))}}};
    }
  };
  const auto never_recalled = [&](const Located& found) {
    if (Json* entry = next_entry(result["never_recalled"], arguments)) {
      *entry = {{"memory", plain_summary(found)},
                {"fixes", Json::array({fix("it is of no use", "lumen forget " + found.memory.id)})}};
    }
  };
  const auto scope = arguments.choice<Scope>("scope", k_scope_names);
  result["audited"] = audit(session, scope, static_cast<size_t>(arguments.integer("latest").value_or(INT32_MAX)),
                            {overlap, anchored, expired, never_recalled});
  result["scopes"] = scopes_read(session, scope);
  return result;
}

void find_stale(const Site& site, const Arguments& arguments, Json& result) {
  OpenCheckout checkout(site, Effort::thorough);
  Json& anchored = result["anchored"];
  // Neighbours in this order cite one file, which is then read once.
  std::vector<Json*> by_path;
  for (Json& summary : anchored) {
    by_path.push_back(&summary);
  }
  std::ranges::sort(by_path, {},
                    [](Json* summary) { return string_at((*summary)["anchors"][0]["sightings"][0], "path"); });
  for (size_t done = 0; done < by_path.size(); ++done) {
    site.caller.progress("Checking cited files", done, by_path.size());
    check_files(*by_path[done], &checkout.inspector);
  }
  for (Json& summary : anchored) {
    if (Json* entry = has_stale_files(summary) ? next_entry(result["stale"], arguments) : nullptr) {
      const std::string id(string_at(summary, "id"));
      summary.erase("side_branch");
      *entry = {
          {"memory", std::move(summary)},
          {"fixes",
           {fix("it still holds", formatted("lumen edit {} --confirm", id)), fix("it does not", "lumen edit " + id)}}};
    }
  }
}

void check_audit(const Site& site, const Arguments& arguments, Json& result) {
  if (site.target.workspace) {
    find_stale(site, arguments, result);
  }
  result["files_not_seen"] = site.target.workspace ? 0 : result["anchored"].size();
  result.erase("anchored");
  const std::string project = arguments.has("project") ? " --project " + shell_word(arguments.text("project")) : "";
  for (const Section& section : k_sections) {
    for (Json& entry : result[section.key]["shown"]) {
      for (Json& one : entry["fixes"]) {
        one["command"].get_ref<std::string&>() += project;
      }
    }
  }
}

std::string render_entry(const Json& entry, std::string_view project) {
  std::string text = "\n" + render_summary(entry["memory"], project);
  if (entry.contains("other")) {
    text += "\n" + render_summary(entry["other"], project);
  }
  if (entry.contains("reason")) {
    text += "\n  ! " + shorten(string_at(entry, "reason"), 200);
  }
  for (const Json& one : entry["fixes"]) {
    text += formatted("\n  If {}: {}", string_at(one, "if"), string_at(one, "command"));
  }
  return text;
}

std::string render_audit(const Json& result, const Arguments& /*arguments*/, const Caller& caller) {
  std::string sections;
  for (const Section& section : k_sections) {
    const auto count = result[section.key]["count"].get<size_t>();
    const Json& shown = result[section.key]["shown"];
    sections += count == 0 ? "" : formatted("\n\n{}: {}", section.heading, count);
    for (const Json& entry : shown) {
      sections += render_entry(entry, string_at(result, "project"));
    }
    sections += shown.size() < count ? formatted("\n{} more; --limit {} shows all.", count - shown.size(), count) : "";
  }
  const auto not_seen = result["files_not_seen"].get<size_t>();
  return formatted(
      "Audited {} in {}.{}{}{}{}", count_of(result["audited"].get<size_t>(), "memory", "memories"),
      render_scopes(result), sections.empty() ? " Nothing needs attention." : "",
      not_seen == 0
          ? ""
          : formatted("\nThe files that {} cite were not checked; run this in the project's folder.", not_seen),
      render_missing_project(result, caller), sections);
}

Json execute_dismiss(Session& session, const Arguments& arguments) {
  const std::vector<std::string>& ids = arguments.list("ids");
  if (ids.size() != 2) {
    fail(ErrorCode::invalid, "give the ids of the two memories that are both true");
  }
  const auto [first, second] = dismiss(session, ids[0], ids[1]);
  session.touched = {first, second};
  return {{"dismissed", session.touched}};
}

std::string render_dismiss(const Json& result, const Arguments& /*arguments*/, const Caller& /*caller*/) {
  return formatted("Recorded that {} are both true. Audits pass over the pair until either text changes.",
                   join(result["dismissed"].get<std::vector<std::string>>(), " and "));
}

} // namespace

Operation audit_operation() {
  return {
      .name = "audit",
      .description = "Find conflicts, duplicates, and stale or unused memories",
      .effect = Effect::read,
      .listing = Listing::command,
      .follows = {"list_memories"},
      .parameters = {{.name = "scope", .type = Type::choice, .description = "Default both", .choices = k_scope_names},
                     {"limit", Type::integer, "How many of each kind to show; default 10"},
                     {.name = "latest",
                      .type = Type::integer,
                      .description = "Only this many of each scope, the last updated",
                      .least = 1}},
      .execute = execute_audit,
      .check = check_audit,
      .render = render_audit};
}

Operation dismiss_operation() {
  return {.name = "dismiss",
          .description = "Record that two memories are both true",
          .effect = Effect::change,
          .listing = Listing::command,
          .follows = {"update_memory"},
          .parameters = {{"ids", Type::list, "", Parameter::Need::required}},
          .execute = execute_dismiss,
          .render = render_dismiss};
}

} // namespace lumen
