#include "base/environment.hpp"
#include "base/system.hpp"

#include <csignal>

#include <pwd.h>
#include <sys/random.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern "C" char** environ;
#endif

namespace lumen {

std::vector<std::string> start_process(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  // A file size limit then shows as a failed write, which SQLite rolls back.
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
  // Otherwise the arrays of each search go back to the system, and the next one faults them in again.
  mallopt(M_MMAP_THRESHOLD, 4 << 20); // NOLINT(concurrency-mt-unsafe): there is no other thread yet.
  mallopt(M_TRIM_THRESHOLD, 8 << 20); // NOLINT(concurrency-mt-unsafe)
#endif
  return {argv + std::min(argc, 1), argv + argc};
}

Path executable_path() {
#ifdef __APPLE__
  std::string path(4096, '\0');
  auto size = static_cast<uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return fs::canonical(path.c_str());
#else
  return fs::read_symlink("/proc/self/exe");
#endif
}

uint64_t random_bits() {
  uint64_t bits = 0;
  if (getentropy(&bits, sizeof bits) != 0) {
    fail_with_errno("get random bytes for", "an id");
  }
  return bits;
}

Environment Environment::of_process() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const size_t equals = text.find('='); equals != std::string_view::npos) {
      environment.variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  // Some clients pass nothing but PATH, and must still reach the user's store.
  if (!environment.get("HOME")) {
    passwd account{};
    passwd* found = nullptr;
    std::string strings(16384, '\0');
    if (getpwuid_r(getuid(), &account, strings.data(), strings.size(), &found) == 0 && found != nullptr) {
      environment.variables["HOME"] = account.pw_dir;
    }
  }
  std::error_code folder_is_gone;
  environment.working_folder = fs::current_path(folder_is_gone);
  return environment;
}

} // namespace lumen
