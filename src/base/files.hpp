#pragma once

#include "base/filesystem.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace lumen {

using Path = fs::path;

// Paths are UTF-8 everywhere outside of Path. On Windows, Path's own conversions are not.
Path to_path(std::string_view utf8);
std::string to_utf8(const Path& path);

// With forward slashes on every system.
std::string to_generic_utf8(const Path& path);

// Whether the path is the folder or lies under it, by their names alone. Resolve links in both first.
bool is_inside(const Path& path, const Path& folder);

// Throws "cannot VERB SUBJECT: " and the cause that errno names.
[[noreturn]] void fail_with_errno(std::string_view verb, std::string_view subject);

// These three answer false where std::filesystem would throw.
bool path_exists(const Path& path);
bool is_folder(const Path& path);
bool is_same_file(const Path& a, const Path& b);

// Differs whenever the file does. Absent while the file is so new that a second write could leave its time the same.
std::optional<uint64_t> file_stamp(const Path& file);

// The file's bytes, or nullopt if it does not exist. Throws if it is no regular file or is over `limit` bytes.
std::optional<std::string> read_file(const Path& path, size_t limit = size_t{64} << 20U);

// Writes beside the file, syncs and renames, so that a reader or a crash sees the old content or the new. Follows
// symbolic links. An existing file keeps its mode; a new one gets `mode`.
void replace_file(const Path& path, std::string_view content, fs::perms mode = fs::perms(0600));

// An empty one, readable by the user alone from its first moment. Returns false and sets errno if that fails.
bool create_private_file(const Path& path);

// Creates the folder and those above it, each readable by the user alone, and makes their names durable.
void create_private_folders(const Path& folder);

// Stays the same when a file is renamed, and differs for a new file at the same path. Empty if the system cannot tell.
std::string file_identity(const Path& path);

// The kind of file system, such as "nfs", if it is one that SQLite's shared memory and locks do not work on.
std::optional<std::string> network_filesystem(const Path& path);

// An advisory lock between processes, released by the system if its holder dies. Never lock a database file with it.
class FileLock {
public:
  // Does not wait. Creates the file if need be.
  explicit FileLock(const Path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  bool is_held() const { return m_handle != -1; }

private:
  intptr_t m_handle = -1;
};

} // namespace lumen
