#pragma once

#include "base/json.hpp"
#include "store/store.hpp"

// A memory's anchors as JSON, which is how they are stored, sent and exported.
namespace lumen {

Json anchors_to_json(std::span<const Anchor> anchors);

// Null stands for none. Throws if the value has another shape.
std::vector<Anchor> anchors_from_json(const Json& list);

// The same as text, which is empty for none.
std::string write_anchors(std::span<const Anchor> anchors);
std::vector<Anchor> read_anchors(std::string_view text);

// Whether `path` is `folder` or lies under it. Every path lies under ".".
bool is_within(std::string_view path, std::string_view folder);

// The memories, in any state, that cite one of the paths, something inside one, or a folder around one.
std::vector<Row> rows_citing(Store& store, std::span<const std::string> paths);

} // namespace lumen
