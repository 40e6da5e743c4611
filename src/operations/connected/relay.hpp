#pragma once

#include "memory/session.hpp"
#include "operations/connected/transport.hpp"
#include "operations/operation.hpp"
#include "store/sharing/outbox.hpp"

#include <nlohmann/json.hpp>

namespace lumen {

// A call's project, and the server that has it.
struct Route {
  Connection connection;
  Target target;
  bool is_only_named = false; // By a name that this machine does not know. The server may.
};

// The connected client: it runs an operation's steps on this machine, and has a server execute it. For one thread at a
// time.
class Relay {
public:
  Relay(Library& library, std::string run) : m_library(library), m_run(std::move(run)) {}

  // Without one, every project is on this machine.
  void use(std::shared_ptr<Transport> transport) { m_transport = std::move(transport); }

  // Call when the library has new settings.
  void read_connections();

  // Absent where the call is for this machine's own stores.
  std::optional<Route> route(std::string_view named, const Caller& caller);

  // The same, but `erase --matching` for all projects goes to the servers wherever it is run.
  std::optional<Route> route(const Operation& operation, const Arguments& arguments, const Caller& caller);

  // Where else there are projects than at the end of that route: addresses, and "this machine".
  std::vector<std::string> other_places(const std::optional<Route>& route);

  // The result also has the `server`. While that cannot be reached `remember` is queued, and all else throws.
  Json call(const Route& route, const Operation& operation, Arguments& arguments, const Caller& caller, Time now);

private:
  // One call on its way.
  struct Trip {
    const Route& route;
    Session& local;
    Caller sender; // The caller as the server is told of it.
    Json sent_late;
  };

  struct FirstContact {
    std::string name;
    std::string folder;
  };

  Outbox* outbox();
  Outbox& outbox_for_writing();
  FirstContact first_contact(const Target& target);
  std::string name_on_server(const Target& target);
  Arguments addressed(Arguments arguments, const Route& route);
  std::string root_commit_of(const Target& target);
  Checkout checkout_of(const Target& target);
  Caller sender_for(const Route& route, const Operation& operation, const Caller& caller);
  std::vector<std::string> closed_projects(const Operation& operation, const Caller& caller);
  Json send(Trip& trip, const Operation& operation, Arguments arguments);
  Json send_or_queue(Trip& trip, const Operation& operation, Arguments arguments);
  void send_letters(Trip& trip);
  Json queue(Trip& trip, const Operation& operation, Arguments arguments, std::string_view cause);
  Json erase_on_every_server(Trip& trip, const Operation& operation, const Arguments& arguments);
  Json erase_here_and_there(Trip& trip, const Operation& operation, const Arguments& arguments);

  Library& m_library;
  std::string m_run;
  std::shared_ptr<Transport> m_transport;
  Connections m_connections;
  std::optional<Outbox> m_outbox;
};

// The reply for a `remember` that was queued.
std::string render_queued(const Json& result);

// Lines, each after a newline, on what was sent from the outbox and what was refused.
std::string describe_outbox(const Json& outbox);

// For a result that is of all projects in one place: a line, after a newline, on the other places. Or nothing.
std::string describe_other_places(const Json& result);

// What a reply adds about the server and the outbox: nothing, or lines that each start with a newline.
std::string render_delivery(const Json& result, const Caller& caller);

} // namespace lumen
