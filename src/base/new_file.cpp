#include "base/new_file.hpp"

#include "base/ids.hpp"
#include "base/relocation.hpp"

namespace lumen {

NewFile::NewFile(const Path& path) : m_path(path) {
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (!fs::exists(status) || fs::is_regular_file(status)) {
    m_path = fs::exists(status) ? fs::canonical(path) : path;
    m_temporary = m_path.parent_path() / random_id(".lumen-");
  }
  if (m_temporary.empty() || create_private_file(m_temporary)) {
    m_stream.open(m_temporary.empty() ? m_path : m_temporary, std::ios::binary);
  }
  if (!m_stream.is_open()) {
    fail_with_errno("write", to_utf8(path));
  }
  if (fs::exists(status)) {
    fs::permissions(m_temporary, status.permissions(), missing);
  }
}

NewFile::~NewFile() {
  m_stream.close();
  std::error_code gone;
  fs::remove(m_temporary, gone);
}

void NewFile::write(std::string_view bytes) {
  if (!m_stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
    fail_with_errno("write", to_utf8(m_path));
  }
}

void NewFile::commit(Sync sync) {
  m_stream.close();
  if (!m_stream) {
    fail_with_errno("write", to_utf8(m_path));
  }
  if (!m_temporary.empty() && sync == Sync::yes) {
    sync_file(m_temporary);
    rename_durably(m_temporary, m_path);
  } else if (!m_temporary.empty()) {
    fs::rename(m_temporary, m_path);
  }
}

} // namespace lumen
