#pragma once

#include <pixreco/framework/Module.h>

#include "Registry.h"

namespace pixreco::detail {

/// A module of the job, with its parameters set.
struct Node {
  /// `otherKeys` are those that the settings may have beside the module's parameters and inputs.
  Node(std::string name, const ModuleType& moduleType, const Setting& moduleSettings,
       std::vector<std::string> otherKeys);

  /// A module that the framework has made itself.
  Node(std::string name, const ModuleType& moduleType, const Setting& moduleSettings, std::shared_ptr<Module> made)
      : label(std::move(name)), type(&moduleType), settings(&moduleSettings), module(std::move(made)) {}

  /// Calls one of the module's hooks before the first event, and names the module if that fails.
  void start(const std::function<void()>& hook) const;

  Declarations& declared() const { return declarationsOf(*module); }
  bool produces() const { return type->kind != Kind::Analyzer && type->kind != Kind::Writer; }
  std::string title() const { return "module '" + label + "' (" + type->name + ")"; }
  bool gated() const { return gate.product != unconnected; }
  /// The key that pins the module to a back end, or null.
  const Setting* findBackendKey() const;
  /// The products that it needs, the filter's decision included, each once.
  std::vector<std::uint32_t> needs() const;

  std::string label;
  const ModuleType* type;
  const Setting* settings;
  std::shared_ptr<Module> module;
  Port gate = makePort<bool>("when", "The filter that events must pass");
  bool onGpu = false;
};

bool hasCodeForGpu(const ModuleType& type);
/// Whether `backend` in a module's settings is the framework's key. Otherwise the module may use that name itself.
bool takesBackendKey(const ModuleType& type);

/// The type that the settings name, which must be of one of these kinds.
const ModuleType& findType(const Setting& settings, std::initializer_list<Kind> kinds);

}  // namespace pixreco::detail
