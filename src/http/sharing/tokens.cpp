#include "http/sharing/tokens.hpp"

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "http/secrets.hpp"
#include "store/catalog.hpp"

namespace lumen::http {

void check_token_name(std::string_view name) {
  const std::string lower = to_lower_ascii(name);
  if (name.empty() || name.size() > 40 ||
      lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789._-@") != std::string::npos) {
    fail(ErrorCode::invalid, "a token's name is 1 to 40 letters, digits and . _ - @, such as work-laptop");
  }
  if (lower == k_startup_token_name) {
    fail(ErrorCode::invalid, "the name {} stands for the token that a server is started with", quote(name));
  }
}

std::string checked_token(std::string_view token) {
  token = trim(token);
  const auto is_visible = [](char byte) { return byte > ' ' && byte <= '~'; };
  if (token.empty() || token.size() > 1000 || !std::ranges::all_of(token, is_visible)) {
    fail(ErrorCode::invalid, "a token is 1 to 1000 ASCII characters on one line, without spaces");
  }
  return std::string(token);
}

Tokens::Tokens(FolderFlags folders, Environment environment)
    : m_folders(std::move(folders)), m_environment(std::move(environment)) {}

TokenTable& Tokens::table() {
  if (!m_table || is_outdated(m_settings) || m_table->database().is_stale()) {
    m_table.reset();
    m_settings = load_settings(m_environment, m_folders);
    create_private_folders(m_settings.data_dir);
    m_table.emplace(m_settings.data_dir / k_catalog_name);
  }
  return *m_table;
}

std::vector<TokenRecord> Tokens::all() {
  const std::lock_guard lock(m_mutex);
  return table().all();
}

std::optional<TokenRecord> Tokens::find(std::string_view digest) {
  const std::lock_guard lock(m_mutex);
  return table().find(digest);
}

std::string Tokens::add(std::string_view name, const Rights& rights) {
  check_token_name(name);
  std::string token = new_secret("lumen_");
  const std::lock_guard lock(m_mutex);
  if (!table().add(sha256_of(token), {std::string(name), rights, system_time()})) {
    fail(ErrorCode::refused, "there is a token {} already; revoke it first, or choose another name", quote(name));
  }
  return token;
}

void Tokens::revoke(std::string_view name) {
  const std::lock_guard lock(m_mutex);
  if (!table().remove(name)) {
    std::vector<std::string> names;
    for (TokenRecord& token : table().all()) {
      names.push_back(std::move(token.name));
    }
    // What was typed may be the token itself, so it is not repeated.
    fail(ErrorCode::not_found, "no token has that name{}",
         names.empty() ? "" : "; the names are " + shorten(join(names, ", "), 1000));
  }
}

} // namespace lumen::http
