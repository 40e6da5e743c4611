#pragma once

#include "memory/library.hpp"
#include "operations/operation.hpp"
#include "project/anchors/inspector.hpp"
#include "project/target.hpp"

namespace lumen {

// The checkout of a call that has one, opened for looking at cited files.
struct OpenCheckout {
  OpenCheckout(const Site& site, Effort effort)
      : cache([&site] { return site.library.activity(); }, site.target.project ? site.target.project->id : ""),
        inspector(*site.target.workspace, site.library.environment(), cache, effort) {}

  SearchCache cache;
  Inspector inspector;
};

// Replaces the summary's `anchors` with `files`. Without an inspector they are all unchecked.
void check_files(Json& summary, Inspector* inspector);

// Whether any of a checked summary's files has changed or is gone.
bool has_stale_files(const Json& summary);

} // namespace lumen
