#pragma once

#include "operations/operation.hpp"

// What stands between the Service and an operation's own steps.
namespace lumen {

// Executes the operation as far as the rules let its caller. A change that needs review is rolled back, and the result
// is then the proposal that holds it.
Json execute_guarded(const Operation& operation, Session& session, const Arguments& arguments);

// Whether that is the operation's own result, which its further steps can work on.
bool is_operations_own(const Json& result);

// Renders whatever execute_guarded returned.
std::string render_guarded(const Operation& operation, const Json& result, const Arguments& arguments,
                           const Caller& caller);

} // namespace lumen
