#pragma once

#include "lumen/error.hpp"

#include <fmt/base.h>

#include <string>

namespace lumen {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

// fmt::format, without the header that takes a second to compile.
template <typename... Arguments>
std::string formatted(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return format_arguments(pattern.str, fmt::make_format_args(arguments...));
}

template <typename... Arguments>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  throw Error(code, format_arguments(pattern.str, fmt::make_format_args(arguments...)));
}

} // namespace lumen
