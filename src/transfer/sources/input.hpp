#pragma once

#include "base/lines.hpp"
#include "transfer/sources/source.hpp"

#include <memory>

namespace lumen {

// A file or the standard input. A reader may look through it before it reads it for good.
class Input {
public:
  Input(std::string_view name, const SourceOptions& options);

  // Empty for the standard input.
  const Path& path() const { return m_path; }
  const std::string& name() const { return m_name; }
  const SourceOptions& options() const { return *m_options; }

  // Both give the decoded text from its start, with LF line ends. Of a pipe, what `look` reads is held in memory;
  // `read` comes last, and shows its progress.
  ByteSource look() const;
  ByteSource read() const;

private:
  struct Pipe {
    ByteSource rest;
    std::string held;
  };

  ByteSource bytes(bool holds) const;

  Path m_path;
  std::string m_name;
  const SourceOptions* m_options;
  std::shared_ptr<Pipe> m_pipe;
};

// Tells a file from all others, and is the same in each clone of a repository that holds it.
std::string identity_of(const Path& file, const Environment& environment);

// Time() if it has none.
Time modified_time(const Path& file);

} // namespace lumen
