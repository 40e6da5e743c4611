#include "http/dashboard/assets/assets.hpp"

#include <algorithm>
#include <array>

namespace lumen::http {
namespace {

constexpr std::array k_assets{
#include "assets.inc"
};

} // namespace

const Asset* find_asset(std::string_view name) {
  const auto* const found = std::ranges::find(k_assets, name, &Asset::name);
  return found == k_assets.end() ? nullptr : found;
}

} // namespace lumen::http
