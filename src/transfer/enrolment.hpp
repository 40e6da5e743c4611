#pragma once

#include "memory/session.hpp"

// What `lumen init` records on this machine: which project a folder is, and whether that may write global memories.
namespace lumen {

enum class Grant { keep, allow, withdraw };

struct Enrolment {
  std::string name;             // For the folder's .lumen.json.
  bool allow_global = false;    // Likewise.
  bool keeps_name = false;      // The project has been renamed since the file was written.
  std::optional<Project> joins; // An existing project that the folder becomes part of.
};

// `name` is the one that was asked for, if any. Changes nothing.
Enrolment plan_enrolment(ProjectDirectory& projects, const Target& folder, std::string_view name, Grant grant);

struct Enrolled {
  Project project;
  size_t merged = 0; // Memories that the folder brought into the project that it joined.
};

Enrolled enrol(Session& session, const Workspace& workspace, const Enrolment& plan, Grant grant);

Project apply_grant(Session& session, const Project& project, Grant grant);

} // namespace lumen
