#pragma once

#include <map>

#include <pixreco/framework/detail/GivenSource.h>

namespace pixreco {

/// Runs a module on given products, for a test in any test framework. The module is linked into the test, or found
/// through PIXRECO_PLUGIN_PATH.
///
///     ModuleTest test("BrightHits", "{minCharge: 100}");
///     test.giveRows<Hits>("hits", {{.charge = 99}, {.charge = 100}});
///     for (const std::string& backend : test.backends()) check(test.run(backend).number<int>("count") == 1);
class ModuleTest {
 public:
  /// The module's tables and numbers, by the names of its outputs. Those of a module before it are LABEL.OUTPUT.
  /// Asking for what is not there throws.
  class Results {
   public:
    template <Table T>
    View<const T> table(const std::string& output, std::size_t event = 0) const {
      return View<const T>(find(output, event, T::info));
    }

    template <detail::Number T>
    T number(const std::string& output, std::size_t event = 0) const {
      const View<const Scalar<T>> values = table<Scalar<T>>(output, event);
      if (values.rows() == 0) throw std::runtime_error("the module gave '" + output + "' no value");
      return values.value(0);
    }

    /// A figure that endJob added.
    double summary(const std::string& name) const;

   private:
    friend class ModuleTest;
    struct Contents;
    detail::Extent find(const std::string& output, std::size_t event, const TableInfo& table) const;

    std::shared_ptr<const Contents> contents_;
  };

  /// `parameters` and `conditions` are YAML, as they would stand in a configuration, on one line.
  explicit ModuleTest(std::string type, std::string parameters = "{}", std::string conditions = "[]")
      : modules_{{testedLabel, std::move(type), std::move(parameters)}}, conditions_(std::move(conditions)) {
    nextEvent();
  }

  /// Adds a module that runs before the tested one, and after those that were added earlier. The later modules take
  /// their input of the name `label` from it. For another input, name it in their parameters, as in `{table: LABEL}`.
  void runBefore(std::string label, std::string type, std::string parameters = "{}") {
    modules_.insert(modules_.end() - 1, {std::move(label), std::move(type), std::move(parameters)});
  }

  /// Gives the current event a table.
  template <Table T>
  void giveRows(const std::string& input, std::vector<typename T::Row> rows) {
    source_->add<T>(input, [rows = std::move(rows)](Event& event, const Output<T>& output) {
      for (const typename T::Row& row : rows) event.make(output).append(row);
    });
  }

  /// Gives it a number or an object.
  template <class T>
  void give(const std::string& input, T value) {
    source_->add<T>(input,
                    [value = std::move(value)](Event& event, const Output<T>& output) { event.put(output, value); });
  }

  /// Begins another event. On the GPU they share a batch.
  void nextEvent() { source_->beginEvent({.event = source_->events() + 1}); }

  /// The back ends, "cpu" and "cuda", that the module has code for and this machine can run.
  std::vector<std::string> backends() const;

  /// Throws if the module does. Its memory is poisoned, so that a value left unwritten shows.
  Results run(const std::string& backend) const;

 private:
  struct Link {
    std::string label, type, parameters;
  };
  class Chain;
  static constexpr const char* testedLabel = "tested";

  std::vector<Link> modules_;  // The tested one is last.
  std::string conditions_;
  std::shared_ptr<detail::GivenSource> source_ = std::make_shared<detail::GivenSource>();
};

}  // namespace pixreco
