#pragma once

#include "base/parameters.hpp"

// Checked arguments as JSON, to be stored or sent and used again as they are.
namespace lumen {

Json json_of(const Arguments& arguments);

// Throws a Json::exception for what json_of would not give.
Arguments arguments_from(const Json& object);

} // namespace lumen
