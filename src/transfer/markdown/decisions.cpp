// Architecture decision records, in Nygard's style and in MADR's.
#include "base/format.hpp"
#include "base/text.hpp"
#include "transfer/markdown/readers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

constexpr std::string_view k_digits = "0123456789";

// In the front matter, in a line such as "Date: ..." or "* **Status:** ...", or under a heading.
std::string property_of(const MarkdownPage& page, std::string_view name) {
  if (std::string value = page.fields().text(name); !value.empty()) {
    return value;
  }
  for (const Section& section : sections_of(page.body())) {
    if (to_lower_ascii(section.heading) == name) {
      return section.text;
    }
    for (const std::string_view line : split(section.level <= 1 ? section.text : std::string_view(), '\n')) {
      const std::string plain =
          replace_all(line.substr(std::min(line.find_first_not_of("*-_ "), line.size())), "**", "");
      if (to_lower_ascii(plain).starts_with(formatted("{}:", name))) {
        return std::string(trim(plain.substr(name.size() + 1)));
      }
    }
  }
  return "";
}

// The first number in the text, without its leading zeros.
std::string first_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of(k_digits), text.size()));
  text = text.substr(0, text.find_first_not_of(k_digits));
  return text.empty() ? "" : std::string(text.substr(std::min(text.find_first_not_of('0'), text.size() - 1)));
}

// The files that a text links to or, if there are none, the number that it gives.
std::vector<std::string> decisions_named(std::string_view text) {
  std::vector<std::string> names;
  for (size_t at = text.find("]("); at != std::string_view::npos; at = text.find("](", at + 2)) {
    const std::string_view target = text.substr(at + 2);
    names.push_back(folder_name(target.substr(0, target.find_first_of(")#"))));
  }
  return names.empty() ? std::vector{first_number(text)} : names;
}

// adr-tools spells it with a c.
std::string status_of(const MarkdownPage& page) {
  return replace_all(to_lower_ascii(property_of(page, "status")), "superced", "supersed");
}

} // namespace

bool DecisionLog::is_decision(const MarkdownPage& page) {
  const std::vector<Section> sections = sections_of(page.body());
  const auto has = [&](std::string_view heading) {
    return std::ranges::any_of(sections, [&](const Section& one) { return to_lower_ascii(one.heading) == heading; });
  };
  const bool is_numbered =
      page.file_name().find_first_not_of(k_digits) >= 3 || to_lower_ascii(page.file_name()).starts_with("adr");
  return has("decision outcome") || ((has("decision") || (is_numbered && has("context"))) && !status_of(page).empty());
}

void DecisionLog::see(const MarkdownPage& page) {
  const std::string id = page.record().memory.id;
  const Path folder = page.file().parent_path();
  m_ids[folder].insert({{to_lower_ascii(page.file_name()), id}, {first_number(page.file_name()), id}});
  m_succession.has(id);
  const std::string status = status_of(page);
  for (const std::string_view line : split(status, '\n')) {
    for (const std::string_view word : {"superseded", "supersedes"}) {
      if (const size_t at = line.find(word); at != std::string_view::npos) {
        m_links.push_back({id, folder, std::string(line.substr(at)), word == "superseded"});
      }
    }
  }
}

void DecisionLog::conclude() {
  std::vector<std::string> without_successor;
  for (const Link& link : m_links) {
    const auto& ids = m_ids[link.folder];
    for (const std::string& name : decisions_named(link.status)) {
      const auto other = ids.contains(name) ? ids.find(name) : ids.find(first_number(name));
      if (other != ids.end() && !other->first.empty()) {
        link.leads_to_successor ? m_succession.link(link.id, other->second) : m_succession.link(other->second, link.id);
      } else if (link.leads_to_successor) {
        without_successor.push_back(link.id);
      }
    }
  }
  for (const std::string& id : without_successor) {
    m_succession.link(id, "missing");
  }
}

bool DecisionLog::is_trimming(const Path& file) const {
  const std::string name = to_lower_ascii(to_utf8(file.stem()));
  return m_ids.contains(file.parent_path()) &&
         (name == "readme" || name == "index" || name.starts_with("template") || name.starts_with("adr-template") ||
          (name.ends_with("template") && (first_number(name).empty() || first_number(name) == "0")));
}

Record DecisionLog::record_of(const MarkdownPage& page, const Intake& intake) const {
  Record record = page.record();
  Memory& memory = record.memory;
  std::string title = page.fields().text("title").empty() ? page.heading() : page.fields().text("title");
  if (const size_t end = title.find_first_not_of(k_digits);
      end > 0 && end != std::string::npos && title.substr(end, 2) == ". ") {
    title.erase(0, end + 2);
  }
  set_text(memory, title.empty() ? page.stem() : title, std::string(page.body()));
  memory.category = Category::decision;
  memory.importance = 4;
  memory.updated_at =
      time_of({{"date", property_of(page, "date")}}, "date", intake.remarks).value_or(memory.updated_at);
  const std::string status = status_of(page);
  const std::string_view word =
      std::string_view(status).substr(std::min(status.find_first_of("abcdefghijklmnopqrstuvwxyz"), status.size()));
  for (const std::string_view known : {"proposed", "draft", "rejected", "deprecated", "withdrawn", "obsolete"}) {
    if (word.starts_with(known)) {
      memory.tags = {std::string(known)};
      memory.state = known == "proposed" || known == "draft" ? State::active : State::superseded;
    }
  }
  m_succession.apply(record);
  return record;
}

} // namespace lumen
