#pragma once

#include "memory/documents/documents.hpp"
#include "operations/operation.hpp"

// What the brief says of the persona and of skills. Each text is empty, or ends its last line.
namespace lumen {

// The persona files that apply.
std::vector<PlacedDocument> persona_for_brief(Session& session);

// name, text and cut of each, such that render_persona gives at most `bytes`. Short files stay whole, and long ones
// share what is left.
Json fit_persona(std::span<const PlacedDocument> persona, size_t bytes);
std::string render_persona(const Json& persona);

// The skills that a model may pick by itself.
Json skills_for_brief(Session& session);

// Drops those that the clients on this machine load from their own folders.
void drop_synced_skills(const Site& site, Json& skills);

std::string render_skills(const Json& skills, size_t bytes);

} // namespace lumen
