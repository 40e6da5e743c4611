#include "base/descriptor_posix.hpp"
#include "base/streams.hpp"

#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>

namespace lumen {
namespace {

int output_descriptor = STDOUT_FILENO;
int empty_input = -1;
pthread_t reading_thread;

int descriptor_of(Stream stream) {
  return stream == Stream::input ? STDIN_FILENO : stream == Stream::output ? output_descriptor : STDERR_FILENO;
}

// Swapping the descriptor, where a flag could be set just after its check, ends both this read and the next.
void end_input(int signal) {
  const int cause = errno;
  dup2(empty_input, STDIN_FILENO);
  if (pthread_equal(pthread_self(), reading_thread) == 0) {
    pthread_kill(reading_thread, signal);
  }
  errno = cause;
}

bool wait_for(int descriptor, short event, int milliseconds) {
  pollfd wait{descriptor, event, 0};
  return poll(&wait, 1, milliseconds) > 0;
}

} // namespace

bool is_terminal(Stream stream) {
  return isatty(descriptor_of(stream)) == 1;
}

// Here and below: a parent may hand over a descriptor that it has made non-blocking.
bool write_stream(Stream stream, std::string_view bytes) {
  while (!write_fully(descriptor_of(stream), bytes)) {
    if (errno != EAGAIN) {
      return false;
    }
    wait_for(descriptor_of(stream), POLLOUT, -1);
  }
  return true;
}

size_t read_input(std::span<char> buffer) {
  ssize_t size = 0;
  while ((size = read(STDIN_FILENO, buffer.data(), buffer.size())) < 0) {
    if (errno != EAGAIN && errno != EINTR) {
      return 0;
    }
    wait_for(STDIN_FILENO, POLLIN, -1);
  }
  return static_cast<size_t>(size);
}

bool wait_for_input(std::chrono::milliseconds limit) {
  return wait_for(STDIN_FILENO, POLLIN, std::max(0, static_cast<int>(limit.count())));
}

void reserve_streams_for_protocol() {
  output_descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  empty_input = open("/dev/null", O_RDONLY | O_CLOEXEC);
  reading_thread = pthread_self();
  struct sigaction action{};
  action.sa_handler = end_input;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    sigaction(signal, &action, nullptr);
  }
}

} // namespace lumen
