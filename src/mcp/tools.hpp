#pragma once

#include "operations/operation.hpp"

namespace lumen::mcp {

// Tells an agent when to save and recall. The first 512 characters stand alone, since some clients keep no more.
std::string_view instructions(Access access);

// The result of tools/list.
Json list_tools(std::span<const Operation* const> offered);

// Null if the name is no tool's.
const Operation* find_tool(std::string_view name);

} // namespace lumen::mcp
