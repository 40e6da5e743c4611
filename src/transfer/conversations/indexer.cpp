#include "transfer/conversations/indexer.hpp"

#include "base/ids.hpp"
#include "base/text.hpp"
#include "memory/writer.hpp"
#include "search/conversations/conversation_index.hpp"
#include "store/history/tombstones.hpp"
#include "transfer/conversations/formats.hpp"
#include "transfer/conversations/places.hpp"
#include "transfer/conversations/records.hpp"
#include "transfer/conversations/removal.hpp"
#include "transfer/conversations/transcripts.hpp"

#include <nlohmann/json.hpp>

#include <unordered_set>

namespace lumen {
namespace {

using std::chrono::steady_clock;

// How long other writers wait at most, the commit aside. A server's is shorter, since it must be quick to end.
constexpr std::chrono::milliseconds longest_batch(Durability durability) {
  return std::chrono::milliseconds(durability == Durability::background ? 500 : 2000);
}

// The fault of one transcript, which does not stop the others.
struct BadTranscript : Error {
  explicit BadTranscript(const Error& error) : Error(error) {}
};

template <typename Action>
decltype(auto) blaming_the_transcript(const Action& action) try {
  return action();
} catch (const Error& error) {
  throw BadTranscript(error);
}

int64_t hash_before(const Path& file, int64_t offset) {
  std::array<char, 256> bytes{};
  const int64_t size = std::min<int64_t>(offset, std::ssize(bytes));
  const size_t got = open_file(file, offset - size)(std::span(bytes).first(static_cast<size_t>(size)));
  return static_cast<int64_t>(stable_hash({bytes.data(), got}));
}

// The same wherever the message is repeated, and whatever redaction makes of it.
std::string id_of(const Said& said, const Conversation& conversation) {
  const uint64_t hash = stable_hash(formatted("{} {} {} {} {}", conversation.client, conversation.folder,
                                              said.at ? to_milliseconds(*said.at) : conversation.key,
                                              static_cast<int>(said.speaker), stable_hash(said.text)));
  return id_from_bits("c_", hash);
}

class Indexer {
public:
  Indexer(const Settings& settings, const Environment& environment, const IndexingOptions& options)
      : m_settings(settings), m_options(options), m_index(settings.data_dir), m_store(m_index.store()),
        m_places(settings, environment) {}

  IndexingReport run(const Environment& environment) && {
    std::vector<Transcript> transcripts = find_transcripts(environment, m_report.warnings);
    m_report.transcripts = transcripts.size();
    std::erase_if(transcripts, [stamps = m_store.stamps()](const Transcript& transcript) {
      const auto known = stamps.find(transcript.key);
      return known != stamps.end() && known->second == transcript.stamp;
    });
    for (const Transcript& transcript : transcripts) {
      m_total += transcript.size;
    }
    for (const Transcript& transcript : transcripts) {
      if (m_options.stop.stop_requested()) {
        break;
      }
      index(transcript);
      m_done += transcript.size;
    }
    place_the_homeless();
    commit();
    return std::move(m_report);
  }

private:
  void begin() {
    if (m_batch) {
      return;
    }
    m_batch.emplace(m_store.database(), m_options.durability);
    m_batch_end = steady_clock::now() + longest_batch(m_options.durability);
    // Under the lock, since an erase writes its tombstones under it too.
    if (!m_tombstones && path_exists(Tombstones::file_in(m_settings.data_dir))) {
      m_tombstones.emplace(m_settings.data_dir);
    }
  }

  void commit() {
    if (m_batch) {
      m_index.flush();
      m_batch->commit();
      m_batch.reset();
    }
  }

  void save() {
    begin();
    m_store.put(m_conversation);
  }

  void commit_if_due(const Transcript& transcript) {
    if (m_batch && steady_clock::now() >= m_batch_end) {
      note_tail(transcript);
      save();
      commit();
      let_others_write();
    }
  }

  static bool can_resume(const Transcript& transcript) {
    return transcript.client != TranscriptClient::gemini_cli && transcript.file.extension() != ".zst";
  }

  void note_tail(const Transcript& transcript) {
    m_conversation.tail = blaming_the_transcript([&] { return hash_before(transcript.file, m_conversation.offset); });
  }

  void index(const Transcript& transcript) {
    const std::string client(k_transcript_client_names.at(static_cast<size_t>(transcript.client)));
    m_conversation = m_store.conversation(transcript.key).value_or(Conversation{transcript.key, client});
    m_conversation.stamp = 0;
    m_last_time = system_time();
    m_has_spoken = false;
    const size_t added_before = m_report.added;
    try {
      const int64_t tail = m_conversation.tail;
      note_tail(transcript);
      if (!can_resume(transcript) || tail != m_conversation.tail) {
        m_conversation.offset = 0;
      }
      const bool is_from_start = m_conversation.offset == 0;
      if (transcript.client == TranscriptClient::gemini_cli ? replay(transcript) : read_on(transcript)) {
        m_conversation.stamp = transcript.stamp;
        ++m_report.read;
        if (is_from_start && !m_has_spoken && !m_conversation.is_subagents) {
          m_report.warnings.push_back(formatted("found nothing that was said in {}", to_utf8(transcript.file)));
        }
      }
      note_tail(transcript);
      save();
      commit_if_due(transcript);
    } catch (const BadTranscript& error) {
      m_report.warnings.emplace_back(error.what());
      // Damage lasts until the file changes. Any other fault is tried again.
      m_conversation.stamp = error.code() == ErrorCode::damaged ? transcript.stamp : 0;
      m_conversation.offset = 0;
      if (m_conversation.stamp != 0 || m_report.added > added_before) {
        save();
      }
    }
  }

  // Returns whether it came to the end.
  bool for_each_record(const Transcript& transcript, const std::function<void(const Json&)>& visit) {
    const int64_t start = m_conversation.offset;
    RecordReader reader(blaming_the_transcript([&] { return open_transcript(transcript.file, start); }),
                        transcript_keys(), transcript.file.extension() == ".json" ? Framing::whole : Framing::lines);
    while (!m_conversation.is_subagents) {
      Json record;
      const auto step = blaming_the_transcript([&] { return reader.next(record); });
      if (step == RecordReader::Step::end) {
        break;
      }
      if (step == RecordReader::Step::record) {
        visit(record);
        m_conversation.offset = can_resume(transcript) ? start + static_cast<int64_t>(reader.bytes_in_lines()) : 0;
      }
      if (m_options.stop.stop_requested()) {
        return false;
      }
      commit_if_due(transcript);
      m_options.progress("Reading transcripts",
                         m_done + std::min(transcript.size, static_cast<size_t>(start) + reader.bytes_read()), m_total);
    }
    return true;
  }

  bool read_on(const Transcript& transcript) {
    const auto said_in_record = transcript.client == TranscriptClient::codex ? said_to_codex : said_to_claude;
    return for_each_record(transcript, [&](const Json& record) {
      if (Said said = said_in_record(record, m_conversation); !said.text.empty()) {
        std::string id = id_of(said, m_conversation);
        add(std::move(said), std::move(id));
      }
    });
  }

  // Any line can take back earlier ones, so the whole log is read, and the store is made to agree with its outcome.
  bool replay(const Transcript& transcript) {
    GeminiLog log;
    bool has_records = false;
    const auto apply = [&](const Json& record) {
      has_records = has_records || record.is_object();
      log.replay(record, m_conversation);
    };
    if (!for_each_record(transcript, apply)) {
      return false;
    }
    // The older format is rewritten in place, and is no JSON meanwhile.
    if (!has_records || m_conversation.is_subagents) {
      return true;
    }
    if (m_conversation.folder.empty()) {
      m_conversation.folder = folder_of_gemini_chat(transcript.file);
    }
    std::unordered_set<std::string> standing;
    for (Said& said : std::move(log).messages()) {
      std::string id = *standing.insert(id_of(said, m_conversation)).first;
      add(std::move(said), std::move(id));
      commit_if_due(transcript);
      if (m_options.stop.stop_requested()) {
        return false;
      }
    }
    begin();
    for (const std::string& id : m_store.ids_in(transcript.key)) {
      if (!standing.contains(id)) {
        m_index.remove(m_store.find(id).value());
      }
    }
    return true;
  }

  const ConversationPlace& place_of_folder(const std::string& folder) try {
    return m_places.of(folder);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid) {
      throw;
    }
    throw BadTranscript(error);
  }

  void add(Said said, std::string id) {
    m_has_spoken = true;
    m_last_time = said.at.value_or(m_last_time);
    const ConversationPlace& place = place_of_folder(m_conversation.folder);
    // A project that has moved is no longer found by this folder.
    if (!place.project.empty()) {
      m_conversation.project = place.project;
    }
    if (place.is_paused) {
      m_conversation.paused_until = std::max(m_conversation.paused_until, m_last_time + std::chrono::milliseconds(1));
    }
    if (m_last_time < m_conversation.paused_until) {
      return;
    }
    begin();
    if (m_store.has(id)) {
      return;
    }
    Utterance message{0, std::move(id), m_conversation.key, said.speaker, m_last_time, std::move(said.text)};
    redact_text(message.text, place.rules);
    if (!m_tombstones || !m_tombstones->has(tombstone_of(message))) {
      m_index.add(message);
      ++m_report.added;
    }
  }

  // A folder can become a project after something was said in it.
  void place_the_homeless() {
    const auto folders = m_store.folders();
    for (const auto& [folder, project] : folders) {
      m_places.learn(folder);
    }
    for (const auto& [folder, project] : folders) {
      try {
        if (const std::string found = m_places.has_project(project) ? project : place_of_folder(folder).project;
            found != project) {
          begin();
          m_store.assign(folder, project, found);
        }
      } catch (const BadTranscript& error) {
        m_report.warnings.emplace_back(error.what());
      }
    }
  }

  const Settings& m_settings;
  const IndexingOptions& m_options;
  ConversationIndex m_index;
  ConversationStore& m_store;
  ConversationPlaces m_places;
  std::optional<Tombstones> m_tombstones;
  std::optional<WriteTransaction> m_batch;
  steady_clock::time_point m_batch_end;
  IndexingReport m_report;
  size_t m_done = 0;
  size_t m_total = 0;

  // Of the transcript that is being read.
  Conversation m_conversation;
  Time m_last_time{};
  bool m_has_spoken = false;
};

} // namespace

IndexingReport index_conversations(const Settings& settings, const Environment& environment,
                                   const IndexingOptions& options) {
  Indexer indexer(settings, environment, options);
  // That pause is this process's alone, and must not make it pass over what others would keep.
  if (settings.paused && settings.origins.at("paused") == "LUMEN_PAUSED") {
    return {.warnings = {"LUMEN_PAUSED is set, so nothing was read"}};
  }
  return std::move(indexer).run(environment);
}

} // namespace lumen
