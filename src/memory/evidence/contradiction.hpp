#pragma once

#include "memory/evidence/comparison.hpp"

#include <functional>

namespace lumen::evidence {

// Names what shows that the newer claim contradicts the older, if anything does.
using Evidence = std::optional<std::string>;

// The first that any of the rules below finds.
Evidence find_contradiction(const Comparison& pair);

Evidence another_number(const Comparison& pair);      // 10 MB and 50 MB.
Evidence another_alternative(const Comparison& pair); // Two of a known set: npm and yarn, enabled and disabled.
Evidence another_value(const Comparison& pair);       // The same words, leading to another name.
Evidence negation(const Comparison& pair);            // One denies what the other states.
Evidence retirement(const Comparison& pair);          // "Moved from X", "no longer use X", "removed X".

// Enough in common to be about one thing, if `apart` terms of each are the values in question.
bool is_about_one_thing(const Comparison& pair, size_t apart);

// Tries the rule on pairs of a term that only the older claim has and one that only the newer has.
Evidence first_swap(const Comparison& pair, const std::function<Evidence(const Swap&)>& rule);

// A part of a claim, fit to stand in a reason.
std::string shown(std::string_view text);

// "10 MB, now 50 MB".
std::string change(std::string_view before, std::string_view after);

} // namespace lumen::evidence
