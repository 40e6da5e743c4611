#pragma once

#include "base/parameters.hpp"
#include "base/permissions.hpp"
#include "lumen/caller.hpp"

namespace lumen {

class Library;
class Session;
struct Settings;
struct Target;

// What the steps that run where the project's files are have to work with.
struct Site {
  const Target& target;
  const Caller& caller;
  Library& library; // This machine's, for its environment and caches. The memories may be elsewhere.
  Time now;

  // Executes a reading operation, without its other steps, wherever the store is.
  std::function<Json(std::string_view operation, const Json& given)> ask;
};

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
  bool is_repeatable = true;            // Whether a second call with the same arguments changes nothing more.
  Permission usual = Permission::allow; // Where no rule says otherwise.

  // Its data is this machine's alone: it is not sent to a shared server, and no token may run it.
  bool is_local = false;
  bool (*is_on)(const Settings&) = nullptr; // For a tool that is listed only once the user has turned it on.

  // For a command that hooks or tokens may run as well: the tools whose rules decide that. They may run no other.
  std::vector<std::string_view> follows;
  std::vector<Parameter> parameters;

  // The steps, in order. `execute` runs where the store is, and reads no project file. `prepare` and `check` run where
  // the files and the user's clock are, and may be null: one adds to the arguments, and the other completes the result,
  // in its JSON form too. `render` turns the result into text.
  void (*prepare)(const Site&, Arguments&) = nullptr;
  Json (*execute)(Session&, const Arguments&);
  void (*check)(const Site&, const Arguments&, Json& result) = nullptr;
  std::string (*render)(const Json& result, const Arguments&, const Caller&);
};

// The one table, in the order that tools are listed.
std::span<const Operation> all_operations();

// Throws if there is none of that name.
const Operation& operation_named(std::string_view name);

// The tools that only read or add, which are the ones a client may be told to run without asking.
std::vector<std::string> harmless_tools();

} // namespace lumen
