#pragma once

#include <chrono>
#include <span>
#include <string_view>

// The standard streams, unbuffered.
namespace lumen {

enum class Stream { input, output, errors };

bool is_terminal(Stream stream);

// Returns false if the reader has gone or the disk is full.
bool write_stream(Stream stream, std::string_view bytes);

// Waits for some input. Returns how many bytes it read, and 0 at the end.
size_t read_input(std::span<char> buffer);

// Whether read_input would return at once, waiting at most `limit` for that.
bool wait_for_input(std::chrono::milliseconds limit);

// For a protocol on the standard streams. From now on only write_stream reaches the output, and whatever else is
// printed goes to the error stream; an interrupt or a request to terminate reads as the end of the input.
void reserve_streams_for_protocol();

} // namespace lumen
