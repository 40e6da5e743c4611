#pragma once

#include "lumen/service.hpp"
#include "transfer/sources/source.hpp"

// Reads stores through the operation `export`, wherever they are.
namespace lumen {

struct ExportChoice {
  enum class Reach { project, global, all };

  Reach reach = Reach::project; // Outside any project, that is global memory.
  std::string project;
  bool has_history = true;
};

// What is stored, as a source. It reads a page at a time, so a memory that changes meanwhile comes as it was when its
// page was read. `service` and `caller` must outlive it.
Source stored_source(Service& service, const Caller& caller, const ExportChoice& choice);

// Writes the source as Lumen's JSON export, in pieces. Returns how many records it has.
size_t write_export(const Source& source, Time now, const std::function<void(std::string_view)>& write);

} // namespace lumen
