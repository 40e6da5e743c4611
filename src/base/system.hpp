#pragma once

#include "base/files.hpp"

#include <cstdint>
#include <string>
#include <vector>

// This process and the machine that it runs on.
namespace lumen {

enum class Platform { gnu_linux, macos, windows };

#if defined(_WIN32)
inline constexpr Platform k_platform = Platform::windows;
#elif defined(__APPLE__)
inline constexpr Platform k_platform = Platform::macos;
#else
inline constexpr Platform k_platform = Platform::gnu_linux;
#endif

// Call first in main. Makes the standard streams pass bytes unchanged, turns a closed pipe into a write error, and
// returns the arguments after the program's name as UTF-8.
std::vector<std::string> start_process(int argc, char** argv);

Path executable_path();

// From the operating system's secure generator.
uint64_t random_bits();

} // namespace lumen
