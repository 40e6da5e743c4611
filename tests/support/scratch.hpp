#pragma once

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/system.hpp"

#include <functional>
#include <string>
#include <vector>

namespace lumen::test {

// A test is skipped there if it makes a link, deletes an open file or runs a program of Unix.
inline constexpr bool k_on_windows = k_platform == Platform::windows;

// A temporary folder that is removed with everything in it.
class Scratch {
public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Path& path() const { return m_path; }
  Path operator/(std::string_view relative) const { return m_path / to_path(relative); }

  // Creates the folders above the file too.
  Path write(std::string_view relative, std::string_view content) const;

  // The real PATH, with this folder as home and working folder.
  Environment environment() const;

  // Runs git in a folder, which is created if need be, and returns what it printed.
  std::string git(std::string_view folder, std::vector<std::string> arguments) const;

private:
  Path m_path;
};

// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

inline bool contains(std::string_view text, std::string_view part) {
  return text.contains(part);
}

} // namespace lumen::test
