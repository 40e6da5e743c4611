#pragma once

#include "base/lines.hpp"
#include "transfer/importer.hpp"

namespace lumen {

// Reads one memory from each line: a JSON object with the fields of `remember`, and created_at and updated_at.
// Throws if the source as a whole is something else.
void read_json_lines(ByteSource source, Time now, Importer& importer);

} // namespace lumen
