#pragma once

#include "store/database.hpp"

// The steps that make each kind of database. A released step never changes: a change is a new step at the end.
// The search indexes are not here. They are derived data with a version of their own, in search/index.cpp.
namespace lumen {

Migrations store_migrations();
Migrations catalog_migrations();
Migrations activity_migrations();

} // namespace lumen
