#include "base/files.hpp"
#include "targets.hpp"

#include <doctest/doctest.h>

namespace lumen::fuzz {

TEST_CASE("each fuzz target holds on the inputs that are kept for it") {
  for (const Target& target : all_targets()) {
    for (const auto& entry : fs::directory_iterator(Path("inputs") / target.name)) {
      INFO(to_utf8(entry.path()));
      CHECK_NOTHROW(target.run(read_file(entry.path()).value()));
    }
  }
}

} // namespace lumen::fuzz
