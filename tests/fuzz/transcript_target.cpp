#include "base/format.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "targets.hpp"
#include "transfer/conversations/formats.hpp"
#include "transfer/conversations/records.hpp"

#include <nlohmann/json.hpp>

namespace lumen::fuzz {
namespace {

std::vector<Json> thinned_records(std::string_view input, size_t chunk_size) {
  const ByteSource whole = from_memory(input);
  RecordReader reader([&](std::span<char> buffer) { return whole(buffer.first(std::min(chunk_size, buffer.size()))); },
                      transcript_keys(), Framing::lines);
  std::vector<Json> records;
  Json record;
  for (auto step = reader.next(record); step != RecordReader::Step::end; step = reader.next(record)) {
    if (step == RecordReader::Step::record) {
      records.push_back(record);
    }
  }
  require(reader.bytes_read() == input.size() && reader.bytes_in_lines() == input.rfind('\n') + 1,
          "the reader knows where to go on");
  return records;
}

// All that the readers of the three clients make of the records.
std::string heard_in(std::span<const Json> records) {
  std::string heard;
  const auto hear = [&](const Said& said) {
    require(is_valid_utf8(said.text), "what was said is text");
    heard += said.text.empty() ? ""
                               : formatted("{} {} {}\n", static_cast<int>(said.speaker),
                                           format_time(said.at.value_or(Time())), said.text);
  };
  Conversation conversation;
  GeminiLog log;
  for (const Json& record : records) {
    hear(said_to_claude(record, conversation));
    hear(said_to_codex(record, conversation));
    log.replay(record, conversation);
  }
  std::ranges::for_each(std::move(log).messages(), hear);
  return formatted("{}{} {}", heard, conversation.folder, conversation.is_subagents);
}

} // namespace

void read_transcript(std::string_view input) {
  std::vector<Json> thinned = thinned_records(input, input.size() + 1);
  require(thinned == thinned_records(input, 1 + (input.size() % 7)), "it does not matter how the bytes arrive");
  const std::vector<std::string_view> lines = split(input, '\n');
  std::vector<Json> whole = thinned;
  for (size_t at = 0; at < thinned.size(); ++at) {
    // No client writes a key with an escape, and a tool's result is passed over on purpose.
    if (!lines.at(at).contains("\\u00") && !lines[at].contains("\"tool_result\"")) {
      succeeds([&] { whole[at] = parse_json(lines[at]); });
    }
  }
  require_same(heard_in(thinned), heard_in(whole), "dropping the members that nobody reads changes nothing");
}

} // namespace lumen::fuzz
