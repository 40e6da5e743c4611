#pragma once

#include "base/parameters.hpp"
#include "lumen/memory.hpp"
#include "memory/redaction/redactor.hpp"

// The fields of a memory that callers set, and the rules that their values follow at every door.
namespace lumen {

// content, title, category, tags, importance, scope, source, confidence, expires_at, files, due and repeat. Only
// content is required.
std::vector<Parameter> memory_parameters();

// The list argument `name`, with each tag in its stored form. Throws if it is past the limits on tags.
std::vector<std::string> tags_in(const Arguments& arguments, std::string_view name);

// Sets the fields that `arguments` name, all but the scope, and leaves the others.
void apply_fields(const Arguments& arguments, Memory& memory);

// Redacts the fields and brings them into their stored form, and throws if one is past its limit or is not text. The
// content is not altered otherwise. An empty title is taken from it. A field that is as in `stored`, the revision that
// is being edited, is not redacted again.
void validate(Memory& memory, Redactor& redactor, const Memory& stored = {});

std::string title_from(std::string_view content);

} // namespace lumen
