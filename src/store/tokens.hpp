#pragma once

#include "lumen/remote.hpp"
#include "store/database.hpp"

namespace lumen {

// All that is kept of a token, beside its digest.
struct TokenRecord {
  std::string name;
  Rights rights;
  Time created_at{};
};

// The catalog's table of tokens. Each change is on disk when it returns.
class TokenTable {
public:
  explicit TokenTable(const Path& catalog_file);

  Database& database() { return m_database; }

  std::vector<TokenRecord> all();
  std::optional<TokenRecord> find(std::string_view digest);

  // Both return false if there was nothing to do: the name is taken, or unknown.
  bool add(std::string_view digest, const TokenRecord& token);
  bool remove(std::string_view name);

private:
  Database m_database;
};

} // namespace lumen
