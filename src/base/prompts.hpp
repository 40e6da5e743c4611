#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

// Questions for the person at the terminal. They are written to the error stream.
namespace lumen {

// Whether there is a terminal to ask on. Call the others only if there is.
bool can_ask();

// The trimmed answer, or nullopt at the end of the input.
std::optional<std::string> ask_line(std::string_view question);

enum class Answer { no, yes };

// Enter alone gives `usual`; the end of the input is a no.
bool ask_yes_no(std::string_view question, Answer usual);

// A list to tick, with everything ticked at first. Returns the indexes that stay so, or nullopt if the person cancels.
std::optional<std::vector<size_t>> ask_which(std::string_view question, std::span<const std::string> choices);

} // namespace lumen
