#pragma once

#include "base/environment.hpp"

#include <array>
#include <vector>

// Where the clients keep their transcripts.
namespace lumen {

enum class TranscriptClient { claude_code, codex, gemini_cli };
inline constexpr std::array<std::string_view, 3> k_transcript_client_names{"claude-code", "codex", "gemini-cli"};

struct Transcript {
  TranscriptClient client;
  Path file;
  int64_t key;   // Stays the same when the client compresses, archives or converts the file.
  int64_t stamp; // Changes with the file.
  size_t size;
};

// Subagents' are left out. A folder that cannot be listed is named in `warnings`.
std::vector<Transcript> find_transcripts(const Environment& environment, std::vector<std::string>& warnings);

// The folder that a chat of Gemini CLI was held in. Where nothing names it, the SHA-256 of its path, if anything.
std::string folder_of_gemini_chat(const Path& file);

} // namespace lumen
