#pragma once

// toml++ is compiled into each file that includes it, so all of them must configure it alike. Include it from here.

// TOML 1.1, which Cargo and others accept.
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#define TOML_ENABLE_FORMATTERS 0

// Some of its assertions fail on malformed input such as "[=]", just before it reports that input. Under NDEBUG they
// would become assumptions for the optimiser.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace lumen {

// Throws with the cause and its line.
toml::table parse_toml(std::string_view text);

} // namespace lumen
