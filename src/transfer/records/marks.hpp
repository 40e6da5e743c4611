#pragma once

#include "transfer/records/record.hpp"

// Asks a store whether it has a record, by ids and hashes alone: no text travels before its owner has agreed.
namespace lumen {

std::string mark_of(const Record& record);

// How many of them an import would add or update. No store stands for an empty one.
size_t count_lacking(Store* store, const Path& data_dir, std::span<const std::string> marks);

} // namespace lumen
