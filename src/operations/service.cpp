#include "lumen/service.hpp"

#include "base/escapes.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "memory/upkeep.hpp"
#include "operations/connected/relay.hpp"
#include "operations/review/guard.hpp"
#include "operations/review/rules.hpp"
#include "transfer/conversations/follower.hpp"

#include <nlohmann/json.hpp>

namespace lumen {

struct Service::Parts {
  Parts(FolderFlags flags, const Environment& environment, Clock time)
      : folders(std::move(flags)), clock(std::move(time)), library({}, environment) {}

  // A server outlives changes of the settings, the data folder among them.
  void follow_settings() {
    if (!has_settings || is_outdated(library.settings())) {
      has_settings = false;
      library.reset(load_settings(library.environment(), folders));
      relay.read_connections();
      has_settings = true;
    }
  }

  Session open_session(const Caller& caller, std::string_view project) {
    follow_settings();
    return {library, caller, resolve_target(project, caller, library.projects(), library.environment()), clock(), run};
  }

  // Under the lock and the caller's rights. Runs the action again if a store is moved under it.
  void as_caller(const Caller& caller, const std::function<void()>& action) {
    constexpr int most_attempts = 8;
    // An open dashboard asks several times a second, and would leave no idle time.
    if (caller.door != Door::dashboard) {
      upkeep.call_begins();
    }
    const std::lock_guard lock(mutex);
    const Library::Restriction restriction(library, caller);
    for (int attempt = 1;; ++attempt) {
      try {
        action();
        return;
      } catch (const Error& error) {
        if (error.code() != ErrorCode::moved || attempt == most_attempts) {
          throw;
        }
      } catch (const fs::filesystem_error& error) {
        fail(ErrorCode::system, "cannot use {}: {}", to_utf8(error.path1()), error.code().message());
      }
      has_settings = false;
      std::this_thread::sleep_for(std::chrono::milliseconds(1 << attempt));
    }
  }

  // Logs the call, and adds to its result what every operation's has.
  template <typename Execute>
  Json logged(const Operation& operation, Session& session, const Execute& execute) {
    // The dashboard reads all the time, and shows the log.
    const auto log = [&](std::string_view outcome) {
      if (session.caller().door != Door::dashboard || operation.effect != Effect::read) {
        upkeep.call_ends(session, operation.name, outcome);
      }
    };
    Json result;
    try {
      result = execute();
    } catch (...) {
      log("error");
      throw;
    }
    if (const Redactions& redactions = session.redactor().tally(); !redactions.empty()) {
      result["redacted"] = redactions;
    }
    result["project"] = session.target().exists() ? Json(session.target().name()) : Json();
    log("ok");
    return result;
  }

  Json call_here(const Operation& operation, Arguments& arguments, const Caller& caller) {
    Session session = open_session(caller, arguments.text("project"));
    const auto ask = [&session](std::string_view name, const Json& question) {
      const Operation& asked = operation_named(name);
      return asked.execute(session, read_arguments(asked.parameters, question, session.now(), Misspelt::refuse));
    };
    const Site site{session.target(), caller, library, session.now(), ask};
    Json result = logged(operation, session, [&] {
      if (operation.prepare != nullptr) {
        operation.prepare(site, arguments);
      }
      return execute_guarded(operation, session, arguments);
    });
    if (operation.check != nullptr && is_operations_own(result)) {
      operation.check(site, arguments, result);
    }
    return result;
  }

  FolderFlags folders;
  Clock clock;
  std::string run = random_id("r_");
  bool has_settings = false;
  std::mutex mutex;
  Library library;
  Relay relay{library, run};
  Upkeep upkeep{library, mutex};
  std::jthread conversation_follower;
};

Service::Service(const FolderFlags& folders, const Environment& environment, Clock clock)
    : m_parts(std::make_unique<Parts>(folders, environment, std::move(clock))) {}

Service::~Service() = default;

void Service::relay_by(std::shared_ptr<Transport> transport) {
  m_parts->relay.use(std::move(transport));
  m_parts->has_settings = false;
}

void Service::with_session(const Caller& caller, std::string_view project,
                           const std::function<void(Session&)>& action) {
  m_parts->as_caller(caller, [&] {
    Session session = m_parts->open_session(caller, project);
    action(session);
  });
}

Json Service::execute(const Operation& operation, const Arguments& arguments, const Caller& caller) {
  Json result;
  with_session(caller, arguments.text("project"), [&](Session& session) {
    result = m_parts->logged(operation, session, [&] { return execute_guarded(operation, session, arguments); });
  });
  return result;
}

std::string Service::call(const Operation& operation, const Json& given, const Caller& caller, Form form) {
  Arguments arguments = read_arguments(operation.parameters, given, m_parts->clock(), Misspelt::refuse);
  Json result;
  m_parts->as_caller(caller, [&] {
    m_parts->follow_settings();
    const auto route = m_parts->relay.route(operation, arguments, caller);
    result = route ? m_parts->relay.call(*route, operation, arguments, caller, m_parts->clock())
                   : m_parts->call_here(operation, arguments, caller);
    const bool is_of_all = operation.name == "projects" || arguments.flag("all_projects");
    if (is_of_all && !operation.is_local && !caller.remote) {
      if (const std::vector<std::string> places = m_parts->relay.other_places(route); !places.empty()) {
        result["other_places"] = places;
      }
    }
  });
  if (form == Form::json) {
    return escaped(pretty_json(result));
  }
  std::string text =
      result.contains("queued") ? render_queued(result) : render_guarded(operation, result, arguments, caller);
  text += render_delivery(result, caller);
  if (result.contains("redacted")) {
    text += "\n" + describe_redactions(result["redacted"].get<Redactions>());
  }
  if (!arguments.unknown.empty()) {
    text +=
        formatted("\nIgnored, as {} takes no such argument: {}.", operation.name, quote(join(arguments.unknown, ", ")));
  }
  // Renderers escape what they measure. This covers the rest, and any that forgets.
  return escaped(text);
}

std::vector<const Operation*> Service::tools_for(const Caller& caller) {
  const std::lock_guard lock(m_parts->mutex);
  const Library::Restriction restriction(m_parts->library, caller);
  try {
    m_parts->follow_settings();
    if (const auto route = m_parts->relay.route("", caller)) {
      Caller holder = caller;
      holder.access = route->connection.is_read_only ? Access::read : caller.access;
      return tools_offered(holder, m_parts->library.settings(), route->target);
    }
    const Session session = m_parts->open_session(caller, "");
    return tools_offered(caller, m_parts->library.settings(), session.target());
  } catch (const std::exception&) {
    return tools_offered(caller, {}, {});
  }
}

bool Service::is_placed(const Caller& caller) {
  if (caller.remote) {
    return true;
  }
  const std::lock_guard lock(m_parts->mutex);
  m_parts->follow_settings();
  Caller without_default = caller;
  without_default.default_project.clear();
  const Environment nowhere{m_parts->library.environment().variables, m_parts->library.environment().home()};
  // A pinned name may be known only to a server.
  if (const auto route = m_parts->relay.route("", without_default); route && route->is_only_named) {
    return true;
  }
  return resolve_target("", without_default, m_parts->library.projects(), nowhere).exists();
}

void Service::start_upkeep(const Caller& caller) {
  if (caller.is_agent() && !caller.remote) {
    m_parts->conversation_follower = follow_conversations(m_parts->folders, m_parts->library.environment());
  }
  if (caller.remote || caller.door == Door::dashboard) {
    m_parts->library.expect_many_projects();
  }
  m_parts->upkeep.start_thread([parts = m_parts.get(), caller] { parts->open_session(caller, "").readable(); });
}

} // namespace lumen
