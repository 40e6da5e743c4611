#pragma once

#include "operations/operation.hpp"

// The steps and the words that operations share about cited files and side branches.
namespace lumen {

// Set `anchors` and `side_branch`, where the project's files can be seen.
void prepare_remember(const Site& site, Arguments& arguments);
void prepare_update(const Site& site, Arguments& arguments);

// Turns `file` into `paths`: its stored form, and those that it had before it was renamed.
void prepare_file_filter(const Site& site, Arguments& arguments);
void prepare_recall(const Site& site, Arguments& arguments);

// For each summary in the result or in one of its lists: `anchors` becomes `files`, each with its state. `side_branch`
// stays only while that branch exists and is not checked out, and then comes with `superseded_there`.
void check_memories(const Site& site, const Arguments& arguments, Json& result);

// The same for recall, a list and the brief, whose entries then give way so that the reply stays within its size.
void check_hits(const Site& site, const Arguments& arguments, Json& result);
void check_page(const Site& site, const Arguments& arguments, Json& result);
void check_brief(const Site& site, const Arguments& arguments, Json& result);

// The rest is for checked summaries, and is empty where there is nothing to say.

// "a.ts:10-20, b.ts", and the same as a line.
std::string files_of(const Json& summary);
std::string files_line(const Json& summary);

// "changed: a.ts:10-20; written on branch x", and the same as an indented line.
std::string cautions_of(const Json& summary);
std::string caution_line(const Json& summary);

// A line on what to do about files that have changed or gone.
std::string caution_advice(const Json& summaries, const Caller& caller);

} // namespace lumen
