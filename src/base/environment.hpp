#pragma once

#include "base/files.hpp"

#include <map>
#include <optional>
#include <string>

namespace lumen {

// What a process inherits. It is passed in, never read from globals, so that tests can make their own.
struct Environment {
  std::map<std::string, std::string, std::less<>> variables; // On Windows the names are in upper case.
  Path working_folder;

  static Environment of_process();

  // An empty variable counts as unset.
  std::optional<std::string> get(std::string_view name) const;

  // Throws if the user has none.
  Path home() const;

  // Makes a path that a person typed absolute: "~" is the home folder, and the rest is under the working folder.
  Path resolve(std::string_view typed) const;

  // The path that the variable names, or else the usual one.
  Path path_or(std::string_view variable, const Path& usual) const;

  // Looks for a program on PATH.
  std::optional<Path> find_program(std::string_view name) const;
};

} // namespace lumen
