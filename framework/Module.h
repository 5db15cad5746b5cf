// All that a module's author needs on the host. docs/modules.md is the guide.
#pragma once

#include <algorithm>

#include <pixreco/framework/Batch.h>
#include <pixreco/framework/ExactSum.h>
#include <pixreco/framework/JobInfo.h>
#include <pixreco/framework/Parameter.h>
#include <pixreco/framework/State.h>
#include <pixreco/framework/Summary.h>
#include <pixreco/framework/detail/Registration.h>

namespace pixreco {

/// A producer, and the base of the other kinds. It has `void produce(Event&) const` for the host,
/// `void produce(Batch&) const` for the GPU, or both. They are called from several threads at once, and perhaps more
/// than once for an event, so they have no side effects. A module reports a failure by throwing.
class Module : public detail::Declarer {
 public:
  static constexpr detail::Kind moduleKind = detail::Kind::Producer;

  virtual ~Module() = default;

  /// Called once the parameters are set. That is before conditions are made, except for a Writer or an OutputFormat.
  virtual void beginJob(const JobInfo& /*job*/) {}
  /// Called after the last event, also when the job has failed.
  virtual void endJob(Summary& /*summary*/) {}

  /// A GPU job takes all cores by default if a module on the host needs them. One that does next to nothing for each
  /// event returns false.
  virtual bool needsCores() const { return true; }

  /// The name of a parameter whose value the module's GPU code does not follow, or null. With one, the module runs on
  /// the host in a GPU job too. It is asked after the parameters are set.
  virtual const char* hostOnlyParameter() const { return nullptr; }
};

/// A producer of a decision, which `when:` can make other modules and the outputs depend on.
class Filter : public Module {
 public:
  static constexpr detail::Kind moduleKind = detail::Kind::Filter;

  Output<bool> accept{this, "accept", "Whether the event passes"};
};

/// Sees each event exactly once, in any order and from several threads, and adds it to a State or a histogram.
///
/// It may also have `void analyze(Batch&) const`, which a GPU job calls instead. That is called once the batch's
/// producers have succeeded, and is never repeated, so a failure in it ends the job.
class Analyzer : public Module {
 public:
  static constexpr detail::Kind moduleKind = detail::Kind::Analyzer;

  virtual void analyze(const Event& event) const = 0;
};

/// Sees each event exactly once, in input order, one at a time.
class Writer : public Module {
 public:
  static constexpr detail::Kind moduleKind = detail::Kind::Writer;

  virtual void write(const Event& event) = 0;
};

/// Stands under `conditions:` in the configuration, and has a Provides member for each type that it offers.
class ConditionsSource : public Module {
 public:
  static constexpr detail::Kind moduleKind = detail::Kind::Conditions;
};

}  // namespace pixreco

/// Makes a module known under its class name. Use it once, in the class's namespace.
#define PIXRECO_MODULE(Class, description)                      \
  [[maybe_unused]] static const bool pixrecoRegistered##Class = \
      ::pixreco::detail::registerModule<Class>(#Class, description)
