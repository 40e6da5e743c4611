#include "base/format.hpp"
#include "base/new_file.hpp"
#include "base/streams.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/command_line.hpp"
#include "cli/transfer/commands.hpp"
#include "operations/transfer/exporting.hpp"
#include "transfer/markdown/exported.hpp"

#include <nlohmann/json.hpp>

namespace lumen::cli {
namespace {

constexpr std::array<std::string_view, 2> k_export_formats{"json", "markdown"};

ExportChoice export_choice(const Arguments& arguments) {
  using Reach = ExportChoice::Reach;
  if (std::ranges::count(std::array{arguments.flag("all"), arguments.flag("global"), arguments.has("project")}, true) >
      1) {
    throw UsageError("give one of --project, --global and --all");
  }
  return {arguments.flag("all")      ? Reach::all
          : arguments.flag("global") ? Reach::global
                                     : Reach::project,
          arguments.text("project"), arguments.text("format") != "markdown"};
}

void export_to_output(const Source& source) {
  write_export(source, system_time(), [](std::string_view piece) {
    if (!write_stream(Stream::output, piece)) {
      fail_with_errno("write", "the output");
    }
  });
}

size_t export_to_file(const Source& source, const Path& path) {
  NewFile file(path);
  const size_t count = write_export(source, system_time(), [&](std::string_view piece) { file.write(piece); });
  file.commit(NewFile::Sync::yes);
  return count;
}

int run_export(Invocation& invocation) {
  const ExportChoice choice = export_choice(invocation.arguments);
  const bool is_markdown = !choice.has_history;
  const bool is_all = choice.reach == ExportChoice::Reach::all;
  const std::string& output = invocation.arguments.text("output");
  if (is_markdown && (output.empty() || output == "-")) {
    throw UsageError("Markdown is a file for each memory; name their folder with -o");
  }
  const Source source = stored_source(invocation.service, invocation.caller, choice);
  if (!source.caveat.empty()) {
    print_note(formatted("lumen: {}", trim(source.caveat)));
  }
  if (output == "-") {
    export_to_output(source);
    return 0;
  }
  // A name that Lumen chose replaces no file.
  Path path = invocation.environment.resolve(output);
  if (!is_markdown && (output.empty() || is_folder(path))) {
    const Path folder = output.empty() ? invocation.environment.working_folder : path;
    const std::string stem = "lumen-export-" + format_day(system_time());
    path = folder / (stem + ".json");
    for (int number = 2; path_exists(path); ++number) {
      path = folder / formatted("{}-{}.json", stem, number);
    }
  }
  const Path data_dir = fs::weakly_canonical(load_settings(invocation.environment, invocation.folders).data_dir);
  if (is_inside(fs::weakly_canonical(path), data_dir)) {
    fail(ErrorCode::refused, "{} is in Lumen's data folder; export to another place", to_utf8(path));
  }
  const WrittenMarkdown written =
      is_markdown ? write_markdown(source, path, is_all) : WrittenMarkdown{export_to_file(source, path), 1};
  for (const Path& stray : written.strays) {
    print_note(formatted("lumen: {} is not in the store; import it, or delete it if it was erased or removed",
                         one_line(to_utf8(stray))));
  }
  if (invocation.form == Form::json) {
    print(
        pretty_json({{"path", to_utf8(path)}, {"records", written.records}, {"changed_files", written.changed_files}}));
    return 0;
  }
  print(formatted("Exported {} of {} to {}{}.", count_of(written.records, "record", "records"), source.description,
                  to_utf8(path),
                  is_markdown ? formatted("; {} changed", count_of(written.changed_files, "file", "files")) : ""));
  return 0;
}

} // namespace

Command export_command() {
  return {.name = "export",
          .group = k_transfer_group,
          .summary = "Write memories out, as JSON with their history or as Markdown",
          .examples = "lumen export --all -o memory.json\nlumen export -o - | ssh desk lumen import -\n"
                      "lumen export --format markdown -o docs/memory",
          .parameters =
              {{.name = "output",
                .type = Type::text,
                .description = "A file, - for the standard output, or for Markdown a folder",
                .alias = "o"},
               {.name = "format", .type = Type::choice, .description = "Default json", .choices = k_export_formats},
               {"project", Type::text, "Name or folder; default: current"},
               {"global", Type::flag, "Global memory, in place of a project"},
               {"all", Type::flag, "Every project, and global memory"}},
          .run = run_export};
}

} // namespace lumen::cli
