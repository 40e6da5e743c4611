#include "base/files.hpp"
#include "base/stopping.hpp"

#include <array>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <unistd.h>

namespace lumen {
namespace {

std::array<int, 2> stop_pipe{-1, -1};

} // namespace

void catch_stop_requests() {
  if (pipe(stop_pipe.data()) != 0) {
    fail_with_errno("create", "a pipe");
  }
  for (const int end : stop_pipe) {
    fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  struct sigaction action{};
  action.sa_handler = [](int) { request_stop(); };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) {
    sigaction(signal, &action, nullptr);
  }
}

void wait_for_stop_request() {
  char byte = 0;
  while (read(stop_pipe[0], &byte, 1) < 0 && errno == EINTR) {
  }
}

void request_stop() {
  const int cause = errno;
  [[maybe_unused]] const ssize_t written = write(stop_pipe[1], "!", 1);
  errno = cause;
}

} // namespace lumen
