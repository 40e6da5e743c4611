#pragma once

#include "operations/operation.hpp"

// A prepared call on its way from a connected client to the server that executes it.
namespace lumen {

// `caller.remote` holds what the client knows: its checkout, its run and its own rules.
Json make_envelope(const Operation& operation, const Arguments& arguments, const Caller& caller);

// Marks an envelope whose result is to be rendered, which needs a server of the same version.
void expect_own_version(Json& envelope);

struct OpenedEnvelope {
  const Operation& operation;
  Arguments arguments;
  Caller caller;
};

// Checks the arguments as any other door does. The name and the rights are those of `holder`, who has the token.
OpenedEnvelope open_envelope(const Json& envelope, Caller holder, Time now);

// A run's id that is the same for the same seed.
std::string run_id_from(std::string_view seed);

// The argument by which a client chooses the id of the memory that `remember` saves, so that the server knows it if
// it comes twice.
inline constexpr std::string_view k_chosen_id = "chosen_id";

} // namespace lumen
