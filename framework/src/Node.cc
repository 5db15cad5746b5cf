#include "Node.h"

#include <fmt/core.h>

#include "Options.h"
#include "Suggestion.h"

namespace pixreco::detail {

Node::Node(std::string name, const ModuleType& moduleType, const Setting& moduleSettings,
           std::vector<std::string> otherKeys)
    : label(std::move(name)), type(&moduleType), settings(&moduleSettings), module(type->create()) {
  const auto reserve = [&](const char* key) {
    if (std::ranges::count(otherKeys, key) == 0) return;
    settings->fail(fmt::format("{} declares '{}', a key that has another use", type->name, key));
  };
  for (const Port* input : declared().inputs) reserve(input->name);
  for (const Port* input : declared().inputs) {
    if (std::ranges::count(otherKeys, input->name) == 0) otherKeys.emplace_back(input->name);
  }
  for (const ParameterBase* parameter : declared().parameters) reserve(descriptionOf(*parameter).name);
  configureAll(*module, *settings, std::move(otherKeys));
}

std::vector<std::uint32_t> Node::needs() const {
  std::vector<std::uint32_t> products;
  const auto add = [&](const Port& port) {
    if (port.product != unconnected && std::ranges::count(products, port.product) == 0)
      products.push_back(port.product);
  };
  add(gate);
  for (const Port* input : declared().inputs) add(*input);
  return products;
}

const ModuleType& findType(const ModuleTypes& types, const Setting& settings, std::initializer_list<Kind> kinds) {
  const Setting& setting = settings.at("type");
  const auto name = setting.as<std::string>();
  const auto fits = [&](const ModuleType& type) {
    return std::ranges::count(kinds, type.kind) > 0 && type.suffix == nullptr;
  };
  const auto found = types.find(name);
  if (found == types.end()) {
    std::vector<std::string> valid;
    for (const auto& [other, type] : types) {
      if (fits(type)) valid.push_back(other);
    }
    setting.fail(unknownName("type", name, valid) + " (a plugin of your own goes on PIXRECO_PLUGIN_PATH)");
  }
  const ModuleType& type = found->second;
  if (type.suffix != nullptr)
    setting.fail(fmt::format("{} is chosen by an output path that ends in {}", name, type.suffix));
  if (!fits(type))
    setting.fail(fmt::format("{} is of the kind '{}', which does not belong here", name, nameOf(type.kind)));
  return type;
}

}  // namespace pixreco::detail
