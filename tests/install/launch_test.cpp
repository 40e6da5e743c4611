#include "base/process.hpp"
#include "base/text.hpp"
#include "fixture.hpp"
#include "install/launch.hpp"

namespace lumen::test {

TEST_CASE("the recorded command reaches the same store from an empty environment") {
  for (unsigned combination = 0; combination < 16; ++combination) {
    CAPTURE(combination);
    const Home home;
    Environment shell = home.machine.environment;
    unsigned bit = 1;
    for (const char* variable : {"LUMEN_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "LUMEN_DATA_DIR"}) {
      shell.variables[variable] = (combination & bit) != 0 ? to_utf8(home / variable) : "";
      bit *= 2;
    }
    const Settings wanted = load_settings(shell, {});
    const Launch launch = plan_launch("/opt/lumen", shell, {});
    CHECK((launch.command.size() == 1) == (wanted.config_file == config_file_of(home.machine.environment, {})));
    if (launch.unrecorded_data_dir) {
      record_data_dir(launch.config_file, *launch.unrecorded_data_dir, WriteMode::write);
    }
    FolderFlags flags;
    for (size_t i = 1; i < launch.command.size(); i += 2) {
      (launch.command[i] == "--home" ? flags.home : flags.config_dir) = launch.command[i + 1];
    }
    const Settings reached = load_settings(home.machine.environment, flags);
    CHECK(reached.data_dir == wanted.data_dir);
    CHECK(reached.config_file == wanted.config_file);
    CHECK_FALSE(plan_launch("/opt/lumen", shell, {}).unrecorded_data_dir);
  }
}

TEST_CASE("the recorded path is the link that an upgrade keeps, and a shared file gets no path" *
          doctest::skip(k_on_windows)) {
  Home home;
  Environment& shell = home.machine.environment;
  const Path versioned = home.write("Cellar/lumen/1.0/lumen", "");
  fs::permissions(versioned, fs::perms(0755));
  CHECK(portable_command(plan_launch(versioned, shell, {}), shell).at(0) == to_utf8(versioned));

  fs::create_directories(home / "bin");
  fs::create_symlink(versioned, home / "bin/lumen");
  shell.variables["PATH"] = to_utf8(home / "bin");
  CHECK(plan_launch(versioned, shell, {}).command.at(0) == to_utf8(home / "bin/lumen"));
  CHECK(portable_command(plan_launch(versioned, shell, {}), shell).at(0) == "lumen");
  CHECK(portable_command(plan_launch(versioned, shell, {.home = "store"}), shell).at(2) == to_utf8(home / "store"));
}

TEST_CASE("a hook's words stay words in each shell" * doctest::skip(k_on_windows)) {
  const Scratch scratch;
  const std::vector<std::string> words{"printf", "%s|", "it's", "$HOME `id`", "a\\b; c", ""};
  const std::vector<std::string> command{"sh", "-c", shell_line(words, Shell::posix)};
  CHECK(run_process(command, scratch.environment(), "", std::chrono::seconds(30)).output ==
        "it's|$HOME `id`|a\\b; c||");

  const std::vector<std::string> windows{R"(C:\Users\O'Neil B\lumen.exe)", "hook"};
  CHECK(shell_line(windows, Shell::powershell) == "& 'C:/Users/O''Neil B/lumen.exe' hook");
  CHECK(shell_line(windows, Shell::cmd) == "\"C:/Users/O'Neil B/lumen.exe\" hook");
  CHECK(shell_line(windows, Shell::git_bash) == R"('C:/Users/O'\''Neil B/lumen.exe' hook)");
}

} // namespace lumen::test
