// The part of the Relay that erases. Text may be on the server, and on this machine in the outbox and in the stores
// from before it was connected.
#include "base/format.hpp"
#include "base/text.hpp"
#include "operations/connected/relay.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

using Erasing = std::function<Json(const Arguments&)>;

// Null if that side has no such memory or project.
Json unless_unknown(const Erasing& erase, const Arguments& arguments) try {
  return erase(arguments);
} catch (const Error& error) {
  if (error.code() != ErrorCode::not_found) {
    throw;
  }
  return {};
}

// Erases those of the ids that one side has, and takes them off `unknown`.
Json erase_known(const Erasing& erase, Arguments arguments, std::vector<std::string>& unknown) {
  std::vector<std::string> known;
  for (const std::string& id : arguments.list("ids")) {
    Arguments preview = arguments;
    preview.set("ids", std::vector{id});
    preview.set("dry_run", true);
    if (!unless_unknown(erase, preview).is_null()) {
      known.push_back(id);
      std::erase(unknown, id);
    }
  }
  if (arguments.has("ids")) {
    arguments.set("ids", known);
  }
  return arguments.has("ids") && known.empty() ? Json() : unless_unknown(erase, arguments);
}

size_t sum_of(const Json& a, const Json& b, const char* key) {
  return a.at(key).get<size_t>() + b.at(key).get<size_t>();
}

} // namespace

Json Relay::erase_here_and_there(Trip& trip, const Operation& operation, const Arguments& arguments) {
  const Erasing here = [&](const Arguments& asked) { return operation.execute(trip.local, asked); };
  const Erasing there = [&](const Arguments& asked) { return send(trip, operation, asked); };
  std::vector<std::string> unknown = arguments.list("ids");
  const Json local = erase_known(here, arguments, unknown);
  Json shared;
  try {
    shared = erase_known(there, arguments, unknown);
  } catch (const Error& error) {
    if (member(local, "erased") != true || local["files"] == 0) {
      throw;
    }
    fail(error.code(), "erased this machine's copies, but nothing on the server: {}", error.what());
  }
  if (!unknown.empty() || (local.is_null() && shared.is_null())) {
    fail(ErrorCode::not_found, "neither this machine nor the server has {}{}",
         unknown.empty() ? "that project" : quote(unknown.front()),
         member(local, "erased") == true || member(shared, "erased") == true ? "; the rest is erased" : "");
  }
  if (local.is_null() || member(shared, "files") == 0 || shared.is_null()) {
    return local.is_null() ? shared : local;
  }
  shared["files"] = sum_of(shared, local, "files");
  shared["others"].insert(shared["others"].end(), local["others"].begin(), local["others"].end());
  shared["unreadable"].insert(shared["unreadable"].end(), local["unreadable"].begin(), local["unreadable"].end());
  if (const size_t copies = local["count"].get<size_t>() + local["copies"].get<size_t>(); copies > 0) {
    shared["others"].push_back({{"kind", "on this machine"}, {"count", copies}});
  }
  return shared;
}

} // namespace lumen
