#include "memory/documents/documents.hpp"

#include "base/text.hpp"
#include "memory/documents/skills.hpp"

#include <algorithm>

namespace lumen {
namespace {

// The project's first. The setting that leaves global memories out of recall is not about these.
std::vector<CollectionPtr> homes_of_documents(Session& session, std::optional<Scope> scope) {
  if (scope) {
    return session.readable(scope);
  }
  const auto& project = session.target().project;
  std::vector<CollectionPtr> homes{project ? session.library().open(project) : nullptr,
                                   session.library().open(std::nullopt)};
  std::erase(homes, nullptr);
  return homes;
}

std::optional<StoredDocument> latest_of(Store& store, const DocumentAddress& address, Extent extent) {
  const ReadTransaction snapshot(store.database());
  store.head();
  Documents documents(store);
  auto found =
      documents.find(address.kind, address.name, documents.latest_revision(address.kind, address.name), extent);
  return found && !found->is_removed ? std::move(found) : std::nullopt;
}

// MEMORY.md is the one that grows, so it comes after the files that the user has added.
size_t rank_in_brief(const StoredDocument& document) {
  const auto rank = static_cast<size_t>(std::ranges::find(k_persona_files, document.name) - k_persona_files.begin());
  return document.name == k_persona_files.back() ? k_persona_files.size() + 1 : rank;
}

[[noreturn]] void refuse_missing(Session& session, const DocumentAddress& address) {
  std::vector<std::string> names;
  for (const PlacedDocument& other : current_documents(session, address.kind, address.scope, Extent::summary)) {
    names.push_back(other.document.name);
  }
  fail(ErrorCode::not_found, "there is no {}{}{}", label_of(address.kind, address.name),
       address.scope ? formatted(" in the {} scope", name_of(*address.scope)) : "", suggestion(address.name, names));
}

} // namespace

void validate(StoredDocument& document, Redactor& redactor) {
  document.name = document_name(document.kind, document.name);
  const std::string label = label_of(document.kind, document.name);
  if (document.is_removed) {
    document.content.clear();
    document.files.clear();
    document.description.clear();
    return;
  }
  if (!is_valid_utf8(document.content) || document.content.contains('\0')) {
    fail(ErrorCode::invalid, "{} is not UTF-8 text", label);
  }
  if (document.content.size() <= k_max_content_bytes) {
    document.content = redactor.redacted(with_plain_lines(document.content));
  }
  if (document.content.size() > k_max_content_bytes) {
    fail(ErrorCode::invalid, "{} has {} bytes; the limit is {} (256 KiB)", label, document.content.size(),
         k_max_content_bytes);
  }
  if (trim(document.content).empty()) {
    fail(ErrorCode::invalid, "{} would be empty; to empty it, remove it", label);
  }
  if (document.kind == DocumentKind::persona) {
    document.files.clear();
    return;
  }
  read_skill(document);
  for (Attachment& file : document.files) {
    if (!file.bytes.contains('\0')) {
      redactor.redact(file.bytes);
    }
  }
}

std::vector<PlacedDocument> current_documents(Session& session, DocumentKind kind, std::optional<Scope> scope,
                                              Extent extent) {
  std::vector<PlacedDocument> placed;
  for (const CollectionPtr& home : homes_of_documents(session, scope)) {
    const size_t own = placed.size();
    for (StoredDocument& document : Documents(home->store).current(kind, extent)) {
      const bool is_shadowed = std::ranges::any_of(std::span(placed).first(own), [&](const PlacedDocument& other) {
        return fold(other.document.name) == fold(document.name);
      });
      placed.push_back({home->project, std::move(document), is_shadowed});
    }
  }
  std::ranges::stable_sort(placed, {}, [](const PlacedDocument& one) {
    return std::pair(rank_in_brief(one.document), fold(one.document.name));
  });
  return placed;
}

std::optional<PlacedDocument> find_document(Session& session, const DocumentAddress& address, Extent extent) {
  for (const CollectionPtr& home : homes_of_documents(session, address.scope)) {
    if (auto document = latest_of(home->store, address, extent)) {
      return PlacedDocument{home->project, std::move(*document)};
    }
  }
  const bool is_onboarding = address.name == k_onboarding_file;
  if (address.kind != DocumentKind::persona ||
      !(is_onboarding || std::ranges::contains(k_persona_files, address.name))) {
    return std::nullopt;
  }
  return PlacedDocument{address.scope == Scope::project ? session.target().project : std::nullopt,
                        {.name = address.name, .content = std::string(is_onboarding ? default_onboarding() : "")}};
}

PlacedDocument require_document(Session& session, const DocumentAddress& address, std::optional<int> revision,
                                Extent extent) {
  if (!revision) {
    auto found = find_document(session, address, extent);
    if (!found) {
      refuse_missing(session, address);
    }
    return std::move(*found);
  }
  const PlacedDocument latest = document_history(session, address, Extent::summary).back();
  auto found =
      Documents(session.library().open(latest.project)->store).find(address.kind, address.name, *revision, extent);
  if (!found) {
    fail(ErrorCode::not_found, "{} has no revision {}; its latest is {}", label_of(address.kind, address.name),
         *revision, latest.document.revision);
  }
  return {latest.project, std::move(*found)};
}

std::vector<PlacedDocument> document_history(Session& session, const DocumentAddress& address, Extent extent) {
  std::vector<PlacedDocument> chosen;
  for (const CollectionPtr& home : homes_of_documents(session, address.scope)) {
    std::vector<StoredDocument> history = Documents(home->store).history(address.kind, address.name, extent);
    // One that the project has removed no longer stands in front of a global one.
    if (!history.empty() && (chosen.empty() || (chosen.back().document.is_removed && !history.back().is_removed))) {
      chosen.clear();
      for (StoredDocument& document : history) {
        chosen.push_back({home->project, std::move(document)});
      }
    }
  }
  if (chosen.empty()) {
    refuse_missing(session, address);
  }
  return chosen;
}

EditedDocument edit_document(Session& session, const DocumentAddress& address,
                             const std::function<void(StoredDocument&)>& edit) {
  session.waive_grant();
  const auto present = address.scope ? std::nullopt : find_document(session, address, Extent::summary);
  const CollectionPtr home =
      session.writable(address.scope.value_or(present && present->project ? Scope::project : Scope::global));
  Writer writer(*home, session.stamp());
  const int latest = Documents(home->store).latest_revision(address.kind, address.name);
  StoredDocument document =
      latest_of(home->store, address, Extent::whole)
          .value_or(StoredDocument{.kind = address.kind, .name = address.name, .revision = latest});
  edit(document);
  document = writer.put(std::move(document));
  writer.commit();
  const bool is_changed = document.revision != latest;
  return {{home->project, std::move(document)}, is_changed};
}

std::string_view default_onboarding() {
  return R"(# Onboarding

Each section fills the persona file that its heading names. A question's label, before the colon, stays with its answer.

## USER.md

- Name: What should your agents call you?
- Work: What do you build, and what is your role in it?
- Knows well: Which languages and tools need no explaining to you?
- Is learning: Where would you like more explanation?

## STYLE.md

- Replies: How long and how formal should replies be, and in which language?
- Code: Which habits of yours should code follow, in every project?
- Avoid: What do agents write or do that annoys you?

## VALUES.md

- Priorities: When speed, simplicity and thoroughness pull apart, which wins?
- Ask first: What must an agent never do without asking?

## SOUL.md

- Character: What kind of colleague should an agent be?
- Disagreement: What should it do when it thinks that you are wrong?
)";
}

} // namespace lumen
