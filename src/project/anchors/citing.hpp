#pragma once

#include "project/anchors/inspector.hpp"

#include <functional>

// Makes a memory's anchors from its `files` and its text.
namespace lumen {

struct Cited {
  std::span<const std::string> files; // As they were typed. If there are any, they replace those named before.
  std::vector<std::string> words;     // The path_words of its text, now and before an update.
  std::vector<std::string> earlier_words;
  std::vector<Anchor> earlier;
  std::function<std::string(std::string_view)> local_path; // See Caller.
};

// The earlier anchors that still apply, confirmed, and the new ones. Throws if one of `files` is not in the project;
// a word of the text that is no path is just a word.
std::vector<Anchor> anchors_for(Cited cited, Inspector& inspector, const Workspace& workspace,
                                const Environment& environment);

// For a text that is saved again: it gains the anchors that it lacks, and confirms those that are named again.
void merge_anchors(std::vector<Anchor>& anchors, std::span<const Anchor> more);

// For a caller whose files cannot be seen: anchors without fingerprints, which a later update takes.
std::vector<Anchor> unseen_anchors(std::span<const std::string> files);

} // namespace lumen
