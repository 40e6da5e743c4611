#include "memory/fields.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "project/anchors/citing.hpp"
#include "store/anchors.hpp"

#include <algorithm>
#include <set>

namespace lumen {
namespace {

void check_text(std::string_view field, std::string_view text) {
  if (!is_valid_utf8(text)) {
    fail(ErrorCode::invalid, "{} is not valid UTF-8 text", field);
  }
  if (text.contains('\0')) {
    fail(ErrorCode::invalid, "{} holds a NUL byte, so it is not text", field);
  }
}

void clean_line(std::string_view field, std::string& text, size_t limit) {
  check_text(field, text);
  text = one_line(text);
  if (const size_t size = count_characters(text); size > limit) {
    fail(ErrorCode::invalid, "{} has {} characters; the limit is {}", field, size, limit);
  }
}

void clean_tags(std::vector<std::string>& tags) {
  std::set<std::string> seen;
  std::vector<std::string> distinct;
  for (std::string& tag : tags) {
    clean_line("a tag", tag, k_max_tag_characters);
    if (!tag.empty() && seen.insert(fold(tag)).second) {
      distinct.push_back(std::move(tag));
    }
    if (distinct.size() > k_max_tags) {
      fail(ErrorCode::invalid, "there are too many tags; the limit is {}", k_max_tags);
    }
  }
  tags = std::move(distinct);
}

void check_content(std::string_view content, std::string_view remark) {
  if (content.size() > k_max_content_bytes) {
    fail(ErrorCode::invalid, "content has {} bytes{}; the limit is {} (256 KiB). Split it into several memories",
         content.size(), remark, k_max_content_bytes);
  }
}

// A line is redacted in the form that it is stored in, and its limit applies to what is left.
void redact_line(std::string_view field, std::string& text, Redactor& redactor) {
  check_text(field, text);
  text = redactor.redacted(one_line(text));
}

void redact_fields(Memory& memory, Redactor& redactor, const Memory& stored) {
  if (memory.content != stored.content) {
    redactor.redact(memory.content);
    check_content(memory.content, " once its secrets are replaced by markers");
  }
  if (memory.title != stored.title) {
    redact_line("title", memory.title, redactor);
  }
  if (memory.source != stored.source) {
    redact_line("source", memory.source, redactor);
  }
  for (std::string& tag : memory.tags) {
    if (std::ranges::find(stored.tags, tag) == stored.tags.end()) {
      redact_line("a tag", tag, redactor);
    }
  }
}

// An operation's `prepare` has turned `due` and `done` into instants, by the user's clock.
void apply_schedule(const Arguments& arguments, Memory& memory) {
  if (const auto due_at = arguments.time("due_at"); due_at == Time::max()) {
    memory.schedule.reset();
  } else if (due_at) {
    memory.schedule = {*due_at, memory.schedule ? memory.schedule->repeat : Repeat::never,
                       one_line(prefix(arguments.text("due_start"), 16))};
    memory.category = arguments.has("category") ? memory.category : Category::task;
  }
  if (const auto repeat = arguments.choice<Repeat>("repeat", k_repeat_names); repeat && memory.schedule) {
    memory.schedule->repeat = *repeat;
  } else if (repeat.value_or(Repeat::never) != Repeat::never) {
    fail(ErrorCode::invalid, "repeat needs due, the task's first date");
  }
  if (!arguments.flag("done")) {
    return;
  }
  if (memory.category != Category::task) {
    fail(ErrorCode::invalid, "only a task can be done, and {} is a {}", memory.id, name_of(memory.category));
  }
  if (memory.schedule && memory.schedule->repeat != Repeat::never) {
    memory.schedule->due_at = arguments.time("next_due_at").value_or(memory.schedule->due_at);
  } else {
    memory.state = State::done;
  }
}

} // namespace

std::vector<Parameter> memory_parameters() {
  return {
      {.name = "content",
       .type = Type::text,
       .description = "The fact and its reason, standing alone. Markdown",
       .need = Parameter::Need::required,
       .alias = "text"},
      {.name = "title", .type = Type::text, .description = "One line"},
      {.name = "category", .type = Type::choice, .description = "Default note", .choices = k_category_names},
      {.name = "tags", .type = Type::list, .alias = "tag"},
      {.name = "importance", .type = Type::integer, .description = "1 to 5, default 3", .least = 1, .most = 5},
      {.name = "scope", .type = Type::choice, .description = "global: for every project", .choices = k_scope_names},
      {.name = "source", .type = Type::text, .description = ""},
      {.name = "confidence", .type = Type::number, .most = 1},
      {.name = "expires_at", .type = Type::future_time, .description = "ISO date, a span like 30d, or never"},
      {.name = "files", .type = Type::list, .description = "path or path:10-20", .alias = "file"},
      {.name = "due", .type = Type::text, .description = "Of a task: local date or time, or 3d", .alias = "due_at"},
      {.name = "repeat", .type = Type::choice, .choices = k_repeat_names},
  };
}

std::vector<std::string> tags_in(const Arguments& arguments, std::string_view name) {
  std::vector<std::string> tags = arguments.list(name);
  clean_tags(tags);
  return tags;
}

void apply_fields(const Arguments& arguments, Memory& memory) {
  for (const auto& [name, field] : {std::pair("content", &memory.content), std::pair("title", &memory.title),
                                    std::pair("source", &memory.source)}) {
    if (arguments.has(name)) {
      *field = arguments.text(name);
    }
  }
  if (arguments.has("tags")) {
    memory.tags = arguments.list("tags");
  }
  memory.category = arguments.choice<Category>("category", k_category_names).value_or(memory.category);
  memory.importance = arguments.integer("importance").value_or(memory.importance);
  memory.confidence = arguments.number("confidence").value_or(memory.confidence);
  if (const auto expiry = arguments.time("expires_at")) {
    memory.expires_at = expiry == Time::max() ? std::nullopt : expiry;
  }
  // An operation's `prepare` sets `anchors` and `side_branch`, where it can see the project's files.
  if (arguments.has("anchors")) {
    memory.anchors = read_anchors(arguments.text("anchors"));
  } else if (arguments.has("files")) {
    std::erase_if(memory.anchors, [](const Anchor& anchor) { return anchor.mention.empty(); });
    std::ranges::move(unseen_anchors(arguments.list("files")), std::back_inserter(memory.anchors));
  }
  if (arguments.has("side_branch")) {
    memory.side_branch = arguments.text("side_branch");
  }
  apply_schedule(arguments, memory);
}

std::string title_from(std::string_view content) {
  constexpr size_t longest = 100;
  std::string_view rest = trim(content);
  if (rest.starts_with("```") && rest.contains('\n')) {
    rest = trim(rest.substr(rest.find('\n')));
  }
  std::string_view line = rest.substr(0, rest.find('\n'));
  const size_t after_heading = line.find_first_not_of('#');
  line.remove_prefix(after_heading != std::string_view::npos && line[after_heading] == ' ' ? after_heading : 0);
  std::string title = one_line(prefix(line, 4 * longest));
  // A long line is known by its first sentence, where that is long enough to be more than "e.g.".
  if (const size_t stop = title.find(". ", 20); title.size() > longest && stop < longest) {
    title.resize(stop);
  }
  return title.empty() ? "Untitled" : shorten(title, longest);
}

void validate(Memory& memory, Redactor& redactor, const Memory& stored) {
  check_content(memory.content, "");
  check_text("content", memory.content);
  if (trim(memory.content).empty()) {
    fail(ErrorCode::invalid, "content must not be empty");
  }
  redact_fields(memory, redactor, stored);
  clean_line("title", memory.title, k_max_title_characters);
  if (memory.title.empty()) {
    memory.title = title_from(memory.content);
  }
  clean_line("source", memory.source, k_max_source_characters);
  clean_line("the branch", memory.side_branch, k_max_source_characters);
  clean_tags(memory.tags);
  std::erase_if(memory.anchors, [&memory](const Anchor& anchor) {
    return !memory.content.contains(anchor.mention) && !memory.title.contains(anchor.mention);
  });
  if (memory.anchors.size() > k_max_anchors) {
    fail(ErrorCode::invalid, "the memory would cite {} files; the limit is {}", memory.anchors.size(), k_max_anchors);
  }
  if (memory.schedule && memory.category != Category::task) {
    fail(ErrorCode::invalid, "only a task can be due; make the category task, or set due to never");
  }
  // The index holds expiry in whole seconds.
  if (memory.expires_at) {
    memory.expires_at = std::chrono::floor<std::chrono::seconds>(*memory.expires_at);
  }
}

} // namespace lumen
