#include "transfer/records/batch.hpp"

#include "base/text.hpp"
#include "memory/documents/names.hpp"
#include "store/history/tombstones.hpp"
#include "transfer/records/merging.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lumen {
namespace {

// How long the store's other writers wait at most, the commit aside.
constexpr std::chrono::milliseconds k_import_batch_time(100);

// Keys are left out: that of a scan's note is the same in every project.
bool was_erased(Tombstones& tombstones, const Incoming& incoming) {
  return std::ranges::any_of(incoming.history.revisions(), [&](const Revision& revision) {
    return tombstones.has({.id = revision.memory.id, .content = revision.memory.content});
  });
}

class BatchImport {
public:
  BatchImport(Session& session, const BatchOptions& options)
      : m_session(session), m_options(options), m_stamp(session.stamp()) {
    m_stamp.change_set = options.change;
    m_stamp.author.door = name_of(Door::import);
    m_stamp.author.client = m_stamp.author.client.empty() ? options.tool : m_stamp.author.client;
    if (const Path& data_dir = session.settings().data_dir; path_exists(Tombstones::file_in(data_dir))) {
      m_tombstones.emplace(data_dir);
    }
    if (const auto& project = session.target().project; project || options.scope == Scope::project) {
      m_other_scope = session.library().open(options.scope == Scope::project ? std::nullopt : project);
    }
  }

  BatchResult run(const Json& records) && {
    for (size_t index = 0; index < records.size(); ++index) {
      skipping_on_refusal(index, [&] { admit(index, record_from_json(records[index])); });
    }
    if (m_options.is_dry_run) {
      rehearse();
    } else {
      store();
    }
    std::ranges::sort(m_result.skips);
    return std::move(m_result);
  }

private:
  void skipping_on_refusal(size_t index, const std::function<void()>& action) try {
    action();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid && error.code() != ErrorCode::refused) {
      throw;
    }
    m_result.skips.emplace_back(index, error.what());
  }

  void admit(size_t index, Record record) {
    if (!record.document.empty()) {
      take_document(std::move(record.document));
      return;
    }
    if (m_options.scope == Scope::global) {
      record.memory.anchors.clear();
    }
    Incoming incoming(std::move(record), m_session.redactor(), m_session.now());
    if (m_tombstones && was_erased(*m_tombstones, incoming)) {
      ++m_result.counts.erased;
    } else {
      m_admitted.emplace_back(index, std::move(incoming));
    }
  }

  bool is_global_too(const StoredDocument& document) const {
    const auto stored = m_other_scope
                            ? Documents(m_other_scope->store).history(document.kind, document.name, Extent::whole)
                            : std::vector<StoredDocument>();
    return !stored.empty() && !stored.back().is_removed;
  }

  void take_document(std::vector<StoredDocument> revisions) {
    using Step = Merge::Step;
    check_document_history(revisions, m_session.redactor());
    const auto plan_in = [&](Store* store) {
      const Step step = plan_document_merge(store, revisions);
      if (step != Step::keep && !m_options.refusal_of_documents.empty()) {
        throw Error(ErrorCode::refused, m_options.refusal_of_documents);
      }
      return step;
    };
    const std::vector<CollectionPtr> existing = m_session.readable(m_options.scope);
    Step step = plan_in(existing.empty() ? nullptr : &existing.front()->store);
    const StoredDocument& incoming = revisions.back();
    if (step == Step::add && !incoming.is_removed && m_options.scope == Scope::project && is_global_too(incoming)) {
      m_result.warnings.push_back(formatted(
          "in this project, {} takes the place of your global one; 'lumen {} remove {}' there brings that back",
          label_of(incoming.kind, incoming.name), name_of(incoming.kind), incoming.name));
    } else if (step == Step::update && !existing.empty()) {
      m_result.warnings.push_back(formatted("{} takes the place of the one here; 'lumen {} revert {}' brings that back",
                                            label_of(incoming.kind, incoming.name), name_of(incoming.kind),
                                            incoming.name));
    }
    if (step != Step::keep && !m_options.is_dry_run) {
      const CollectionPtr collection = m_session.writable(m_options.scope);
      Writer writer(*collection, m_stamp);
      step = plan_in(&writer.store());
      carry_out(writer, step, std::move(revisions), m_options.change);
      writer.commit();
    }
    ImportCounts& counts = m_result.counts;
    ++(step == Step::keep ? counts.already_stored : step == Step::update ? counts.updated : counts.added);
    m_result.documents += step == Step::add || step == Step::revive ? 1 : 0;
  }

  // Counts it too. No store stands for an empty one.
  Merge plan(Store* store, const Incoming& incoming) {
    using Step = Merge::Step;
    Merge merge = store != nullptr ? plan_merge(*store, incoming, m_options.change)
                                   : Merge{incoming.is_deleted ? Step::leave_out : Step::add};
    if (merge.step == Step::add && m_other_scope && is_in_other_scope(*m_other_scope, incoming)) {
      merge.step = Step::keep;
    }
    const bool updates = merge.step == Step::extend || merge.step == Step::update;
    const bool retires = merge.step == Step::add && !incoming.has_history() && !incoming.supersedes.empty();
    if (!m_options.refusal_to_change.empty() &&
        (updates || retires || merge.step == Step::revive || merge.step == Step::add_as_twin)) {
      throw Error(ErrorCode::refused, m_options.refusal_to_change);
    }
    if (auto warning = store != nullptr ? warning_of(*store, incoming, merge) : std::nullopt) {
      m_result.warnings.push_back(std::move(*warning));
    }
    ImportCounts& counts = m_result.counts;
    ++(updates                                                       ? counts.updated
       : merge.step == Step::leave_out                               ? counts.deleted
       : merge.step == Step::keep || merge.step == Step::add_as_twin ? counts.already_stored
                                                                     : counts.added);
    return merge;
  }

  void rehearse() {
    const std::vector<CollectionPtr> existing = m_session.readable(m_options.scope);
    Store* store = existing.empty() ? nullptr : &existing.front()->store;
    for (const auto& [index, incoming] : m_admitted) {
      skipping_on_refusal(index, [&] { plan(store, incoming); });
    }
  }

  void store() {
    for (auto next = m_admitted.begin(); next != m_admitted.end(); let_others_write()) {
      const CollectionPtr collection = m_session.writable(m_options.scope);
      Writer writer(*collection, m_stamp, Durability::bulk);
      const auto deadline = std::chrono::steady_clock::now() + k_import_batch_time;
      do {
        auto& [index, incoming] = *next;
        std::optional<Merge> merge;
        skipping_on_refusal(index, [&] { merge = plan(&writer.store(), incoming); });
        m_result.unlinked += merge && !carry_out(writer, *merge, incoming) ? 1 : 0;
      } while (++next != m_admitted.end() && std::chrono::steady_clock::now() < deadline);
      writer.commit();
    }
  }

  Session& m_session;
  const BatchOptions& m_options;
  Stamp m_stamp;
  CollectionPtr m_other_scope;
  std::optional<Tombstones> m_tombstones;
  std::vector<std::pair<size_t, Incoming>> m_admitted;
  BatchResult m_result;
};

} // namespace

BatchResult import_batch(Session& session, const Json& records, const BatchOptions& options) {
  session.check_may_write(options.scope);
  return BatchImport(session, options).run(records);
}

std::optional<Project> find_project_of(ProjectDirectory& projects, const SourceProject& source) {
  std::vector<Project> known = projects.all();
  const auto shares = [](const Project& project, AliasKind kind, std::span<const std::string> values) {
    const std::vector<std::string> own = project.values_of(kind);
    return std::ranges::find_first_of(own, values) != own.end();
  };
  const auto is_other_repository = [&](const Project& project) {
    return is_known_root(source.root_commit) && is_known_root(project.root_commit)
               ? project.root_commit != source.root_commit
               : !source.remotes.empty() && !project.values_of(AliasKind::remote).empty();
  };
  auto found =
      std::ranges::find_if(known, [&](const Project& one) { return shares(one, AliasKind::remote, source.remotes); });
  if (found != known.end()) {
    return std::move(*found);
  }
  std::erase_if(known, is_other_repository);
  found = std::ranges::find_if(known, [&](const Project& one) {
    const bool is_namesake = shares(one, AliasKind::name, std::array{fold(source.name)});
    return shares(one, AliasKind::folder, source.folders) ||
           (is_namesake && (is_known_root(source.root_commit) ? one.root_commit == source.root_commit
                                                              : source.remotes.empty() && source.folders.empty()));
  });
  return found == known.end() ? std::nullopt : std::optional(std::move(*found));
}

Project create_project_of(ProjectDirectory& projects, const SourceProject& source) {
  Project project{.root_commit = source.root_commit};
  set_name(project, checked_project_name(source.name));
  for (const std::string& remote : source.remotes) {
    project.aliases.push_back({AliasKind::remote, remote});
  }
  for (const std::string& folder : source.folders) {
    project.aliases.push_back({AliasKind::folder, folder});
  }
  return projects.create(std::move(project));
}

} // namespace lumen
