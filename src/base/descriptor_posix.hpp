#pragma once

#include <cerrno>
#include <string_view>
#include <utility>

#include <unistd.h>

namespace lumen {

// Owns a file descriptor; -1 is none.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : m_number(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int get() const { return m_number; }
  bool is_open() const { return m_number != -1; }
  int release() { return std::exchange(m_number, -1); }

  void reset(int number = -1) {
    if (const int old = std::exchange(m_number, number); old != -1) {
      close(old);
    }
  }

private:
  int m_number;
};

// On failure, `bytes` is what was not written and errno has the cause.
inline bool write_fully(int descriptor, std::string_view& bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      return false;
    }
    bytes.remove_prefix(written < 0 ? 0 : static_cast<size_t>(written));
  }
  return true;
}

} // namespace lumen
