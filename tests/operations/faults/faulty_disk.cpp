// A VFS that wraps the system's, and fails the write that it is told to.
#include "faulty_disk.hpp"

#include "base/environment.hpp"
#include "support/scratch.hpp"

#include <doctest/doctest.h>
#include <sqlite3.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <system_error>

namespace lumen::test {
namespace {

struct Fault {
  std::string_view name;
  bool is_lasting;
  bool is_full_disk;
};

constexpr std::array k_faults{Fault{"one I/O error", false, false}, Fault{"lasting I/O errors", true, false},
                              Fault{"a full disk", true, true}};

class FaultyDisk {
public:
  // It lasts as long as the process, since a connection keeps the VFS that it was opened with.
  static FaultyDisk& the() {
    static FaultyDisk disk;
    return disk;
  }

  void plug_in() { sqlite3_vfs_register(&m_vfs, 1); }
  void unplug() { sqlite3_vfs_register(m_system, 1); }

  void fail_at(int write, const Fault& fault) {
    m_first_failing = write;
    m_writes = 0;
    m_fault = &fault;
  }

  // Returns whether the failing write was reached.
  bool mend() {
    m_fault = nullptr;
    return m_writes > m_first_failing;
  }

private:
  // It follows the system's own record of the file, so the methods that are not replaced work as they are.
  struct Methods {
    sqlite3_io_methods wrapping;
    const sqlite3_io_methods* system;
  };

  FaultyDisk() : m_system(sqlite3_vfs_find(nullptr)), m_vfs(*m_system) {
    m_vfs.zName = "faulty";
    m_vfs.szOsFile += sizeof(Methods);
    m_vfs.xOpen = open;
    m_vfs.xDelete = [](sqlite3_vfs*, const char* name, int /*syncs*/) {
      return fails(Needs::no_room) ? SQLITE_IOERR_DELETE : the().m_system->xDelete(the().m_system, name, 0);
    };
    m_vfs.xGetLastError = [](sqlite3_vfs*, int, char*) {
      const Fault* fault = the().m_fault;
      return fault == nullptr ? errno : fault->is_full_disk ? ENOSPC : EIO;
    };
  }

  enum class Needs { room, no_room };

  static bool fails(Needs needs) {
    const Fault* fault = the().m_fault;
    if (fault == nullptr || (fault->is_full_disk && needs == Needs::no_room)) {
      return false;
    }
    const int write = the().m_writes++;
    return write == the().m_first_failing || (fault->is_lasting && write > the().m_first_failing);
  }

  static const sqlite3_io_methods& system(sqlite3_file* file) {
    return *reinterpret_cast<const Methods*>(file->pMethods)->system;
  }

  static int open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* granted) {
    sqlite3_vfs* real = the().m_system;
    const int code = real->xOpen(real, name, file, flags, granted);
    if (file->pMethods == nullptr) {
      return code;
    }
    auto* methods = new (reinterpret_cast<char*>(file) + real->szOsFile) Methods{*file->pMethods, file->pMethods};
    methods->wrapping.xWrite = write;
    methods->wrapping.xTruncate = [](sqlite3_file* cut, sqlite3_int64 size) {
      return fails(Needs::no_room) ? SQLITE_IOERR_TRUNCATE : system(cut).xTruncate(cut, size);
    };
    // No power is lost here, so a sync that succeeds need not wait for the disk.
    methods->wrapping.xSync = [](sqlite3_file*, int) { return fails(Needs::no_room) ? SQLITE_IOERR_FSYNC : SQLITE_OK; };
    if (methods->wrapping.xShmMap != nullptr) {
      methods->wrapping.xShmMap = [](sqlite3_file* shared, int page, int size, int grows, void volatile** mapped) {
        return grows != 0 && fails(Needs::room) ? SQLITE_IOERR_SHMSIZE
                                                : system(shared).xShmMap(shared, page, size, grows, mapped);
      };
    }
    file->pMethods = &methods->wrapping;
    return code;
  }

  // One that fails is torn: its first half is written.
  static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    if (!fails(Needs::room)) {
      return system(file).xWrite(file, bytes, size, offset);
    }
    system(file).xWrite(file, bytes, size / 2, offset);
    return the().m_fault.load()->is_full_disk ? SQLITE_FULL : SQLITE_IOERR_WRITE;
  }

  sqlite3_vfs* m_system;
  sqlite3_vfs m_vfs;
  std::atomic<const Fault*> m_fault = nullptr;
  std::atomic<int> m_writes = 0;
  int m_first_failing = 0;
};

bool names_cause(std::string_view error, const Fault& fault) {
  return fault.is_full_disk
             ? error.contains("the disk is full") || error.contains(std::system_category().message(ENOSPC))
             : error.contains("disk I/O error") || error.contains(std::system_category().message(EIO));
}

// Returns whether the trial came to that write.
bool try_failing(int write, const Fault& fault, const Trial& trial, int& errors) {
  trial.prepare();
  FaultyDisk::the().fail_at(write, fault);
  std::string error = error_of(trial.act);
  const bool was_reached = FaultyDisk::the().mend();
  INFO(std::string(fault.name), " at write ", write, ": ", error);
  if (error == "no error") {
    error.clear();
  } else {
    ++errors;
    CHECK(was_reached);
    CHECK((error.contains(".db") || error.contains("backups")));
    CHECK(names_cause(error, fault));
  }
  trial.check(error);
  return was_reached;
}

} // namespace

void fail_each_write(int stride, const Trial& trial) {
  const bool tries_all = Environment::of_process().get("LUMEN_EVERY_WRITE").has_value();
  FaultyDisk::the().plug_in();
  int offset = 0;
  for (const Fault& fault : k_faults) {
    int errors = 0;
    int write = tries_all ? 0 : offset++ * stride / static_cast<int>(k_faults.size());
    while (try_failing(write, fault, trial, errors)) {
      write += tries_all ? 1 : stride;
    }
    CHECK(errors > 0);
    if (tries_all) {
      MESSAGE(std::string(fault.name), " at each of ", write, " writes: ", errors, " errors");
    }
  }
  FaultyDisk::the().unplug();
}

} // namespace lumen::test
