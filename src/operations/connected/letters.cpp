// The part of the Relay that keeps memories while their server cannot be reached.
#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "memory/fields.hpp"
#include "operations/connected/envelope.hpp"
#include "operations/connected/relay.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

Arguments redacted(const Operation& operation, Arguments arguments, Redactor& redactor) {
  for (const Parameter& parameter : operation.parameters) {
    if (!arguments.has(parameter.name)) {
      continue;
    }
    if (parameter.type == Type::text) {
      arguments.set(parameter.name, redactor.redacted(arguments.text(parameter.name)));
    } else if (parameter.type == Type::list) {
      std::vector<std::string> items = arguments.list(parameter.name);
      std::ranges::for_each(items, [&](std::string& item) { redactor.redact(item); });
      arguments.set(parameter.name, std::move(items));
    }
  }
  return arguments;
}

bool will_not_pass(const Error& error) {
  return error.code() == ErrorCode::invalid || error.code() == ErrorCode::not_found ||
         error.code() == ErrorCode::refused || error.code() == ErrorCode::no_project;
}

} // namespace

Json Relay::send_or_queue(Trip& trip, const Operation& operation, Arguments arguments) {
  const bool may_wait = operation.name == "remember" && !trip.route.connection.is_read_only;
  if (may_wait) {
    arguments.set(k_chosen_id, random_id("m_"));
  }
  try {
    return send(trip, operation, arguments);
  } catch (const Unreachable& failure) {
    if (may_wait) {
      return queue(trip, operation, std::move(arguments), failure.what());
    }
    throw Unreachable(formatted("{}. {}", failure.what(),
                                operation.effect == Effect::read
                                    ? "Nothing was read, so this says nothing of what is saved"
                                    : "The change was not confirmed; try it again later"));
  }
}

Json Relay::queue(Trip& trip, const Operation& operation, Arguments arguments, std::string_view cause) {
  // What the server would refuse is better refused while the caller can still mend it.
  Session& local = trip.local;
  Memory memory;
  apply_fields(arguments, memory);
  validate(memory, local.redactor());
  local.check_may_write(arguments.choice<Scope>("scope", k_scope_names).value_or(local.default_scope()));

  const Target& target = trip.route.target;
  const auto project = target.workspace ? m_library.projects().find_or_create(*target.workspace) : target.project;
  const std::string id = arguments.text(k_chosen_id);
  arguments = addressed(redacted(operation, std::move(arguments), local.redactor()), trip.route);
  outbox_for_writing().add({id, trip.route.connection.url, project ? project->id : Outbox::stand_in_for(target.name()),
                            target.name(), local.now(), dump_json(make_envelope(operation, arguments, trip.sender))});
  Json result{{"id", id},
              {"outcome", "queued"},
              {"queued", {{"cause", cause}, {"title", memory.title}}},
              {"project", target.exists() ? Json(target.name()) : Json()}};
  if (!local.redactor().tally().empty()) {
    result["redacted"] = local.redactor().tally();
  }
  return result;
}

// Needs no lock against other processes: the server takes each id once.
void Relay::send_letters(Trip& trip) {
  const Connection& connection = trip.route.connection;
  for (const Letter& letter : m_outbox->waiting_for(connection.url)) {
    // Another project may have another token for the same server.
    const auto project = m_library.projects().with_id(letter.project_id);
    const Connection* own = m_connections.find({.project = project, .new_name = letter.project});
    const std::string envelope = m_outbox->envelope_of(letter.id);
    if (own == nullptr || own->url != connection.url || envelope.empty()) {
      continue;
    }
    try {
      const Json result =
          m_transport->deliver(*own, envelope, trip.sender.door == Door::hook ? Haste::hook : Haste::usual);
      m_outbox->remove(letter.id);
      trip.sent_late[result.contains("proposed") ? "proposed" : "sent"].push_back(letter.id);
    } catch (const Unreachable&) {
      throw;
    } catch (const TokenRefused&) {
      continue;
    } catch (const Error& error) {
      if (!will_not_pass(error)) {
        return;
      }
      m_outbox->mark_refused(letter.id, error.what());
      trip.sent_late["refused"].push_back({{"id", letter.id}, {"cause", error.what()}});
    }
  }
}

std::string render_queued(const Json& result) {
  const Json& queued = member(result, "queued");
  return formatted(
      "Queued [{}] for {}, and not yet shared: {}\nCause: {}. It is safe on this machine and is sent on the "
      "next contact, so do not save it again.",
      string_at(result, "id"), place_name(string_at(result, "project")), string_at(queued, "title"),
      string_at(queued, "cause"));
}

std::string describe_other_places(const Json& result) {
  const Json& places = member(result, "other_places");
  return places.empty() ? ""
                        : formatted("\nThis does not cover the projects on {}; ask in one of those.",
                                    join(places.get<std::vector<std::string>>(), " and "));
}

std::string render_delivery(const Json& result, const Caller& caller) {
  const std::string_view server = string_at(result, "server");
  const bool is_brief = caller.is_agent() && result.contains("persona");
  return (server.empty() || !is_brief ? "" : formatted("\nThis is the shared memory at {}.", server)) +
         (caller.door == Door::mcp ? describe_outbox(member(result, "outbox")) : "") + describe_other_places(result);
}

std::string describe_outbox(const Json& outbox) {
  std::string text;
  if (const size_t sent = member(outbox, "sent").size(); sent > 0) {
    text += formatted("\n{} now shared.", count_of(sent, "queued memory is", "queued memories are"));
  }
  if (const size_t proposed = member(outbox, "proposed").size(); proposed > 0) {
    text += formatted("\n{} for review on the server.",
                      count_of(proposed, "queued memory now waits", "queued memories now wait"));
  }
  if (const Json& refused = member(outbox, "refused"); !refused.empty()) {
    text += formatted("\nThe server refused {}: {}. 'lumen connect' shows the user what waits.",
                      count_of(refused.size(), "queued memory", "queued memories"),
                      shorten(string_at(refused.front(), "cause"), 150));
  }
  return text;
}

} // namespace lumen
