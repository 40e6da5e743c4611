#pragma once

#include "transfer/sources/source.hpp"

namespace lumen {

// From a row of one of mem0's lists, or from the front matter and text of its plugin's Markdown.
std::optional<Record> mem0_record(const Json& row, const Json& metadata, std::string text, const Intake& intake);

} // namespace lumen
