#pragma once

#include "base/json.hpp"

namespace lumen {

enum class Scalars {
  typed, // Plain numbers, true and false become JSON's.
  text,  // As they are written, so that the version 1.10 is not 1.1.
};

// Throws, naming the line, if the text is not one YAML document.
Json read_yaml(std::string_view text, Scalars scalars = Scalars::typed);

} // namespace lumen
