#pragma once

#include "transfer/sources/rows.hpp"

// One for each kind of source, in the file of its tool's name. An `outline` has, under its path, each value of a JSON
// document that is in no list, and the first element of each list.
namespace lumen {

Source lumen_export(const Input& input);
Source json_lines(const Input& input);
Source json_list(const Input& input);

Source lumencore_export(const Input& input, const Json& outline);
Source lumencore_databases(const std::vector<Path>& files, const SourceOptions& options);

Source engram_export(const Input& input);
Source engram_database(const Path& file, const SourceOptions& options);

Source server_memory(const Input& input);

Source memory_service_export(const Input& input);
Source memory_service_database(const Path& file, const SourceOptions& options);

Source mem0_list(const Input& input, const std::string& list, const Json& outline);

} // namespace lumen
