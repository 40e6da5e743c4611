#pragma once

#include "install/descriptor.hpp"
#include "install/host.hpp"

namespace lumen {

// Turns a descriptor's patterns into paths on one host.
class PlaceFinder {
public:
  // With a project folder, `files` and `candidates` are that project's and not the user's.
  PlaceFinder(const ClientDescriptor& client, const Host& host, std::optional<Path> project)
      : m_client(client), m_host(host), m_project(std::move(project)) {}

  bool is_client_installed() const;

  // Where an install writes.
  std::vector<Path> files(const Places& places) const;

  // Wherever an earlier install may have written.
  std::vector<Path> candidates(const Places& places) const;

private:
  struct Match {
    Path path;
    bool is_present; // All that the pattern marks with "?" exists.
  };

  std::vector<Match> expand(std::string_view pattern) const;
  std::vector<Match> expand_all(const Strings& patterns) const;
  std::optional<Match> start_of(std::string_view step) const;

  const ClientDescriptor& m_client;
  const Host& m_host;
  std::optional<Path> m_project;
};

} // namespace lumen
