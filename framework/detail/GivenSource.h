#pragma once

#include <deque>

#include <pixreco/framework/Source.h>

namespace pixreco::detail {

/// A source of products that a program has at hand.
class GivenSource : public Source {
 public:
  void beginEvent(EventId id) { events_.push_back({id}); }
  std::size_t events() const { return events_.size(); }

  /// Adds a product to the latest event. It is made by `fill(Event&, const Output<T>&)`.
  template <class T, class Fill>
  void add(const std::string& name, Fill fill) {
    const Output<T>* output = &outputNamed<T>(name);
    events_.back().fillers.emplace_back([fill = std::move(fill), output](Event& event) { fill(event, *output); });
  }

  void beginJob(const JobInfo& /*job*/) override { given_ = 0; }

  std::optional<SourceEvent> next() override {
    if (given_ == events_.size()) return std::nullopt;
    const EventId id = events_[given_].id;
    ++given_;
    return SourceEvent{id};
  }

  void produce(Event& event) const {
    for (const auto& fill : events_[event.position()].fillers) fill(event);
  }

 private:
  struct Declared {
    std::string name;
    const std::type_info* type;
    std::shared_ptr<void> output = {};
  };
  struct Given {
    EventId id;
    std::vector<std::function<void(Event&)>> fillers = {};
  };

  /// The output is declared when it is first asked for. It is optional, since only some events may have the product.
  template <class T>
  const Output<T>& outputNamed(const std::string& name) {
    for (const Declared& known : outputs_) {
      if (known.name == name && *known.type == typeid(T)) return *static_cast<const Output<T>*>(known.output.get());
    }
    Declared& added = outputs_.emplace_back(Declared{name, &typeid(T)});
    const auto output = std::make_shared<Output<T>>(this, added.name.c_str(), "", optional);
    added.output = output;
    return *output;
  }

  std::deque<Declared> outputs_;
  std::vector<Given> events_;
  std::size_t given_ = 0;
};

}  // namespace pixreco::detail
