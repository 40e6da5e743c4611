#pragma once

#include "store/store.hpp"

// Pairs of memories that a person found both true, in either order. It holds until either text changes.
namespace lumen {

bool is_dismissed(Store& store, const Memory& a, const Memory& b);

// Needs a WriteTransaction.
void add_dismissal(Store& store, const Memory& a, const Memory& b);

} // namespace lumen
