#pragma once

#include "lumen/caller.hpp"
#include "lumen/memory.hpp"

#include <nlohmann/json_fwd.hpp>

#include <memory>

namespace lumen {

class Arguments;
struct Environment;
struct FolderFlags;
struct Operation;
class Session;
class Transport;

enum class Form {
  text, // For an agent or a person to read.
  json, // For scripts. It changes only by addition.
};

// What every front end calls. It opens nothing until a call needs it, follows changes of the config file, and is safe
// to call from any thread. Failures are thrown as Error; after one, nothing is half written and the service goes on
// working.
class Service {
public:
  Service(const FolderFlags& folders, const Environment& environment, std::function<Time()> clock);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;

  // Writes out the access counts that are still held, if that needs no waiting.
  ~Service();

  // Checks the arguments, resolves the project, and runs the operation. What it reports as saved is on disk.
  std::string call(const Operation& operation, const nlohmann::json& given, const Caller& caller, Form form);

  // From now on, calls on projects that `lumen connect` has given to a server go there.
  void relay_by(std::shared_ptr<Transport> transport);

  // The server's side of that: runs only the middle step, on arguments that the client has prepared.
  nlohmann::json execute(const Operation& operation, const Arguments& arguments, const Caller& caller);

  // Always on this machine's stores. For work that is not data in and data out, such as an import that streams a file.
  // `action` runs again if the project's store is merged, moved or removed under it.
  void with_session(const Caller& caller, std::string_view project, const std::function<void(Session&)>& action);

  // The tools that no rule blocks where the caller is. Never throws: a call reports what cannot be read.
  std::vector<const Operation*> tools_for(const Caller& caller);

  // Whether the caller's pinned project or folders name a project, leaving the working folder aside.
  bool is_placed(const Caller& caller);

  // For a process that stays: a thread writes out access counts within 250 ms, and computes pending vectors while
  // there are no calls, in the stores that calls have opened and in this caller's project.
  void start_upkeep(const Caller& caller);

private:
  struct Parts;
  std::unique_ptr<Parts> m_parts;
};

} // namespace lumen
