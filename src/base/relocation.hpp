#pragma once

#include "base/files.hpp"

// What it takes to move many files safely.
namespace lumen {

// Within one file system. The new name survives a power cut.
void rename_durably(const Path& from, const Path& to);

// Waits until its bytes are on disk.
void sync_file(const Path& path);

// Throws if the file is open in a way that keeps it from being deleted, as a database is on Windows. This process
// counts.
void check_deletable(const Path& path);

// Raises this process's limit, which starts at 256 on macOS.
void allow_many_open_files();

} // namespace lumen
