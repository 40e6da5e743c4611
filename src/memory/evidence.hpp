#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lumen {

// Weakest first.
enum class Relation { none, related, duplicate, conflict };

struct Statement {
  std::string_view title; // May be just the start of the content.
  std::string_view content;
};

struct Judgement {
  Relation relation = Relation::none;
  std::string reason;       // On one line. For a conflict it names the evidence: "10 MB, now 50 MB".
  std::string_view passage; // The sentence of the older statement that it rests on. May be empty.
};

// How a new statement bears on an older one, by rules that read English. A conflict needs evidence that can be named,
// and a duplicate adds nothing to the older one; likeness alone is `related`.
//
// `cosine` is that of the two whole texts, if the model is on. Takes bounded time: it compares up to 5,000 sentences
// of the longer text with the first 100 of the shorter. Safe to call from any thread.
Judgement judge(const Statement& older, const Statement& newer, std::optional<float> cosine);

} // namespace lumen
