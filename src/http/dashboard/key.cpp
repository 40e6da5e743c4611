#include "http/dashboard/key.hpp"

#include "base/digest.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "http/secrets.hpp"

namespace lumen::http {
namespace {

constexpr std::chrono::minutes k_ticket_life(2);

std::string read_secret(const Path& file) {
  return std::string(trim(read_file(file).value_or("")));
}

// Comparing digests tells nothing of a secret, however long the comparison takes.
bool file_holds(const Path& file, std::string_view given) {
  return !given.empty() && sha256_of(given) == sha256_of(read_secret(file));
}

std::string write_secret(const Path& file) {
  std::string secret = new_secret("");
  create_private_folders(file.parent_path());
  replace_file(file, secret + "\n");
  return secret;
}

} // namespace

DashboardKey::DashboardKey(const Path& folder) : m_folder(folder / "dashboard") {}

std::string DashboardKey::secret() const {
  const std::string kept = read_secret(m_folder / "key");
  return kept.empty() ? write_secret(m_folder / "key") : kept;
}

bool DashboardKey::fits(std::string_view given) const {
  return file_holds(m_folder / "key", given);
}

std::string DashboardKey::new_ticket() const {
  return write_secret(m_folder / "ticket");
}

bool DashboardKey::redeem(std::string_view ticket) const {
  const Path file = m_folder / "ticket";
  std::error_code gone;
  return file_holds(file, ticket) &&
         fs::last_write_time(file, gone) > fs::file_time_type::clock::now() - k_ticket_life && fs::remove(file, gone);
}

Path DashboardKey::lock_file(int port) const {
  create_private_folders(m_folder);
  return m_folder / formatted("port-{}.lock", port);
}

} // namespace lumen::http
