#include "project/anchors/cited_files.hpp"

#include "base/format.hpp"
#include "base/lines.hpp"
#include "base/text.hpp"
#include "project/anchors/citation.hpp"

namespace lumen {
namespace {

using Kind = Presence::Kind;

constexpr size_t k_sketched_bytes = size_t{64} << 10U;

std::string start_of(const Presence& presence) {
  std::string text;
  if (presence.kind == Kind::file) {
    text.resize(k_sketched_bytes);
    text.resize(open_file(presence.real)(text));
  } else if (presence.kind == Kind::folder) {
    std::error_code error;
    for (fs::directory_iterator entry(presence.real, error);
         !error && entry != fs::directory_iterator() && text.size() < k_sketched_bytes; entry.increment(error)) {
      text += to_utf8(entry->path().filename()) + "\n";
    }
  }
  return text;
}

} // namespace

Sketch sketch_of_bytes(std::string_view bytes) {
  try {
    return sketch_of(code_lines(decode_text(bytes.substr(0, k_sketched_bytes), SIZE_MAX, "")));
  } catch (const Error&) {
    return {};
  }
}

std::optional<std::string> CitedFiles::relative_to_top(const Path& absolute) const {
  return stored_path(to_utf8(absolute.lexically_normal().lexically_relative(m_workspace.root)));
}

std::optional<std::string> CitedFiles::locate(std::string_view typed) {
  if (const Path path = to_path(typed); path.is_absolute()) {
    const auto plain = relative_to_top(path);
    std::error_code unreachable;
    // The project itself may be reached through a link.
    return plain ? plain : relative_to_top(fs::weakly_canonical(path, unreachable));
  }
  auto from_top = stored_path(typed);
  if (m_workspace.subfolder.empty() || (!from_top && !typed.starts_with(".."))) {
    return from_top;
  }
  const auto from_here = stored_path(formatted("{}/{}", m_workspace.subfolder, typed));
  return from_here && (!from_top || at(*from_here).exists()) ? from_here : from_top;
}

Presence CitedFiles::look_at(const std::string& path) const {
  // An import can put anything into an anchor.
  if (stored_path(path) != path) {
    return {Kind::unseen};
  }
  Path real = m_workspace.root;
  fs::file_type type = fs::file_type::directory;
  for (const std::string_view name : split(path, '/')) {
    real /= to_path(name);
    std::error_code error;
    type = fs::symlink_status(real, error).type();
    if (!error && type != fs::file_type::regular && type != fs::file_type::directory) {
      real = fs::canonical(real, error);
      if (error || !relative_to_top(real)) {
        return {Kind::unseen};
      }
      type = fs::status(real, error).type();
    }
    if (error) {
      return {type == fs::file_type::not_found ? Kind::missing : Kind::unseen};
    }
  }
  return {type == fs::file_type::regular     ? Kind::file
          : type == fs::file_type::directory ? Kind::folder
                                             : Kind::unseen,
          std::move(real)};
}

const Presence& CitedFiles::at(const std::string& path) {
  const auto known = m_presences.find(path);
  return known != m_presences.end() ? known->second : m_presences.emplace(path, look_at(path)).first->second;
}

std::span<const CodeLine> CitedFiles::lines(const std::string& path) {
  if (path != m_last_read) {
    if (at(path).kind != Kind::file) {
      fail(ErrorCode::invalid, "{} is not a file", quote(path));
    }
    const std::string text = read_text_file(at(path).real, k_max_cited_file_bytes).value_or("");
    // As git tells them apart.
    if (std::string_view(text).substr(0, 8000).contains('\0')) {
      fail(ErrorCode::invalid, "{} is not text", quote(path));
    }
    m_last_lines = code_lines(text);
    m_last_read = path;
  }
  return m_last_lines;
}

const Sketch& CitedFiles::sketch(const std::string& path) {
  const auto [place, is_new] = m_sketches.try_emplace(path);
  // Even a short hash of a line helps to guess a weak password in it.
  if (is_new && !to_utf8(to_path(path).filename()).starts_with(".env")) {
    try {
      place->second = sketch_of_bytes(start_of(at(path)));
    } catch (const Error&) {
      place->second = {};
    }
  }
  return place->second;
}

} // namespace lumen
