#pragma once

#include "base/settings.hpp"
#include "store/tokens.hpp"

#include <mutex>

namespace lumen::http {

// The tokens of a data folder. Nothing is cached, so a revocation by another process counts from the next look-up.
// Follows the data folder when it moves, and is safe to call from any thread.
class Tokens {
public:
  Tokens(FolderFlags folders, Environment environment);

  std::vector<TokenRecord> all();
  std::optional<TokenRecord> find(std::string_view digest);

  // Returns the token itself, which cannot be had again. Throws if the name is taken or is not a plain word.
  std::string add(std::string_view name, const Rights& rights);

  // Throws if there is none of that name.
  void revoke(std::string_view name);

private:
  TokenTable& table();

  FolderFlags m_folders;
  Environment m_environment;
  std::mutex m_mutex;
  Settings m_settings;
  std::optional<TokenTable> m_table;
};

// The name of the token that a server is started with, which no stored one may have.
inline constexpr std::string_view k_startup_token_name = "startup";

void check_token_name(std::string_view name);

// Trimmed. Throws if it could not be sent in a header.
std::string checked_token(std::string_view token);

} // namespace lumen::http
