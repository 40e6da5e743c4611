#include "base/descriptor_posix.hpp"
#include "base/files.hpp"
#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/relocation.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>

#ifdef __APPLE__
#include <sys/mount.h>
#else
#include <sys/vfs.h>
#endif

namespace lumen {
namespace {

// Best effort: some file systems cannot sync a folder.
void sync_folder(const Path& folder) {
  const Descriptor descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  fsync(descriptor.get());
}

// Unlike fs::canonical, this also follows a link whose target does not exist yet.
Path follow_links(Path path) {
  std::error_code missing;
  for (int hops = 0; hops < 40 && fs::is_symlink(path, missing); ++hops) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

} // namespace

void replace_file(const Path& path, std::string_view content, fs::perms mode) {
  const Path target = follow_links(path);
  const Path temporary = target.parent_path() / random_id(".lumen-");
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, static_cast<mode_t>(mode)));
  struct stat old{};
  if (file.is_open() && stat(target.c_str(), &old) == 0) {
    // Only root can give a file away, and only root needs to.
    [[maybe_unused]] const int given = fchown(file.get(), old.st_uid, old.st_gid);
    fchmod(file.get(), old.st_mode & 07777U);
  }
  if (!file.is_open() || !write_fully(file.get(), content) || fsync(file.get()) != 0 ||
      rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    unlink(temporary.c_str());
    errno = cause;
    fail_with_errno("write", to_utf8(path));
  }
  sync_folder(target.parent_path());
}

void rename_durably(const Path& from, const Path& to) {
  fs::rename(from, to);
  sync_folder(to.parent_path());
}

void sync_file(const Path& path) {
  if (const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC)); !file.is_open() || fsync(file.get()) != 0) {
    fail_with_errno("write", to_utf8(path));
  }
}

void check_deletable(const Path& /*path*/) {}

void allow_many_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    // macOS refuses more than this, whatever its hard limit says.
    limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 10240));
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

bool create_private_file(const Path& path) {
  return Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)).is_open();
}

void create_private_folders(const Path& folder) {
  if (folder.empty() || is_folder(folder)) {
    return;
  }
  create_private_folders(folder.parent_path());
  if (mkdir(folder.c_str(), 0700) != 0 && (errno != EEXIST || !is_folder(folder))) {
    fail_with_errno("create the folder", to_utf8(folder));
  }
  sync_folder(folder.parent_path());
}

// An inode number alone would not do: a new file often gets the number of one that was just removed.
std::string file_identity(const Path& path) {
#ifdef __APPLE__
  struct stat status{};
  return stat(path.c_str(), &status) == 0
             ? formatted("{}:{}.{}", status.st_ino, status.st_birthtimespec.tv_sec, status.st_birthtimespec.tv_nsec)
             : "";
#else
  struct statx status{};
  return statx(AT_FDCWD, path.c_str(), 0, STATX_INO | STATX_BTIME, &status) == 0 && (status.stx_mask & STATX_BTIME) != 0
             ? formatted("{}:{}.{}", status.stx_ino, status.stx_btime.tv_sec, status.stx_btime.tv_nsec)
             : "";
#endif
}

std::optional<std::string> network_filesystem(const Path& path) {
  struct statfs status{};
  if (statfs(path.c_str(), &status) != 0) {
    return std::nullopt;
  }
#ifdef __APPLE__
  return (status.f_flags & MNT_LOCAL) == 0 ? std::optional<std::string>(status.f_fstypename) : std::nullopt;
#else
  // The numbers are those of linux/magic.h. WSL mounts Windows drives as 9p.
  switch (static_cast<uint32_t>(status.f_type)) {
  case 0x6969:
    return "nfs";
  case 0x517B:
  case 0xFF534D42:
  case 0xFE534D42:
    return "smb";
  case 0x01021997:
    return "9p";
  case 0x00C36400:
    return "ceph";
  case 0x5346414F:
  case 0x6B414653:
    return "afs";
  default:
    return std::nullopt;
  }
#endif
}

FileLock::FileLock(const Path& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (file.is_open() && flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
    m_handle = file.release();
  }
}

FileLock::~FileLock() {
  if (is_held()) {
    close(static_cast<int>(m_handle));
  }
}

} // namespace lumen
