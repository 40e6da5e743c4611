#include "scratch.hpp"

#include "base/ids.hpp"
#include "base/process.hpp"
#include "lumen/error.hpp"

#include <doctest/doctest.h>

namespace lumen::test {

Scratch::Scratch() : m_path(fs::canonical(fs::temp_directory_path()) / random_id("lumen-test-")) {
  fs::create_directories(m_path);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(m_path, ignored);
}

Path Scratch::write(std::string_view relative, std::string_view content) const {
  Path file = *this / relative;
  fs::create_directories(file.parent_path());
  replace_file(file, content);
  return file;
}

Environment Scratch::environment() const {
  return {.variables = {{"HOME", to_utf8(m_path)},
                        {"USERPROFILE", to_utf8(m_path)},
                        {"PATH", Environment::of_process().get("PATH").value_or("")}},
          .working_folder = m_path};
}

std::string Scratch::git(std::string_view folder, std::vector<std::string> arguments) const {
  Environment in_folder = environment();
  in_folder.working_folder = *this / folder;
  fs::create_directories(in_folder.working_folder);
  arguments.insert(arguments.begin(), {"git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c",
                                       "init.defaultBranch=main", "-c", "protocol.file.allow=always"});
  const ProcessResult result = run_process(arguments, in_folder, "", std::chrono::seconds(60));
  REQUIRE_MESSAGE(result.status == 0, result.errors);
  return result.output;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

} // namespace lumen::test
