#pragma once

#include "memory/recall.hpp"

namespace lumen {

// A recall with no query: the memories about the filter's paths. Those that cite a path itself or something in it come
// before those that cite a folder around it, and then the more important.
Recollection recall_about(Session& session, const RecallRequest& request);

} // namespace lumen
