#include "operations/connected/relay.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "operations/connected/envelope.hpp"
#include "operations/review/guard.hpp"
#include "operations/review/rules.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace lumen {
namespace {

// For this long after a failure, hooks do not keep the user waiting for the same server.
constexpr std::chrono::seconds k_hooks_rest(30);

std::string failure_key(const Route& route) {
  return "failed " + route.connection.url;
}

} // namespace

void Relay::read_connections() {
  m_outbox.reset();
  m_connections = m_transport ? Connections(m_library.settings().config_file, m_library.environment()) : Connections();
}

std::optional<Route> Relay::route(std::string_view named, const Caller& caller) {
  if (m_connections.entries().empty() || caller.remote) {
    return std::nullopt;
  }
  const auto resolve = [&](std::string_view name, const Caller& who) {
    return resolve_target(name, who, m_library.projects(), m_library.environment());
  };
  try {
    Target target = resolve(named, caller);
    const Connection* connection = m_connections.find(target);
    return connection != nullptr ? std::optional(Route{*connection, std::move(target)}) : std::nullopt;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_found) {
      throw;
    }
  }
  Caller unpinned = caller;
  unpinned.pinned_project.clear();
  const Target here = resolve("", unpinned);
  Target target{.new_name = std::string(trim(trim(named).empty() ? caller.pinned_project : named)),
                .elsewhere = here.workspace,
                .callers_project = here.project};
  const bool asks_callers_server = m_connections.own_entry(target) == nullptr && m_connections.find(here) != nullptr;
  const Connection* connection = m_connections.find(asks_callers_server ? here : target);
  return connection != nullptr ? std::optional(Route{*connection, std::move(target), true}) : std::nullopt;
}

std::optional<Route> Relay::route(const Operation& operation, const Arguments& arguments, const Caller& caller) {
  if (operation.is_local || caller.remote) {
    return std::nullopt;
  }
  auto found = route(arguments.text("project"), caller);
  if (!found && operation.name == "erase" && arguments.has("matching") && !arguments.has("project")) {
    for (const Connections::Entry& entry : m_connections.entries()) {
      if (!entry.connection.url.empty()) {
        return Route{entry.connection, resolve_target("", caller, m_library.projects(), m_library.environment())};
      }
    }
  }
  return found;
}

std::vector<std::string> Relay::other_places(const std::optional<Route>& route) {
  std::set<std::string> places;
  for (const Connections::Entry& entry : m_connections.entries()) {
    places.insert(entry.connection.url);
  }
  places.erase("");
  if (route) {
    places.erase(route->connection.url);
    const auto is_here = [this](const Project& project) { return m_connections.find({project}) == nullptr; };
    if (std::ranges::any_of(m_library.projects().all(), is_here)) {
      places.insert("this machine");
    }
  }
  return {places.begin(), places.end()};
}

Outbox& Relay::outbox_for_writing() {
  if (!m_outbox || m_outbox->database().is_stale()) {
    m_outbox.reset();
    create_private_folders(m_library.settings().data_dir);
    m_outbox.emplace(m_library.settings().data_dir);
  }
  return *m_outbox;
}

// Null where it cannot be had, which must not keep anybody from the server.
Outbox* Relay::outbox() try { return &outbox_for_writing(); } catch (const Error& error) {
  if (error.code() != ErrorCode::system) {
    throw;
  }
  return nullptr;
}

Caller Relay::sender_for(const Route& route, const Operation& operation, const Caller& caller) {
  const Target& target = route.target;
  const Settings& settings = settings_in(m_library.settings(), target.project, target.workspace);
  Caller sender{.door = caller.door,
                .remote = Remote{.run = m_run,
                                 .redacts_secrets = settings.redact_secrets,
                                 .redacts_personal = settings.redact_personal,
                                 .skips_global = !settings.recall_global}};
  if (route.is_only_named && target.elsewhere) {
    sender.remote->checkout = checkout_of({target.callers_project, target.elsewhere});
  } else if (target.workspace || !remote_of(target).empty() ||
             (target.project && !target.project->values_of(AliasKind::folder).empty())) {
    sender.remote->checkout = checkout_of(target);
  } else if (!route.is_only_named) {
    sender.default_project = target.name();
  }
  if (operation.effect == Effect::read || !caller.is_bound()) {
    return sender;
  }
  for (const Operation& tool : all_operations()) {
    if (tool.listing == Listing::command || tool.effect == Effect::read) {
      continue;
    }
    const Ruling ruling = decide(tool, caller, m_library.settings(), target);
    if (ruling.permission != Permission::allow && ruling.source != Ruling::Source::usual) {
      (ruling.permission == Permission::ask ? sender.remote->asked_tools : sender.remote->blocked_tools)
          .emplace_back(tool.name);
    }
  }
  return sender;
}

// The server finds these by ids and names that this machine does not know, so it is told which to leave alone.
std::vector<std::string> Relay::closed_projects(const Operation& operation, const Caller& caller) {
  const auto may_be_used = [&](const Operation& tool) {
    return tool.name == operation.name ||
           (operation.effect != Effect::read && tool.effect != Effect::read && tool.listing != Listing::command);
  };
  std::vector<std::string> closed;
  for (const Project& project : m_library.projects().all()) {
    const Target target{.project = project};
    if (std::ranges::any_of(all_operations(), [&](const Operation& tool) {
          return may_be_used(tool) && decide(tool, caller, m_library.settings(), target).permission >
                                          decide(tool, caller, m_library.settings(), {}).permission;
        })) {
      closed.push_back(remote_of(target).empty() ? project.name : remote_of(target));
    }
  }
  return closed;
}

Json Relay::send(Trip& trip, const Operation& operation, Arguments arguments) {
  Outbox* facts = outbox();
  const std::string key = failure_key(trip.route);
  const bool is_hook = trip.sender.door == Door::hook;
  const auto failed_at = facts != nullptr ? parse_time(facts->fact(key)) : std::nullopt;
  if (is_hook && failed_at && std::chrono::abs(trip.local.now() - *failed_at) < k_hooks_rest) {
    throw Unreachable(formatted("the shared memory at {} failed a moment ago", trip.route.connection.url));
  }
  Json envelope = make_envelope(operation, addressed(std::move(arguments), trip.route), trip.sender);
  expect_own_version(envelope);
  try {
    // What is about to be erased must not be shared first.
    if (facts != nullptr && operation.name != "erase") {
      send_letters(trip);
    }
    Json result =
        m_transport->deliver(trip.route.connection, dump_json(envelope), is_hook ? Haste::hook : Haste::usual);
    if (failed_at) {
      facts->keep_fact(key, "");
    }
    return result;
  } catch (const Unreachable&) {
    if (facts != nullptr) {
      facts->keep_fact(key, format_time(trip.local.now()));
    }
    throw;
  }
}

Json Relay::call(const Route& route, const Operation& operation, Arguments& arguments, const Caller& caller, Time now) {
  Session local(m_library, caller, route.target, now, m_run);
  // This machine's rules hold as well as the server's. What they block is refused here, in the usual words.
  if (decide(operation, caller, m_library.settings(), route.target).permission == Permission::block) {
    return execute_guarded(operation, local, arguments);
  }
  Trip trip{route, local, sender_for(route, operation, caller)};
  if (route.is_only_named || arguments.flag("all_projects")) {
    trip.sender.remote->closed_projects = closed_projects(operation, caller);
  }
  const auto ask = [&](std::string_view name, const Json& question) {
    const Operation& asked = operation_named(name);
    return send(trip, asked, read_arguments(asked.parameters, question, now, Misspelt::refuse));
  };
  const Site site{route.target, caller, m_library, now, ask};
  if (operation.prepare != nullptr) {
    operation.prepare(site, arguments);
  }
  Json result = operation.name == "erase" ? erase_here_and_there(trip, operation, arguments)
                                          : send_or_queue(trip, operation, arguments);
  result["server"] = route.connection.url;
  if (!trip.sent_late.is_null()) {
    result["outbox"] = trip.sent_late;
    m_transport->tell(trim(describe_outbox(trip.sent_late)));
  }
  // The server knows neither of these.
  if (operation.name == "status" && route.target.workspace) {
    result["folder"] = to_utf8(route.target.workspace->root);
    result["allow_global"] = trip.sender.remote->checkout.value_or(Checkout()).allows_global;
  }
  if (operation.check != nullptr && is_operations_own(result) && !result.contains("queued")) {
    operation.check(site, arguments, result);
  }
  return result;
}

} // namespace lumen
