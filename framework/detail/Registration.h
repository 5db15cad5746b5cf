#pragma once

#include <memory>
#include <span>

namespace pixreco {

class Batch;
class Event;
class Module;

namespace detail {

/// Raised whenever a plugin compiled against older headers would misread the framework's data.
constexpr int interfaceVersion = 3;

enum class Kind { Source, Conditions, Producer, Filter, Analyzer, Writer, Format };

/// What the framework knows about a module class. A function is null if the class does not have it.
struct ModuleType {
  const char* name;
  const char* description;
  Kind kind;
  std::unique_ptr<Module> (*create)();
  void (*produceOnHost)(const Module&, Event&) = nullptr;
  void (*produceOnGpu)(const Module&, Batch&) = nullptr;
  std::span<const char* const> suffixes = {};  ///< of the paths that a format takes
  void (*analyzeOnGpu)(const Module&, Batch&) = nullptr;
};

void addModuleType(int version, const ModuleType& type) noexcept;

/// `Data` is Event or Batch, and `M` may be const.
template <class M, class Data>
concept Produces = requires(M& module, Data& data) { module.produce(data); };

template <class M>
concept AnalyzesBatches = requires(M& module, Batch& batch) { module.analyze(batch); };

template <class M>
bool registerModule(const char* name, const char* description) noexcept {
  static_assert(Produces<M, Event> == Produces<const M, Event>, "produce must be const");
  static_assert(Produces<M, Batch> == Produces<const M, Batch>, "produce must be const");
  static_assert(AnalyzesBatches<M> == AnalyzesBatches<const M>, "analyze must be const");

  ModuleType type{name, description, M::moduleKind, []() -> std::unique_ptr<Module> { return std::make_unique<M>(); }};
  if constexpr (Produces<const M, Event>) {
    type.produceOnHost = [](const Module& module, Event& event) { static_cast<const M&>(module).produce(event); };
  }
  if constexpr (Produces<const M, Batch> && PIXRECO_WITH_CUDA) {
    type.produceOnGpu = [](const Module& module, Batch& batch) { static_cast<const M&>(module).produce(batch); };
  }
  if constexpr (M::moduleKind == Kind::Analyzer && AnalyzesBatches<const M> && PIXRECO_WITH_CUDA) {
    type.analyzeOnGpu = [](const Module& module, Batch& batch) { static_cast<const M&>(module).analyze(batch); };
  }
  if constexpr (M::moduleKind == Kind::Format) type.suffixes = M::suffixes;
  addModuleType(interfaceVersion, type);
  return true;
}

}  // namespace detail
}  // namespace pixreco
