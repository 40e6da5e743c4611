#pragma once

#include "base/json.hpp"

#include <nlohmann/json.hpp>

#include <vector>

namespace lumen::cli {

// A call of an operation.
struct Step {
  std::string operation;
  Json arguments;
  std::string_view previous_as; // The argument, if any, that takes the id of the memory that was last saved.
};

// What happens in one invented project, from a file of stories/. A line there is one of:
//
//   CATEGORY IMPORTANCE TAG... | TITLE | CONTENT    a memory, in which \n starts a line
//   ^MEMORY                                         one that supersedes the one before
//   +MEMORY                                         one that is saved while the user watches
//   OPERATION {ARGUMENTS}                           a change of the memory before, or of the document that it names
//   ?QUESTION                                       what agents ask now and then
struct Story {
  std::string project; // Empty for global memory.
  std::vector<Step> past;
  std::vector<Step> future;
  std::vector<Step> questions;
};

std::vector<Story> read_stories();

} // namespace lumen::cli
