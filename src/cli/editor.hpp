#pragma once

#include "cli/command.hpp"

namespace lumen::cli {

// Whether there is an editor to start: one is named, or there is a terminal for the usual one.
bool can_edit(const Environment& environment);

// Opens the text in the user's editor, and hands `save` what they saved. If that throws, the file is kept and named.
void edit_in_editor(const Environment& environment, std::string_view text,
                    const std::function<void(const std::string&)>& save);

} // namespace lumen::cli
