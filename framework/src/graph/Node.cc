#include "Node.h"

#include <fmt/format.h>

#include "RunningModule.h"
#include "base/Failure.h"
#include "base/Suggestion.h"
#include "config/Options.h"

namespace pixreco::detail {

Node::Node(std::string name, const ModuleType& moduleType, const Setting& moduleSettings,
           std::vector<std::string> otherKeys)
    : label(std::move(name)), type(&moduleType), settings(&moduleSettings), module(type->create()) {
  const auto checkIsFree = [&](const char* key) {
    if (std::ranges::count(otherKeys, key) == 0) return;
    settings->fail(fmt::format("{} declares '{}', a key that has another use", type->name, key));
  };
  for (const Port* input : declared().inputs) checkIsFree(input->name);
  // Several inputs may share a key, but a parameter may not share one with them.
  for (const Port* input : declared().inputs) {
    if (std::ranges::count(otherKeys, input->name) == 0) otherKeys.emplace_back(input->name);
  }
  for (const ParameterBase* parameter : declared().parameters) checkIsFree(descriptionOf(*parameter).name);
  configureAll(*module, *settings, std::move(otherKeys));
}

const Setting* Node::findBackendKey() const {
  return takesBackendKey(*type) && settings->isMap() ? settings->find("backend") : nullptr;
}

void Node::start(const std::function<void()>& hook) const {
  try {
    const RunningModule running(*this);
    hook();
  } catch (const ConfigurationError&) {
    throw;
  } catch (...) {
    throw std::runtime_error(fmt::format("{} cannot start: {}", title(), currentError()));
  }
}

std::vector<std::uint32_t> Node::needs() const {
  std::vector<std::uint32_t> products;
  const auto add = [&](const Port& port) {
    const bool isListed = std::ranges::count(products, port.product) > 0;
    if (port.product != unconnected && !isListed) products.push_back(port.product);
  };
  add(gate);
  for (const Port* input : declared().inputs) add(*input);
  return products;
}

bool hasCodeForGpu(const ModuleType& type) { return type.produceOnGpu != nullptr || type.analyzeOnGpu != nullptr; }

bool takesBackendKey(const ModuleType& type) {
  if (type.kind == Kind::Analyzer) return hasCodeForGpu(type);
  return type.kind == Kind::Source || type.kind == Kind::Producer || type.kind == Kind::Filter;
}

const ModuleType& findType(const Setting& settings, std::initializer_list<Kind> kinds) {
  const Setting& setting = settings.at("type");
  const auto name = setting.as<std::string>();
  const auto fits = [&](const ModuleType* type) { return std::ranges::count(kinds, type->kind) > 0; };
  const ModuleType* type = findModuleType(name);
  if (type == nullptr) {
    std::vector<std::string> valid;
    for (const ModuleType* other : allModuleTypes()) {
      if (fits(other)) valid.emplace_back(other->name);
    }
    setting.fail(unknownName("type", name, valid) + pluginHint);
  }
  if (type->kind == Kind::Format) {
    setting.fail(fmt::format("{} is chosen by an output path that ends in {}", name, type->suffixes.front()));
  }
  if (!fits(type)) {
    setting.fail(fmt::format("{} is of the kind '{}', which does not belong here", name, nameOf(type->kind)));
  }
  return *type;
}

}  // namespace pixreco::detail
