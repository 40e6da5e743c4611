#pragma once

#include "base/settings.hpp"
#include "base/time.hpp"
#include "lumen/service.hpp"
#include "support/scratch.hpp"

#include <fstream>

namespace lumen::fuzz {

inline constexpr Time k_now{std::chrono::milliseconds(1'800'000'000'000)};

// A home with one project, for one input. It has no PATH, so no program can be started.
struct Sandbox : test::Scratch {
  Sandbox() { put("shop/.lumen.json", "{}"); }

  // As `write`, without the sync.
  void put(std::string_view relative, std::string_view content) const {
    fs::create_directories((*this / relative).parent_path());
    std::ofstream(*this / relative, std::ios::binary) << content;
  }

  Service service() const {
    return {{}, inside, [] { return k_now; }};
  }

  const Environment inside{{{"HOME", to_utf8(path())}, {"USERPROFILE", to_utf8(path())}, {"LUMEN_MEANING", "off"}},
                           path() / "shop"};
};

} // namespace lumen::fuzz
