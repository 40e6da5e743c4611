#pragma once

#include "operations/operation.hpp"

// The entries of the table. Each lives in the file that implements it.
namespace lumen {

Operation activate_operation();
std::vector<Operation> history_operations();
Operation remember_operation();
Operation recall_operation();
Operation list_operation();
Operation get_operation();
Operation update_operation();
Operation forget_operation();
Operation move_operation();
Operation supersede_operation();
Operation check_conflicts_operation();
Operation capture_turn_operation();
Operation init_project_operation();
Operation opening_brief_operation();
Operation hints_operation();
Operation graph_operation();
Operation related_operation();
Operation status_operation();
Operation projects_operation();
Operation reindex_operation();
Operation citations_operation();
Operation predecessors_operation();
Operation audit_operation();
Operation dismiss_operation();

} // namespace lumen
