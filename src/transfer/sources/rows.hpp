#pragma once

#include "base/time.hpp"
#include "store/transfer/foreign_database.hpp"
#include "transfer/sources/input.hpp"
#include "transfer/sources/succession.hpp"

// What the readers share. A row is a JSON object, whether it comes from a list, a line or a table.
namespace lumen {

// These find "createdAt" and "Created-At" by "created_at", and give an empty answer for what is absent.
const Json& field_of(const Json& row, std::string_view name);
std::string text_of(const Json& row, std::string_view name);
std::optional<double> number_of(const Json& row, std::string_view name);

// A list, a list written as JSON, or a text with commas.
std::vector<std::string> list_of(const Json& row, std::string_view name);

// What is no date gives a warning, since the memory is worth more than its date.
std::optional<Time> time_of(const Json& row, std::string_view name, Remarks& remarks, DayEdge edge = DayEdge::start);

// From created_at and updated_at.
void set_dates(Memory& memory, const Json& row, Remarks& remarks);

// A title past the limit goes to the head of the content. A memory that is only a title says that.
void set_text(Memory& memory, std::string title, std::string content);

// The category of that name, or else note with the name as a tag.
void set_kind(Memory& memory, std::string_view kind);

using RowReader = std::function<std::optional<Record>(const Json& row)>;
using RowVisitor = std::function<void(std::string_view list, const Json& row)>;

// The `look` functions pass over rows that do not parse. The `read` functions report them.
void look_at_lists(const Input& input, const RowVisitor& visit);
void read_lists(const Input& input, const Intake& intake, size_t limit,
                const std::function<bool(std::string_view list)>& is_wanted,
                const std::function<std::optional<Record>(std::string_view list, const Json& row)>& make);
void read_list(const Input& input, const Intake& intake, std::string_view list, const RowReader& make);
void look_at_lines(const Input& input, const std::function<void(const Json& row)>& visit);
void read_lines(const Input& input, const Intake& intake, const RowReader& make);
void read_table(ForeignDatabase& database, std::string_view table, const std::string& place, const Progress& progress,
                const Intake& intake, const RowReader& make);

// The index of the project of that name, which is added if need be.
size_t project_named(std::vector<SourceProject>& projects, const std::string& name);

// The last part of a path from any system.
std::string folder_name(std::string_view path);

// Whether a state or status says that its record no longer holds, in the words that tools and people use for that.
bool means_retired(std::string_view status);

} // namespace lumen
