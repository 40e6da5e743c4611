#pragma once

#include "base/parameters.hpp"
#include "memory/findings.hpp"

// What the operations share in making results and rendering them.
//
// Stored text never starts a line of a reply: titles and passages are put on one line after a marker, so nothing that
// was saved can pose as a hit, a finding or a turn. The service passes every reply through `escaped`, which can make it
// longer: escape text before you measure it.
namespace lumen {

// What clients show whole. A reply to an agent stays under it unless the call asks for more.
inline constexpr size_t k_reply_bytes = 7700;

// What is left of a reply for its entries, after the lines above and below them.
inline constexpr size_t k_entry_bytes = k_reply_bytes - 900;

// A cautious figure, since ids and code take more tokens than prose.
constexpr size_t bytes_for_tokens(int tokens) {
  return static_cast<size_t>(tokens) * 10 / 3;
}

// category, tags, scope, min_importance, since, until, as_of and file, which needs prepare_file_filter.
std::vector<Parameter> filter_parameters();
Filter filter_from(const Arguments& arguments);

// id, title, category, importance, tags, scope, project, project_id, source, via, updated_at and revision. Also its
// anchors and side branch, if it has any, for the operation's `check`.
Json summary_of(const Memory& memory, const std::optional<Project>& project);

// Every field.
Json details_of(const Located& located);

// "via claude-code from ADR 7": the client or door that Lumen recorded, then the source that the writer gave, if any.
std::string origin_of(const Json& summary);

// "[id] Title (decision via cli, 2027-01-02, global)", then the summary's `passage` on a line of its own, if it adds to
// the title. `remark` joins the words in brackets. `project` is the call's; a memory of another says whose it is.
std::string render_summary(const Json& summary, std::string_view project, std::string_view remark = "");

// Drops the last summaries until their rendering fits `bytes`, and returns how many that was.
size_t fit_summaries(Json& summaries, size_t bytes);

Json findings_of(std::span<const Finding> findings, const Memory& newer);

// A line for each finding, then how to resolve them. `saved_id` is empty if the new memory is not saved; `scope` is the
// one it is or would be in.
std::string render_findings(const Json& findings, std::string_view saved_id, std::string_view scope,
                            const Caller& caller);

// The text as it is, so that code can be copied from it, but for two things: it is `escaped`, and a line that
// would pass for a hit, a finding or somebody's turn gets a backslash in front.
std::string made_harmless(std::string_view text);

// "2027-01-02 15:04 UTC"
std::string format_minute(Time time);

// The `render` of an operation that only other operations ask.
std::string render_as_json(const Json& result, const Arguments& arguments, const Caller& caller);

// "project shop" or "global memory", for a summary.
std::string place_of(const Json& summary);

// The scopes that a read covers, for its result, and the same in words: "project shop and global memory".
Json scopes_read(const Session& session, std::optional<Scope> scope);
std::string render_scopes(const Json& result);

// A line for a read that had no project, and otherwise nothing.
std::string render_missing_project(const Json& result, const Caller& caller);

} // namespace lumen
