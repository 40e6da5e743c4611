#include "store/tokens.hpp"

#include "base/text.hpp"
#include "store/schema.hpp"

namespace lumen {
namespace {

constexpr std::string_view k_all_projects = "*";

TokenRecord token_in(const SqlStatement& row) {
  TokenRecord token{row.text(1), {row.integer(3) != 0, row.integer(4) != 0, row.integer(5) != 0}, row.time(2)};
  if (row.view(6) != k_all_projects) {
    const auto ids = split(row.view(6), ' ');
    token.rights.projects.emplace(ids.begin(), ids.end());
  }
  return token;
}

} // namespace

TokenTable::TokenTable(const Path& catalog_file) : m_database(catalog_file, catalog_migrations()) {}

std::vector<TokenRecord> TokenTable::all() {
  std::vector<TokenRecord> tokens;
  for (SqlStatement row = m_database.query("SELECT * FROM tokens ORDER BY name"); row.step();) {
    tokens.push_back(token_in(row));
  }
  return tokens;
}

std::optional<TokenRecord> TokenTable::find(std::string_view digest) {
  SqlStatement row = m_database.query("SELECT * FROM tokens WHERE digest = ?", digest);
  return row.step() ? std::optional(token_in(row)) : std::nullopt;
}

bool TokenTable::add(std::string_view digest, const TokenRecord& token) {
  const Rights& rights = token.rights;
  WriteTransaction transaction(m_database);
  const int64_t added = m_database.run("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?)", digest, token.name,
                                       token.created_at, rights.is_owner, rights.may_write, rights.has_global,
                                       rights.projects ? join(*rights.projects, " ") : std::string(k_all_projects));
  transaction.commit();
  return added > 0;
}

bool TokenTable::remove(std::string_view name) {
  WriteTransaction transaction(m_database);
  const int64_t removed = m_database.run("DELETE FROM tokens WHERE name = ?", name);
  transaction.commit();
  return removed > 0;
}

} // namespace lumen
