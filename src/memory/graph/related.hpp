#pragma once

#include "memory/session.hpp"

namespace lumen {

// The cosine under which two memories have nothing to do with each other, however near they are among the rest.
inline constexpr float k_least_kinship = 0.26F;

// The current memories of `collections` that are most like a stored one, nearest first. Words alone decide while the
// model is off or its vector is pending.
std::vector<Located> related_to(Session& session, const Located& located, std::span<const CollectionPtr> collections,
                                size_t limit);

} // namespace lumen
