#pragma once

#include "cli/command.hpp"

namespace lumen::cli {

// A parameter as the command line has it. The parser, the help and the completions all go by this.
struct Option {
  std::string name;               // The parameter's.
  std::vector<std::string> flags; // None for a positional one.
  std::string placeholder;        // For its value. Empty if it takes none...
  std::string_view implied;       // ...and then this is the value that it gives the parameter.
  std::string help;
  std::span<const std::string_view> choices;
  bool is_required = false;
  bool takes_many = false;
  bool takes_path = false;
  bool is_common = false; // It means the same for every command, and is not one of its parameters.

  bool is_positional() const { return flags.empty(); }
};

// The positional ones first, in their order.
std::vector<Option> options_of(const Command& command);

// "lumen supersede OLD_ID NEW_ID [OPTIONS]"
std::string usage_of(const Command& command);

} // namespace lumen::cli
