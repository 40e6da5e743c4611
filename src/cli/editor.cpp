#include "cli/editor.hpp"

#include "base/format.hpp"
#include "base/ids.hpp"
#include "base/lines.hpp"
#include "base/process.hpp"
#include "base/streams.hpp"
#include "base/system.hpp"

namespace lumen::cli {
namespace {

std::optional<std::string> named_editor(const Environment& environment) {
  return environment.get("VISUAL").or_else([&] { return environment.get("EDITOR"); });
}

} // namespace

bool can_edit(const Environment& environment) {
  return named_editor(environment) || is_terminal(Stream::input);
}

void edit_in_editor(const Environment& environment, std::string_view text,
                    const std::function<void(const std::string&)>& save) {
  const Path file = fs::temp_directory_path() / (random_id("lumen-") + ".md");
  replace_file(file, text);
  if (!run_on_file(named_editor(environment).value_or(k_platform == Platform::windows ? "notepad" : "vi"), file,
                   environment)) {
    fs::remove(file);
    fail(ErrorCode::system, "the editor failed, so the text is unchanged");
  }
  try {
    save(read_text_file(file).value_or(""));
  } catch (const Error& error) {
    fail(error.code(), "{}. Your text is kept in {}", error.what(), to_utf8(file));
  }
  fs::remove(file);
}

} // namespace lumen::cli
