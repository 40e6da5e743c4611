#pragma once

#include "base/json.hpp"
#include "lumen/service.hpp"

// Resources, prompts and their completion: what a client offers its user, where tools are offered to the model. Each
// gives the result of the method of its name. All reading is by operations, so permissions and tokens bind it.
namespace lumen::mcp {

class Offers {
public:
  Offers(Service& service, Caller caller) : m_service(service), m_caller(std::move(caller)) {}

  // What may not be read is left out.
  Json list_resources() const;
  static Json list_resource_templates();

  // Throws `not_found` for an address that names nothing.
  Json read_resource(std::string_view uri) const;

  Json list_prompts() const;
  Json get_prompt(std::string_view name, const Json& arguments) const;

  // No values for a reference that Lumen does not have.
  Json complete(const Json& reference, std::string_view value) const;

private:
  Json ask(std::string_view operation, const Json& given) const;
  Json ask_if_allowed(std::string_view operation, const Json& given) const;
  Json saved_documents(std::string_view kind) const;
  std::string questionnaire() const;

  Service& m_service;
  Caller m_caller;
};

} // namespace lumen::mcp
