#pragma once

#include "lumen/service.hpp"
#include "memory/redaction/redactor.hpp"
#include "transfer/records/batch.hpp"
#include "transfer/sources/source.hpp"

// Feeds a source to the operation `import`, wherever the store is.
namespace lumen {

struct ImportOptions {
  std::string project;         // For records that name none, and for a source that has only one. Empty for the current.
  std::optional<Scope> scope;  // For all records, whatever they say.
  std::string only;            // The name or folder of the one project or user to take from the source.
  std::string change;          // For several imports that one undo is to take back.
  bool keeps_projects = false; // Even a source with one project goes where that one belongs.
  bool is_dry_run = false;
};

// Where some of the records went.
struct Destination {
  std::string from; // The source's project, where it decided.
  std::string id;   // Empty for global memory, and for a project that a dry run did not start.
  std::string name; // Empty for global memory.
  std::string server;
  ImportCounts counts;
  size_t documents = 0; // Of those added.
};

struct ImportSummary {
  std::string change;
  ImportCounts counts;
  std::vector<Destination> destinations;
  Remarks remarks;
  Redactions redactions;
};

// One undo takes all of it back. If it fails half way, what it stored stays, and running it again adds the rest.
ImportSummary import_source(Service& service, Caller caller, const Source& source, const ImportOptions& options);

} // namespace lumen
