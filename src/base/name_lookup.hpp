#pragma once

namespace lumen {

// Call before a host's name is looked up. A static program cannot safely load the system's look-up modules, so this
// has it use the hosts file and DNS alone.
void prepare_name_lookup();

} // namespace lumen
