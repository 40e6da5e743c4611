#pragma once

#include "operations/operation.hpp"

namespace lumen {

Operation review_list_operation();
Operation review_approve_operation();
Operation review_reject_operation();

// One entry of review_list's result, with at most `lines` lines of each diff.
std::string render_proposal(const Json& proposal, size_t lines);

// What `status` says of rules, the queue and the calls, and the lines for it.
Json oversight_of(Session& session);
std::string render_oversight(const Json& result);

} // namespace lumen
