#pragma once

#include "project/anchors/fingerprint.hpp"
#include "project/workspace.hpp"

namespace lumen {

inline constexpr size_t k_max_cited_file_bytes = size_t{16} << 20U;

// What is at a path of the project.
struct Presence {
  enum class Kind {
    file,
    folder,
    missing,
    unseen, // It leads out of the project, may not be looked at, or is a device or a pipe.
  };

  Kind kind;
  Path real; // With its links followed.

  bool exists() const { return kind == Kind::file || kind == Kind::folder; }
};

// The anchors' only way to the disk, which never leaves the project. Paths are in their stored form. It is for one
// call, and takes the files to stand still meanwhile.
class CitedFiles {
public:
  explicit CitedFiles(const Workspace& workspace) : m_workspace(workspace) {}

  // The stored form of a path that was typed: absolute, or from the caller's subfolder, or else from the project's
  // top. It need not exist. Absent if it lies outside.
  std::optional<std::string> locate(std::string_view typed);

  const Presence& at(const std::string& path);

  // Lasts until the next call. Throws if the file cannot be read, is past the limit, or is not text.
  std::span<const CodeLine> lines(const std::string& path);

  // Of a file's start, or of the names in a folder. Empty if there is nothing to read.
  const Sketch& sketch(const std::string& path);

private:
  Presence look_at(const std::string& path) const;
  std::optional<std::string> relative_to_top(const Path& absolute) const;

  const Workspace& m_workspace;
  std::map<std::string, Presence> m_presences;
  std::map<std::string, Sketch> m_sketches;
  std::string m_last_read;
  std::vector<CodeLine> m_last_lines;
};

// As CitedFiles::sketch, for a file's bytes.
Sketch sketch_of_bytes(std::string_view bytes);

} // namespace lumen
