// The part of the Relay that erases. Text may be on the server, and on this machine in the outbox and in the stores
// from before it was connected.
#include "base/format.hpp"
#include "base/text.hpp"
#include "operations/connected/relay.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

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

Json Relay::erase_on_every_server(Trip& trip, const Operation& operation, const Arguments& arguments) {
  std::set<std::string> done{""};
  std::vector<std::string> failures;
  Json all;
  for (const Connections::Entry& entry : m_connections.entries()) {
    if (!done.insert(entry.connection.url).second) {
      continue;
    }
    const Route route{entry.connection, {}};
    Trip own{route, trip.local, {.door = trip.sender.door, .remote = Remote{.run = m_run}}};
    try {
      const Json result = send(own, operation, arguments);
      if (all.is_null()) {
        all = result;
        continue;
      }
      for (const char* sum : {"count", "copies", "files"}) {
        all[sum] = sum_of(all, result, sum);
      }
      for (const char* list : {"memories", "others", "documents", "unreadable"}) {
        all[list].insert(all[list].end(), result.at(list).begin(), result.at(list).end());
      }
    } catch (const Error& error) {
      failures.push_back(formatted("{}: {}", entry.connection.url, std::string_view(error.what())));
    }
  }
  if (!failures.empty()) {
    fail(ErrorCode::system, "{}", join(failures, "; "));
  }
  return all;
}

Json Relay::erase_here_and_there(Trip& trip, const Operation& operation, const Arguments& arguments) {
  const Erasing here = [&](const Arguments& asked) { return operation.execute(trip.local, asked); };
  const Erasing there = [&](const Arguments& asked) {
    return asked.has("matching") && !asked.has("project") ? erase_on_every_server(trip, operation, asked)
                                                          : send(trip, operation, asked);
  };
  std::vector<std::string> unknown = arguments.list("ids");
  const std::vector<Letter> letters = outbox() != nullptr ? outbox()->all() : std::vector<Letter>();
  const bool were_refused = !unknown.empty() && std::ranges::all_of(unknown, [&](const std::string& id) {
    return std::ranges::any_of(letters,
                               [&id](const Letter& letter) { return letter.id == id && !letter.refusal.empty(); });
  });
  Json local = erase_known(here, arguments, unknown);
  if (were_refused) {
    return local;
  }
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
