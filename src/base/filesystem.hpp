#pragma once

#include <filesystem>

#ifdef _WIN32
// MinGW's library sees neither links nor junctions, and keeps a file's time only to the second. These ask Windows, and
// hide the standard functions of the same names.
namespace lumen::fs {

using namespace std::filesystem;

// These also give each name its spelling on disk. A path that leads to a network share is only made absolute.
path canonical(const path& file, std::error_code& error);
path canonical(const path& file);
path weakly_canonical(const path& file, std::error_code& error);
path weakly_canonical(const path& file);

// A junction counts as a symbolic link.
file_status symlink_status(const path& file, std::error_code& error);
file_status symlink_status(const path& file);
bool is_symlink(const path& file);

// The end of the chain of links.
path read_symlink(const path& file);

file_time_type last_write_time(const path& file, std::error_code& error);
void last_write_time(const path& file, file_time_type time, std::error_code& error);

} // namespace lumen::fs
#else
namespace lumen {
namespace fs = std::filesystem;
} // namespace lumen
#endif

namespace lumen {

// In place of the entry's own is_symlink, which is blind on Windows.
inline bool is_link(const fs::directory_entry& entry) {
#ifdef _WIN32
  return fs::is_symlink(entry.path());
#else
  std::error_code gone;
  return entry.is_symlink(gone);
#endif
}

} // namespace lumen
