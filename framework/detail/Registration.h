#pragma once

#include <memory>
#include <span>

namespace pixreco {

class Batch;
class Event;
class Module;

namespace detail {

/// Raised whenever a plugin compiled against older headers would misread the framework's data.
constexpr int interfaceVersion = 2;

enum class Kind { Source, Conditions, Producer, Filter, Analyzer, Writer, Format };

struct ModuleType {
  const char* name;
  const char* description;
  Kind kind;
  std::unique_ptr<Module> (*create)();
  void (*produceOnHost)(const Module&, Event&) = nullptr;
  void (*produceOnGpu)(const Module&, Batch&) = nullptr;
  std::span<const char* const> suffixes = {};  ///< of the paths that a format takes
};

void addModuleType(int version, const ModuleType& type) noexcept;

template <class M>
bool registerModule(const char* name, const char* description) noexcept {
  constexpr bool onHost = requires(const M& module, Event& event) { module.produce(event); };
  constexpr bool onGpu = requires(const M& module, Batch& batch) { module.produce(batch); };
  constexpr bool mutates = requires(M& module, Event& event) { module.produce(event); } != onHost ||
                           requires(M& module, Batch& batch) { module.produce(batch); } != onGpu;
  static_assert(!mutates, "produce must be const");

  ModuleType type{name, description, M::moduleKind, []() -> std::unique_ptr<Module> { return std::make_unique<M>(); }};
  if constexpr (onHost) type.produceOnHost = [](const Module& m, Event& e) { static_cast<const M&>(m).produce(e); };
  if constexpr (onGpu && PIXRECO_WITH_CUDA) {
    type.produceOnGpu = [](const Module& m, Batch& b) { static_cast<const M&>(m).produce(b); };
  }
  if constexpr (M::moduleKind == Kind::Format) type.suffixes = M::suffixes;
  addModuleType(interfaceVersion, type);
  return true;
}

}  // namespace detail
}  // namespace pixreco
