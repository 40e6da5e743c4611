// Modes have no counterpart here: a file inherits its folder's access list, which under the user's profile is private.
#include "base/files.hpp"
#include "base/ids.hpp"
#include "base/relocation.hpp"
#include "base/wide_windows.hpp"

#include <array>
#include <fstream>

namespace lumen {
namespace {

// A virus scanner or a reader may have the target open for a moment.
bool move_over(const Path& from, const Path& to) {
  for (int attempt = 0; MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) == 0;
       ++attempt) {
    if (const DWORD cause = GetLastError();
        attempt == 50 || (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION)) {
      return false;
    }
    Sleep(20);
  }
  return true;
}

} // namespace

void replace_file(const Path& path, std::string_view content, fs::perms /*mode*/) {
  const std::wstring real = final_name(path);
  const Path target = real.empty() ? path : Path(real);
  const Path temporary = Path(target) += random_id(".lumen-");
  Handle file(CreateFileW(temporary.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr));
  const bool is_written = file.is_open() && write_fully(file.get(), content) && FlushFileBuffers(file.get()) != 0;
  const DWORD write_failure = GetLastError();
  file.reset();
  if (!is_written || !move_over(temporary, target)) {
    const DWORD cause = is_written ? GetLastError() : write_failure;
    DeleteFileW(temporary.c_str());
    fail_with_code(cause, "write", to_utf8(path));
  }
}

void rename_durably(const Path& from, const Path& to) {
  if (!move_over(from, to)) {
    const DWORD cause = GetLastError();
    fail_with_code(cause, "write", to_utf8(to));
  }
}

void sync_file(const Path& path) {
  const Handle file(CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr));
  if (FlushFileBuffers(file.get()) == 0) {
    const DWORD cause = GetLastError();
    fail_with_code(cause, "write", to_utf8(path));
  }
}

void check_deletable(const Path& path) {
  if (const Handle file(open_for_attributes(path, DELETE));
      !file.is_open() && GetLastError() == ERROR_SHARING_VIOLATION) {
    fail(ErrorCode::busy,
         "{} is in use, and Windows cannot delete it. Quit your agents and the dashboard, then try again",
         to_utf8(path));
  }
}

// SQLite uses handles, of which a process may have millions.
void allow_many_open_files() {}

bool create_private_file(const Path& path) {
  return std::ofstream(path).is_open();
}

void create_private_folders(const Path& folder) {
  std::error_code error;
  if (!folder.empty() && !fs::create_directories(folder, error) && !is_folder(folder)) {
    fail(ErrorCode::system, "cannot create the folder {}: {}", to_utf8(folder), error.message());
  }
}

std::string file_identity(const Path& path) {
  const Handle file(open_for_attributes(path));
  BY_HANDLE_FILE_INFORMATION info{};
  return file.is_open() && GetFileInformationByHandle(file.get(), &info) != 0
             ? formatted("{}.{}:{}.{}", info.nFileIndexHigh, info.nFileIndexLow, info.ftCreationTime.dwHighDateTime,
                         info.ftCreationTime.dwLowDateTime)
             : "";
}

// Shares, mapped drives and \\wsl$ are all remote drives.
std::optional<std::string> network_filesystem(const Path& path) {
  std::array<wchar_t, MAX_PATH + 1> volume{};
  return GetVolumePathNameW(path.c_str(), volume.data(), MAX_PATH) != 0 && GetDriveTypeW(volume.data()) == DRIVE_REMOTE
             ? std::optional<std::string>("a remote drive")
             : std::nullopt;
}

FileLock::FileLock(const Path& path) {
  Handle file(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, k_share_all, nullptr, OPEN_ALWAYS,
                          FILE_ATTRIBUTE_NORMAL, nullptr));
  OVERLAPPED start{};
  if (file.is_open() &&
      LockFileEx(file.get(), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &start) != 0) {
    m_handle = reinterpret_cast<intptr_t>(file.release());
  }
}

// Closing alone would release the lock only when Windows gets to it.
FileLock::~FileLock() {
  if (is_held()) {
    const Handle file(reinterpret_cast<HANDLE>(m_handle));
    UnlockFile(file.get(), 0, 0, 1, 0);
  }
}

} // namespace lumen
