#include "store/review/proposals.hpp"

#include "base/arguments_json.hpp"
#include "base/format.hpp"
#include "base/ids.hpp"
#include "store/columns.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

Json json_of_changes(std::span<const ProposedChange> changes) {
  Json list = Json::array();
  for (const ProposedChange& change : changes) {
    list.push_back({{"action", change.action},
                    {"subject", change.subject},
                    {"scope", name_of(change.scope)},
                    {"base", change.base},
                    {"title", change.title},
                    {"diff", change.diff}});
  }
  return list;
}

ProposedChange change_from(const Json& change) {
  const auto text = [&](std::string_view key) { return std::string(string_at(change, key)); };
  return {.action = text("action"),
          .subject = text("subject"),
          .scope = from_name<Scope>(k_scope_names, text("scope")).value_or(Scope::project),
          .base = change.at("base").get<int>(),
          .title = text("title"),
          .diff = text("diff")};
}

} // namespace

std::string Proposals::add(const Proposal& proposal) {
  const std::string arguments = dump_json(json_of(proposal.arguments));
  std::string essence = formatted("{} {} {}", proposal.operation, proposal.project, arguments);
  for (const ProposedChange& change : proposal.changes) {
    essence += formatted(" {} {}", change.subject, change.base);
  }
  const uint64_t fingerprint = stable_hash(essence);
  if (SqlStatement same =
          m_database.query("SELECT id FROM proposals WHERE fingerprint = ? AND arguments = ?", fingerprint, arguments);
      same.step()) {
    return same.text(0);
  }
  const Author& author = proposal.author;
  m_database.run("INSERT INTO proposals VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", proposal.id, fingerprint,
                 proposal.proposed_at, proposal.operation, proposal.project, proposal.folder, author.client,
                 author.door, author.branch, author.commit, author.run, dump_json(json_of_changes(proposal.changes)),
                 arguments);
  return proposal.id;
}

bool Proposals::remove(std::string_view id) {
  return m_database.run("DELETE FROM proposals WHERE id = ?", id) != 0;
}

std::vector<std::string> Proposals::ids_starting_with(std::string_view start) {
  return texts_of(
      m_database.query("SELECT id FROM proposals WHERE id >= ?1 AND id < ?1 || '~' ORDER BY number", start));
}

std::optional<Proposal> Proposals::find(std::string_view id) {
  SqlStatement row = m_database.query("SELECT proposed_at, operation, project, folder, client, door, branch, "
                                      "git_commit, run, changes, arguments FROM proposals WHERE id = ?",
                                      id);
  if (!row.step()) {
    return std::nullopt;
  }
  Proposal proposal{.id = std::string(id),
                    .proposed_at = row.time(0),
                    .operation = row.text(1),
                    .project = row.text(2),
                    .folder = row.text(3),
                    .author = {row.text(4), row.text(5), row.text(6), row.text(7), row.text(8)},
                    .arguments = arguments_from(parse_json(row.view(10)))};
  for (const Json& change : parse_json(row.view(9))) {
    proposal.changes.push_back(change_from(change));
  }
  return proposal;
}

size_t Proposals::count() {
  return static_cast<size_t>(m_database.number("SELECT count(*) FROM proposals"));
}

size_t Proposals::count_from(std::string_view project) {
  return static_cast<size_t>(m_database.number("SELECT count(*) FROM proposals WHERE project = ?", project));
}

} // namespace lumen
