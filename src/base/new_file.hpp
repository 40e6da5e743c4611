#pragma once

#include "base/files.hpp"

#include <fstream>

namespace lumen {

// A file that is written piece by piece, readable by the user alone. It takes its name only once it is whole, so a
// failure leaves what was there. A device or a pipe is simply written to.
class NewFile {
public:
  enum class Sync { no, yes };

  explicit NewFile(const Path& path);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  ~NewFile();

  void write(std::string_view bytes);
  void commit(Sync sync);

private:
  Path m_path;
  Path m_temporary;
  std::ofstream m_stream;
};

} // namespace lumen
