#pragma once

#include "base/parameters.hpp"
#include "lumen/caller.hpp"

namespace lumen {

class Session;
struct Target;

enum class Effect { read, add, change, remove };

// Who is offered an operation.
enum class Listing {
  core,    // A tool that clients should keep loaded.
  tool,    // A tool that they may load when it is searched for.
  command, // For people only.
};

// Everything about one thing that Lumen does. Tool schemas, command flags and argument checks all come from here.
struct Operation {
  std::string_view name;
  std::string_view description;
  Effect effect;
  Listing listing;
  bool is_repeatable = true; // Whether a second call with the same arguments changes nothing more.
  std::vector<Parameter> parameters;

  // The three steps. `prepare` runs where the project's files are, and may be null. `execute` runs where the store
  // is, and reads no project file. `render` turns its result into text.
  void (*prepare)(const Target&, Arguments&) = nullptr;
  Json (*execute)(Session&, const Arguments&);
  std::string (*render)(const Json& result, const Arguments&, const Caller&);
};

// The one table, in the order that tools are listed.
std::span<const Operation> all_operations();

// Throws if there is none of that name.
const Operation& operation_named(std::string_view name);

// The tools that only read or add, which are the ones a client may be told to run without asking.
std::vector<std::string> harmless_tools();

} // namespace lumen
