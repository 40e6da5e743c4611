#pragma once

#include "base/files.hpp"

namespace lumen::http {

// The secret that the dashboard's API asks for. It is kept in a file that only the user can read, so that a browser
// that has had it once is let in after a restart. Removing the file locks every browser out.
class DashboardKey {
public:
  explicit DashboardKey(const Path& folder);

  // Makes one if there is none.
  std::string secret() const;

  bool fits(std::string_view given) const;

  // A stand-in for the secret that works once, within two minutes: for a link that others could see.
  std::string new_ticket() const;
  bool redeem(std::string_view ticket) const;

  // Whoever serves a dashboard with this key on a port holds a lock on this file.
  Path lock_file(int port) const;

private:
  Path m_folder;
};

} // namespace lumen::http
