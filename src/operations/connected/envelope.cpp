#include "operations/connected/envelope.hpp"

#include "base/arguments_json.hpp"
#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "project/workspace.hpp"

#include <nlohmann/json.hpp>

namespace lumen {
namespace {

constexpr std::array<std::pair<std::string_view, std::string Checkout::*>, 6> k_checkout_fields{{
    {"name", &Checkout::name},
    {"remote", &Checkout::remote},
    {"root_commit", &Checkout::root_commit},
    {"subfolder", &Checkout::subfolder},
    {"branch", &Checkout::branch},
    {"commit", &Checkout::commit},
}};

// "0.1" for "0.1.7".
std::string_view series_of(std::string_view full_version) {
  return full_version.substr(0, full_version.rfind('.'));
}

Checkout checkout_in(const Json& object) {
  Checkout checkout{.allows_global = member(object, "allows_global") == true};
  for (const auto& [name, field] : k_checkout_fields) {
    if (string_at(object, name).size() > k_max_source_characters) {
      fail(ErrorCode::invalid, "the checkout's {} is over the limit of {} bytes", name, k_max_source_characters);
    }
    checkout.*field = one_line(string_at(object, name));
  }
  checkout.name = checked_project_name(checkout.name);
  return checkout;
}

// Those that the operation declares are read again from their plain form. The rest are what `prepare` added.
Arguments checked_arguments(const Operation& operation, Arguments arguments, Time now) {
  Json plain = Json::object();
  for (const Parameter& parameter : operation.parameters) {
    if (const auto given = arguments.values().find(parameter.name); given != arguments.values().end()) {
      plain[parameter.name] = std::visit(
          []<typename Value>(const Value& value) {
            if constexpr (std::is_same_v<Value, Time>) {
              return Json(value == Time::max() ? "never" : format_time(value));
            } else {
              return Json(value);
            }
          },
          given->second);
      arguments.remove(parameter.name);
    }
  }
  const Arguments declared = read_arguments(operation.parameters, plain, now, Misspelt::refuse);
  for (const auto& [name, value] : declared.values()) {
    arguments.set(name, value);
  }
  const std::string& id = arguments.text(k_chosen_id);
  if (!id.empty() && !is_memory_id(id)) {
    fail(ErrorCode::invalid, "{} is not a memory's id", quote(id));
  }
  return arguments;
}

} // namespace

Json make_envelope(const Operation& operation, const Arguments& arguments, const Caller& caller) {
  const Remote& remote = caller.remote.value();
  Json envelope{{"operation", operation.name},
                {"arguments", json_of(arguments)},
                {"door", name_of(caller.door)},
                {"default_project", caller.default_project},
                {"run", remote.run},
                {"asked_tools", remote.asked_tools},
                {"blocked_tools", remote.blocked_tools},
                {"closed_projects", remote.closed_projects},
                {"redacts_secrets", remote.redacts_secrets},
                {"redacts_personal", remote.redacts_personal},
                {"skips_global", remote.skips_global}};
  if (remote.checkout) {
    Json& checkout = envelope["checkout"] = {{"allows_global", remote.checkout->allows_global}};
    for (const auto& [name, field] : k_checkout_fields) {
      checkout[name] = *remote.checkout.*field;
    }
  }
  return envelope;
}

void expect_own_version(Json& envelope) {
  envelope["version"] = version();
}

OpenedEnvelope open_envelope(const Json& envelope, Caller holder, Time now) try {
  if (envelope.contains("version") && series_of(string_at(envelope, "version")) != series_of(version())) {
    fail(ErrorCode::refused, "the server runs Lumen {} and this client {}; upgrade the older one", version(),
         quote(string_at(envelope, "version")));
  }
  const Operation& operation = operation_named(string_at(envelope, "operation"));
  holder.door = from_name<Door>(k_door_names, string_at(envelope, "door")).value_or(Door::mcp);
  holder.default_project = string_at(envelope, "default_project");
  Remote& remote = holder.remote.value();
  remote.run = run_id_from(holder.client + std::string(string_at(envelope, "run")));
  remote.asked_tools = envelope.value("asked_tools", std::vector<std::string>());
  remote.blocked_tools = envelope.value("blocked_tools", std::vector<std::string>());
  remote.closed_projects = envelope.value("closed_projects", std::vector<std::string>());
  remote.redacts_secrets = envelope.value("redacts_secrets", false);
  remote.redacts_personal = envelope.value("redacts_personal", false);
  remote.skips_global = envelope.value("skips_global", false);
  if (envelope.contains("checkout")) {
    remote.checkout = checkout_in(envelope["checkout"]);
  }
  return {operation, checked_arguments(operation, arguments_from(member(envelope, "arguments")), now),
          std::move(holder)};
} catch (const Json::exception&) {
  fail(ErrorCode::invalid, "the call is not in the form that 'lumen connect' sends");
} catch (const std::bad_variant_access&) {
  fail(ErrorCode::invalid, "{} must be text", k_chosen_id);
}

std::string run_id_from(std::string_view seed) {
  return formatted("r_{:012x}", stable_hash(seed) >> 16U);
}

} // namespace lumen
