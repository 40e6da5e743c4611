#include "base/text.hpp"
#include "memory/fields.hpp"
#include "operations/transfer/importing.hpp"
#include "sandbox.hpp"
#include "targets.hpp"
#include "transfer/markdown/exported.hpp"
#include "transfer/records/merging.hpp"

#include <nlohmann/json.hpp>

namespace lumen::fuzz {
namespace {

// Stand-ins for one input, which is split at its form feeds to fill them in turn.
struct Layout {
  std::string_view opened;
  std::array<std::string_view, 3> files;
};

constexpr Layout k_layouts[] = {
    {"adr", {"adr/0001-a.md", "adr/0002-b.md", "adr/README.md"}},
    {"shop", {"shop/CLAUDE.md", "shop/.cursor/rules/a.mdc", "shop/docs/style.md"}},
    {"memory", {"memory/MEMORY.md", "memory/a.md", "memory/b.md"}},
    {"openclaw", {"openclaw/MEMORY.md", "openclaw/SOUL.md", "openclaw/memory/2026-07-01.md"}},
    {"hermes", {"hermes/memories/MEMORY.md", "hermes/memories/USER.md", "hermes/skills/a/SKILL.md"}},
};

// As the store gets it. Absent if the store would skip it.
std::optional<Memory> admitted(const Json& sent) {
  std::optional<Memory> memory;
  succeeds([&] {
    Record record = record_from_json(sent);
    Redactor redactor({});
    if (record.document.empty()) {
      memory = Incoming(std::move(record), redactor, k_now).memory();
    } else {
      check_document_history(record.document, redactor);
    }
  });
  return memory;
}

std::string text_of_values(const Memory& memory) {
  Json values = json_of_record({.memory = memory});
  values.erase("id");
  return dump_json(values);
}

void check_record(const Record& record, const Source& source) {
  require(!record.position.empty(), "a record says where it is from");
  require(!record.project || *record.project < source.projects.size(), "a record's project is one of the source's");
  Json sent;
  require(succeeds([&] { sent = parse_json(dump_json(json_of_record(record))); }), "a record can be sent");
  if (const auto stored = admitted(sent)) {
    const auto again = admitted(json_of_record({.memory = *stored}));
    require(again.has_value(), "what was imported can be exported and imported again");
    require_same(text_of_values(*again), text_of_values(*stored), "a second import changes no value");
  }
}

std::vector<Record> checked_records(const Sandbox& sandbox, std::string_view name, Remarks& remarks) {
  std::vector<Record> records;
  const SourceOptions options{.environment = sandbox.inside, .wants_everything = true};
  succeeds([&] {
    const Source source = open_source(to_utf8(sandbox / name), options);
    source.read({[&](Record record) { check_record(records.emplace_back(std::move(record)), source); }, remarks});
  });
  return records;
}

void import_as(std::string_view name, std::string_view input) {
  const Sandbox sandbox;
  sandbox.put(name, input);
  Remarks remarks;
  checked_records(sandbox, name, remarks);
  require(read_file(sandbox / name) == input, "an import leaves its source as it was");
}

// Its front matter aside, a page keeps neither its line endings nor the blank lines around it.
Memory as_on_a_page(Memory memory) {
  memory.content = std::string(trim(replace_all(replace_all(memory.content, "\r\n", "\n"), "\r", "\n")));
  return memory;
}

} // namespace

void import_file(std::string_view input) {
  import_as("source", input);
}

void import_note(std::string_view input) {
  import_as("note.md", input);
}

void import_folder(std::string_view input) {
  const Sandbox sandbox;
  const Layout& layout = k_layouts[input.size() % std::size(k_layouts)];
  const std::vector<std::string_view> pages = split(input, '\f');
  for (size_t at = 0; at < layout.files.size(); ++at) {
    sandbox.put(layout.files.at(at), pages[at % pages.size()]);
  }
  Remarks remarks;
  checked_records(sandbox, layout.opened, remarks);
}

void import_twice(std::string_view input) {
  const Sandbox sandbox;
  sandbox.put("source", input);
  Service service = sandbox.service();
  const SourceOptions options{sandbox.inside};
  Source source;
  const bool is_imported = succeeds([&] {
    source = open_source(to_utf8(sandbox / "source"), options);
    // An import would look into them.
    for (SourceProject& project : source.projects) {
      project.folders.clear();
    }
    import_source(service, {}, source, {});
  });
  if (is_imported) {
    require(import_source(service, {}, source, {}).counts.added == 0, "a second import adds nothing");
  }
}

// The input is a title, a source, tags and a content, with form feeds between them.
void export_and_import(std::string_view input) {
  const std::vector<std::string_view> parts = split(input, '\f');
  Record record{.memory = {.id = "m_000000000001",
                           .title = std::string(parts.front()),
                           .content = std::string(parts.back()),
                           .tags = {parts.begin() + std::min<ptrdiff_t>(2, std::ssize(parts) - 1), parts.end() - 1},
                           .source = std::string(parts[1 % parts.size()]),
                           .created_at = k_now,
                           .updated_at = k_now}};
  Redactor redactor({});
  if (!succeeds([&] { validate(record.memory, redactor); })) {
    return;
  }
  const Sandbox sandbox;
  write_markdown({.read = [&](const Intake& intake) { intake.add(record); }}, sandbox / "pages", false);
  Remarks remarks;
  const std::vector<Record> records = checked_records(sandbox, "pages", remarks);
  if (remarks.skipped == 1 && remarks.first_skipped[0].second.contains("merge conflict")) {
    return;
  }
  require(records.size() == 1, "an exported page is one record");
  require_same(text_of_values(as_on_a_page(records[0].memory)), text_of_values(as_on_a_page(record.memory)),
               "an exported page reads back");
}

} // namespace lumen::fuzz
