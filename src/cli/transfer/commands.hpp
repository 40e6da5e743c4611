#pragma once

#include "cli/command.hpp"
#include "operations/transfer/importing.hpp"

namespace lumen::cli {

inline constexpr std::string_view k_transfer_group = "Moving data";

Command import_command();
Command export_command();
Command backfill_command();
std::vector<Command> backup_commands();

Json json_of_import(const ImportSummary& summary);

// The counts are the result. Skips and warnings go to the error stream.
void print_import(const ImportSummary& summary, bool is_dry_run);

} // namespace lumen::cli
