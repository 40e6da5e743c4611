// Compares the memories of a result with the project's files and branches.
#include "base/text.hpp"
#include "operations/anchors/anchors.hpp"
#include "operations/anchors/checkout.hpp"
#include "operations/entries.hpp"
#include "operations/replies.hpp"
#include "store/anchors.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

// Opens nothing until a summary needs it.
class SummaryChecker {
public:
  explicit SummaryChecker(const Site& site) : m_site(site) {}

  void check(Json& summary) {
    if (summary.contains("anchors")) {
      if (!m_checkout && is_here(summary)) {
        m_checkout.emplace(m_site, Effort::quick);
      }
      check_files(summary, is_here(summary) ? &m_checkout->inspector : nullptr);
    }
    if (summary.contains("side_branch")) {
      if (is_here(summary) && is_elsewhere(std::string(string_at(summary, "side_branch")))) {
        m_from_side_branches.push_back(&summary);
      } else {
        summary.erase("side_branch");
      }
    }
  }

  void name_predecessors() {
    if (m_from_side_branches.empty()) {
      return;
    }
    Json ids = Json::array();
    for (const Json* summary : m_from_side_branches) {
      ids.push_back(member(*summary, "id"));
    }
    const Json found = predecessors_of(std::move(ids));
    for (Json* summary : m_from_side_branches) {
      (*summary)["superseded_there"] = member(found, string_at(*summary, "id"));
    }
  }

private:
  // The call itself has succeeded by now, and must not be failed or run again for want of these.
  Json predecessors_of(Json ids) const {
    try {
      return m_site.ask("predecessors", {{"ids", std::move(ids)}})["predecessors"];
    } catch (const Error&) {
      return {};
    }
  }

  bool is_here(const Json& summary) const {
    return m_site.target.workspace && string_at(summary, "project") == m_site.target.name() &&
           !summary.contains("namesake");
  }

  bool is_elsewhere(const std::string& branch) {
    const auto& repository = m_site.target.workspace->repository;
    if (repository && m_is_elsewhere.empty()) {
      m_is_elsewhere[read_head(*repository).branch] = false;
    }
    const auto [known, is_new] = m_is_elsewhere.try_emplace(branch);
    known->second = is_new ? repository && has_branch(*repository, branch) : known->second;
    return known->second;
  }

  const Site& m_site;
  std::optional<OpenCheckout> m_checkout;
  std::map<std::string, bool> m_is_elsewhere;
  std::vector<Json*> m_from_side_branches;
};

size_t caution_bytes(const Json& entries) {
  size_t bytes = 0;
  for (const Json& entry : entries) {
    bytes += caution_line(entry).size();
  }
  return bytes;
}

// Frees that many bytes of a reply, from the last entry on: first by shortening the text at `key`, and then by dropping
// entries. Returns how many it dropped.
size_t give_way(Json& entries, std::string_view key, size_t bytes) {
  constexpr size_t least_text = 100;
  constexpr size_t least_frame = 20;
  for (auto entry = entries.rbegin(); entry != entries.rend() && bytes > 0; ++entry) {
    const std::string text(string_at(*entry, key));
    if (text.size() > least_text && text != string_at(*entry, "title")) {
      const std::string shorter = shorten(text, text.size() - std::min(bytes, text.size() - least_text));
      bytes -= std::min(bytes, text.size() - shorter.size());
      (*entry)[key] = shorter;
    }
  }
  size_t dropped = 0;
  for (; bytes > 0 && !entries.empty(); ++dropped) {
    const Json& last = entries.back();
    bytes -= std::min(bytes, least_frame + string_at(last, key).size() + cautions_of(last).size());
    entries.erase(entries.size() - 1);
  }
  return dropped;
}

size_t fit_checked(const Site& site, Json& entries) {
  if (!site.caller.is_agent() || caution_bytes(entries) == 0) {
    return 0;
  }
  size_t bytes = caution_advice(entries, site.caller).size();
  for (const Json& entry : entries) {
    bytes += render_summary(entry, site.target.name(), "weak match, supersedes the match").size() + 1;
  }
  return give_way(entries, "passage", bytes - std::min(bytes, k_entry_bytes));
}

Json execute_predecessors(Session& session, const Arguments& arguments) {
  Json predecessors = Json::object();
  for (const CollectionPtr& collection : session.readable(Scope::project)) {
    const ReadTransaction snapshot(collection->store.database());
    for (const std::string& id : arguments.list("ids")) {
      Json& list = predecessors[id] = Json::array();
      for (const std::string& old : collection->store.ids_superseded_by(id)) {
        list.push_back({{"id", old}, {"title", collection->store.find(old).value().title}});
      }
    }
  }
  return {{"predecessors", std::move(predecessors)}};
}

} // namespace

void check_files(Json& summary, Inspector* inspector) {
  Json files = Json::array();
  for (const Anchor& anchor : anchors_from_json(summary["anchors"])) {
    const auto [freshness, place] =
        inspector != nullptr ? inspector->check(anchor) : Verdict{Freshness::unchecked, anchor.place()};
    Json& file = files.emplace_back();
    file["path"] = place.path;
    file["first_line"] = place.first_line == 0 ? Json() : Json(place.first_line);
    file["last_line"] = place.first_line == 0 ? Json() : Json(place.last_line);
    file["state"] = k_freshness_names.at(static_cast<size_t>(freshness));
  }
  summary.erase("anchors");
  summary["files"] = std::move(files);
}

void check_memories(const Site& site, const Arguments& /*arguments*/, Json& result) {
  SummaryChecker checker(site);
  for (Json& part : result) {
    if (!part.is_array()) {
      checker.check(part);
      continue;
    }
    for (Json& entry : part) {
      checker.check(entry);
    }
  }
  checker.name_predecessors();
}

void check_hits(const Site& site, const Arguments& arguments, Json& result) {
  check_memories(site, arguments, result);
  if (const size_t dropped = fit_checked(site, result["hits"])) {
    result["left_out"] = result["left_out"].get<size_t>() + dropped;
  }
}

void check_page(const Site& site, const Arguments& arguments, Json& result) {
  check_memories(site, arguments, result);
  if (fit_checked(site, result["memories"]) > 0) {
    result["next_offset"] = result["offset"].get<size_t>() + result["memories"].size();
  }
}

void check_brief(const Site& site, const Arguments& arguments, Json& result) {
  if (!result.contains("memories")) {
    return;
  }
  check_memories(site, arguments, result);
  Json& entries = result["memories"];
  const size_t added = caution_bytes(entries) + caution_advice(entries, site.caller).size();
  const size_t dropped = give_way(entries, "gist", added - std::min(added, result["spare_bytes"].get<size_t>()));
  result["left_out"] = result["left_out"].get<size_t>() + dropped;
  result.erase("spare_bytes");
}

Operation predecessors_operation() {
  return {.name = "predecessors",
          .description = "The memories that each of these superseded",
          .effect = Effect::read,
          .listing = Listing::command,
          .follows = {"recall"},
          .parameters = {{"ids", Type::list, "", Parameter::Need::required}},
          .execute = execute_predecessors,
          .render = render_as_json};
}

} // namespace lumen
