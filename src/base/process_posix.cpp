#include "base/descriptor_posix.hpp"
#include "base/format.hpp"
#include "base/process.hpp"

#include <array>
#include <csignal>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

namespace lumen {
namespace {

using std::chrono::steady_clock;

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;

  Pipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) {
      fail_with_errno("create", "a pipe");
    }
    read_end.reset(ends[0]);
    write_end.reset(ends[1]);
    for (const int end : ends) {
      fcntl(end, F_SETFD, FD_CLOEXEC);
    }
  }
};

std::vector<char*> as_pointers(std::span<const std::string> strings) {
  std::vector<char*> pointers;
  for (const std::string& string : strings) {
    pointers.push_back(const_cast<char*>(string.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

// `streams` become the child's standard input, output and error; with none it shares ours.
pid_t spawn(std::span<const std::string> command, const Environment& environment, std::span<const int> streams) {
  const auto program = command[0].contains('/') ? to_path(command[0]) : environment.find_program(command[0]);
  if (!program) {
    fail(ErrorCode::not_found, "cannot run {}: it is not on the PATH", command[0]);
  }
  std::vector<std::string> variables;
  variables.reserve(environment.variables.size());
  for (const auto& [name, value] : environment.variables) {
    variables.push_back(name + "=" + value);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (size_t i = 0; i < streams.size(); ++i) {
    posix_spawn_file_actions_adddup2(&actions, streams[i], static_cast<int>(i));
  }
  if (!environment.working_folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, environment.working_folder.c_str());
  }
  pid_t child = 0;
  const int cause = posix_spawn(&child, program->c_str(), &actions, nullptr, as_pointers(command).data(),
                                as_pointers(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) {
    errno = cause;
    fail_with_errno("run", command[0]);
  }
  return child;
}

std::optional<int> wait_for(pid_t child, std::optional<steady_clock::time_point> deadline) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(child, &status, deadline ? WNOHANG : 0)) == 0 || (ended < 0 && errno == EINTR)) {
    if (deadline && steady_clock::now() >= *deadline) {
      kill(child, SIGKILL);
      deadline.reset();
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return ended == child && WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt;
}

void read_some(Descriptor& from, std::string& into) {
  std::array<char, 16384> buffer{};
  const ssize_t size = read(from.get(), buffer.data(), buffer.size());
  if (size > 0) {
    into.append(buffer.data(), static_cast<size_t>(size));
  } else if (size == 0 || errno != EINTR) {
    from.reset();
  }
}

} // namespace

ProcessResult run_process(std::span<const std::string> command, const Environment& environment, std::string_view input,
                          std::chrono::milliseconds limit) {
  const auto deadline = steady_clock::now() + limit;
  Pipe in;
  Pipe out;
  Pipe err;
  const pid_t child =
      spawn(command, environment, std::array{in.read_end.get(), out.write_end.get(), err.write_end.get()});
  // Our copy of the input's reading end stays open, so a child that ends early cannot raise SIGPIPE here.
  out.write_end.reset();
  err.write_end.reset();
  fcntl(in.write_end.get(), F_SETFL, O_NONBLOCK);

  ProcessResult result;
  while ((out.read_end.is_open() || err.read_end.is_open()) && steady_clock::now() < deadline) {
    if (input.empty()) {
      in.write_end.reset();
    }
    std::array<pollfd, 3> waits{
        {{in.write_end.get(), POLLOUT, 0}, {out.read_end.get(), POLLIN, 0}, {err.read_end.get(), POLLIN, 0}}};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now()).count();
    poll(waits.data(), waits.size(), std::max(0, static_cast<int>(left)));
    if (waits[0].revents != 0) {
      input.remove_prefix(static_cast<size_t>(std::max<ssize_t>(0, write(waits[0].fd, input.data(), input.size()))));
    }
    if (waits[1].revents != 0) {
      read_some(out.read_end, result.output);
    }
    if (waits[2].revents != 0) {
      read_some(err.read_end, result.errors);
    }
  }
  in.write_end.reset();
  result.status = wait_for(child, deadline);
  return result;
}

// Through a shell that ends at once, so that nobody has to wait for the child.
void start_detached(std::span<const std::string> command, const Environment& environment) {
  std::vector<std::string> through_shell{"/bin/sh", "-c", R"("$0" "$@" </dev/null >/dev/null 2>&1 &)"};
  through_shell.append_range(command);
  run_process(through_shell, environment, "", std::chrono::seconds(5));
}

bool run_on_file(const std::string& command_line, const Path& file, const Environment& environment) {
  const std::array<std::string, 5> command{"/bin/sh", "-c", command_line + " \"$1\"", "sh", to_utf8(file)};
  return wait_for(spawn(command, environment, {}), std::nullopt) == 0;
}

} // namespace lumen
